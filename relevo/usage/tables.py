from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

from sqlalchemy import ForeignKey, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, OrganisationId


class UsageDay(Base):
    """Counters, added to as things happen, so a report reads a row per day and not per call."""

    __tablename__ = "usage_days"

    organisation_id: Mapped[OrganisationId] = mapped_column(primary_key=True)
    # In the organisation's time zone.
    day: Mapped[date] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"), primary_key=True)
    # The person's role at the time.
    role: Mapped[str] = mapped_column(primary_key=True)
    channel: Mapped[str] = mapped_column(primary_key=True)
    # question, tool or model; and the assistant's, the tool's or the model's name.
    kind: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    is_service: Mapped[bool]
    calls: Mapped[int]
    input_tokens: Mapped[int]
    output_tokens: Mapped[int]
    cost: Mapped[Decimal]


class Spending(Base):
    """An organisation's cap, and what it has spent in the latest month in which it spent anything."""

    __tablename__ = "spending"

    organisation_id: Mapped[OrganisationId] = mapped_column(primary_key=True)
    monthly_cap: Mapped[Decimal | None]
    month: Mapped[date | None]
    spent: Mapped[Decimal] = mapped_column(server_default="0")


class Plan(Base):
    """Questions allowed to each person on it. None is no limit."""

    __tablename__ = "plans"
    __table_args__ = (
        UniqueConstraint("organisation_id", "name"),
        Index("plans_default_ix", "organisation_id", unique=True, postgresql_where=text("is_default")),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    name: Mapped[str]
    per_hour: Mapped[int | None]
    per_day: Mapped[int | None]
    is_default: Mapped[bool]


class Quota(Base):
    """A person's plan, the limits that replace the plan's, and their counts for the latest hour and day."""

    __tablename__ = "quotas"

    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"), primary_key=True)
    organisation_id: Mapped[OrganisationId] = mapped_column(index=True)
    plan_id: Mapped[UUID | None] = mapped_column(ForeignKey("plans.id", ondelete="SET NULL"))
    per_hour: Mapped[int | None]
    per_day: Mapped[int | None]
    hour_ends: Mapped[datetime | None]
    this_hour: Mapped[int] = mapped_column(server_default="0")
    day_ends: Mapped[datetime | None]
    today: Mapped[int] = mapped_column(server_default="0")
