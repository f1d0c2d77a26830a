from datetime import datetime
from uuid import UUID

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, OrganisationId

FILES = "attachments/"


class Attachment(Base):
    __tablename__ = "attachments"
    __table_args__ = (Index(None, "person_id"), Index(None, "used_at"))

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    name: Mapped[str]
    pages: Mapped[int]
    used_at: Mapped[datetime]

    @property
    def key(self) -> str:
        return f"{FILES}{self.id}"


class AttachmentPage(Base):
    __tablename__ = "attachment_pages"

    attachment_id: Mapped[UUID] = mapped_column(ForeignKey("attachments.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str]
    # It goes to OCR when it is first asked for.
    is_unread: Mapped[bool]
    warning: Mapped[str | None]
