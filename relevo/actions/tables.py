from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId

UNDO_WINDOW = timedelta(days=30)


class ActionStatus(StrEnum):
    PENDING = "pending"
    APPLIED = "applied"
    DISCARDED = "discarded"
    EXPIRED = "expired"
    UNDONE = "undone"


class Action(Base):
    """A change that a tool proposed, and what its person did about it."""

    __tablename__ = "actions"
    __table_args__ = (
        UniqueConstraint("person_id", "call_key"),
        Index(None, "person_id", "created_at", "id"),
        Index(None, "origin_id"),
        Index(None, "deadline"),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    # The idempotency key of the call that proposed it.
    call_key: Mapped[str]
    # The turn or the run that made that call. Deleting it must not take the undoing away, so this is no foreign key.
    origin_id: Mapped[UUID | None]
    tool: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    scope: Mapped[str | None]
    preview: Mapped[dict[str, Any]]
    # What the tool's `apply` left for its `undo`.
    receipt: Mapped[dict[str, Any]] = mapped_column(server_default="{}")
    status: Mapped[str]
    # While it is pending, when it expires. After that, when the row goes, and with it any chance to undo.
    deadline: Mapped[datetime]
    created_at: Mapped[Now]
    decided_at: Mapped[datetime | None]

    @classmethod
    def waits_at(cls, now: datetime) -> ColumnElement[bool]:
        return (cls.status == ActionStatus.PENDING) & (cls.deadline > now)

    def status_at(self, now: datetime) -> ActionStatus:
        """Housekeeping may not have come by yet."""
        status = ActionStatus(self.status)
        return ActionStatus.EXPIRED if status is ActionStatus.PENDING and self.deadline <= now else status

    def settle(self, status: ActionStatus, now: datetime) -> None:
        self.status, self.decided_at, self.deadline = status, now, now + UNDO_WINDOW
        self.arguments, self.receipt = {}, {}
