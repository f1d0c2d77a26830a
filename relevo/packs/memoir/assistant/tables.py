from typing import Any
from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, OrganisationId


class Provenance(Base):
    """What a turn had of other people's entries. Each field is a JSON object, so that `||` merges without repeats.

    The ids have no foreign keys: a deleted entry must go on closing the replies that quoted it.
    """

    __tablename__ = "memoir_provenances"

    turn_id: Mapped[UUID] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True)
    organisation_id: Mapped[OrganisationId]
    # Keyed by the id of each person whose entries it drew on, if only for a count.
    authors: Mapped[dict[str, Any]]
    # Keyed by the id of each entry that it read.
    entries: Mapped[dict[str, Any]]
    # For each name of a person, place or period that it was given, the id of one entry that has it.
    names: Mapped[dict[str, Any]]
