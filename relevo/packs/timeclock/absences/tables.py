from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId


class PatternsOn(Base):
    """An organisation has a row only while absence patterns are switched on."""

    __tablename__ = "timeclock_patterns_on"

    organisation_id: Mapped[OrganisationId] = mapped_column(primary_key=True)
    since: Mapped[Now]
