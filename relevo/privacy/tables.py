from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Texts


class Leftovers(Base):
    """What an erasure has yet to remove outside Postgres. It commits with the deletion, so no crash forgets it."""

    __tablename__ = "erasure_leftovers"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    files: Mapped[Texts]
    workflows: Mapped[Texts]
    # The organisation whose entries are to leave the search indexes.
    indexed_organisation: Mapped[int | None]


class ErasedOrganisation(Base):
    """One that has no people, and exists only for the records that the law has it keep."""

    __tablename__ = "erased_organisations"

    organisation_id: Mapped[int] = mapped_column(ForeignKey("organisations.id", ondelete="CASCADE"), primary_key=True)
