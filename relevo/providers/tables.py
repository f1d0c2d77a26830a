from decimal import Decimal
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint, true
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId


class Provider(Base):
    __tablename__ = "providers"
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    name: Mapped[str]
    profile: Mapped[str]
    url: Mapped[str]
    sealed_key: Mapped[bytes | None]
    # The operator gave this address, so it may be a private one.
    by_operator: Mapped[bool]
    created_at: Mapped[Now]


class ModelChoice(Base):
    __tablename__ = "model_choices"

    organisation_id: Mapped[OrganisationId] = mapped_column(primary_key=True)
    purpose: Mapped[str] = mapped_column(primary_key=True)
    provider_id: Mapped[UUID] = mapped_column(ForeignKey("providers.id", ondelete="CASCADE"))
    model: Mapped[str]
    window: Mapped[int]
    calls_tools: Mapped[bool] = mapped_column(server_default=true())


class Price(Base):
    """US dollars per million tokens."""

    __tablename__ = "prices"

    organisation_id: Mapped[OrganisationId] = mapped_column(primary_key=True)
    model: Mapped[str] = mapped_column(primary_key=True)
    input: Mapped[Decimal]
    output: Mapped[Decimal]
