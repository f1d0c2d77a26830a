from datetime import date, datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, OrganisationId


class ReportKind(StrEnum):
    MONTHLY = "monthly"
    INSPECTION = "inspection"


class ReportFormat(StrEnum):
    PDF = "pdf"
    XLSX = "xlsx"


class Report(Base):
    """Its id is its workflow's, if it has one. It is running while it has neither size nor failure."""

    __tablename__ = "timeclock_reports"
    __table_args__ = (Index(None, "person_id", "created_at"),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId] = mapped_column(index=True)
    # Only they download it, and only while they still reach all of `employee_ids`.
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    kind: Mapped[str]
    format: Mapped[str]
    language: Mapped[str]
    first_day: Mapped[date]
    last_day: Mapped[date]
    # Whom it covers, in words.
    about: Mapped[str]
    # In the order in which they are printed.
    employee_ids: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
    people_done: Mapped[int]
    size: Mapped[int | None]
    # `{code, en, es}`.
    failure: Mapped[dict[str, Any] | None]
    # The "now" of every volume.
    created_at: Mapped[datetime]
