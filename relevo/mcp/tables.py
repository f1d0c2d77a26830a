from datetime import date

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Serial


class OutsideQuestion(Base):
    """What a person asked an outside client. The calls that one question causes in a day share a row."""

    __tablename__ = "outside_questions"
    __table_args__ = (
        UniqueConstraint("person_id", "day", "digest"),
        Index(None, "organisation_id", "id"),
        Index(None, "created_at"),
    )

    id: Mapped[Serial]
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    day: Mapped[date]
    digest: Mapped[str]
    question: Mapped[str]
    client: Mapped[str]
    # The tool that was then run with success, if any was.
    answered_by: Mapped[str | None]
    created_at: Mapped[Now]
