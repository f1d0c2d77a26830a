from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.dialects.postgresql import TSVECTOR
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, Serial


class AuditEntry(Base):
    __tablename__ = "audit_entries"
    __table_args__ = (
        Index(None, "organisation_id", "created_at", "id"),
        # For the operator, who also reads the entries of no organisation.
        Index(None, "created_at", "id"),
        Index(None, "person_id", "created_at", "id"),
        Index(None, "organisation_id", "action", "created_at", "id"),
        Index(None, "words", postgresql_using="gin"),
    )

    id: Mapped[Serial]
    # None for an attempt on an account that doesn't exist, which only the operator sees.
    organisation_id: Mapped[int | None] = mapped_column(ForeignKey("organisations.id", ondelete="CASCADE"))
    person_id: Mapped[int | None] = mapped_column(ForeignKey("people.id", ondelete="SET NULL"))
    # As it was at the time.
    email: Mapped[str]
    action: Mapped[str]
    target: Mapped[str]
    details: Mapped[dict[str, Any]]
    # Empty for a command or a background job.
    address: Mapped[str]
    words: Mapped[str] = mapped_column(TSVECTOR, deferred=True)
    created_at: Mapped[Now]
