from sqlalchemy import BigInteger
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, OrganisationId


class CitedGroup(Base):
    """Exactly whom an answer about many people drew on. Answers about the same people share a row."""

    __tablename__ = "timeclock_cited_groups"

    # A digest of the rest.
    id: Mapped[str] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    employee_ids: Mapped[list[int]] = mapped_column(ARRAY(BigInteger))
