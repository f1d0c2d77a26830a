from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false, text
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Texts

# Up to this many stars, a rating needs a reason and goes to review.
LOW_STARS = 2


class TurnStatus(StrEnum):
    RUNNING = "running"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"


class Conversation(Base):
    __tablename__ = "conversations"
    __table_args__ = (Index(None, "person_id", "is_archived", "updated_at", "id"),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    assistant: Mapped[str]
    scope: Mapped[str | None]
    title: Mapped[str]
    # The distinct words of the title and the questions, for search.
    words: Mapped[str] = mapped_column(server_default="")
    is_archived: Mapped[bool] = mapped_column(server_default=false())
    created_at: Mapped[Now]
    updated_at: Mapped[Now]


class Turn(Base):
    """A question and its reply."""

    __tablename__ = "turns"
    __table_args__ = (
        UniqueConstraint("conversation_id", "position"),
        Index(None, "person_id", "request_id", unique=True, postgresql_where=text("request_id IS NOT NULL")),
        Index("turns_running_ix", "conversation_id", unique=True, postgresql_where=text("status = 'running'")),
        Index(None, "ended_at", postgresql_where=text("status = 'failed'")),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    conversation_id: Mapped[UUID] = mapped_column(ForeignKey("conversations.id", ondelete="CASCADE"))
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    position: Mapped[int]
    request_id: Mapped[str | None]
    channel: Mapped[str]
    question: Mapped[str]
    # A quick action's `{name, arguments}`.
    first_call: Mapped[dict[str, Any] | None]
    # A `Remit`, if this is an agent's run.
    remit: Mapped[dict[str, Any] | None]
    # Each is `{id, name}`, and stays when the file has expired.
    attachments: Mapped[list[dict[str, Any]]] = mapped_column(server_default="[]")
    # A later turn regenerated it.
    is_replaced: Mapped[bool] = mapped_column(server_default=false())
    status: Mapped[str] = mapped_column(server_default=TurnStatus.RUNNING.value)

    # The reply is the answer followed by its ending, which lists the sources.
    answer: Mapped[str] = mapped_column(server_default="")
    ending: Mapped[str] = mapped_column(server_default="")
    sources: Mapped[list[dict[str, Any]]] = mapped_column(server_default="[]")
    # Each is `{start, end, origin, detail, source_id}`, and counts characters of the answer.
    figures: Mapped[list[dict[str, Any]]] = mapped_column(server_default="[]")
    tools_used: Mapped[Texts]
    model: Mapped[str | None]
    direct: Mapped[bool] = mapped_column(server_default=false())
    input_tokens: Mapped[int] = mapped_column(server_default="0")
    output_tokens: Mapped[int] = mapped_column(server_default="0")
    # `{error, message}`, as its last event has them.
    failure: Mapped[dict[str, Any] | None]

    # The fence: only this attempt at this step may write text.
    step: Mapped[int] = mapped_column(server_default="0")
    attempt: Mapped[int] = mapped_column(server_default="0")
    # Characters of text sent since the last reset.
    shown: Mapped[int] = mapped_column(server_default="0")
    last_event: Mapped[int] = mapped_column(server_default="0")

    created_at: Mapped[Now]
    ended_at: Mapped[datetime | None]


class TurnEntry(Base):
    """A finished piece of work. Position 0 of a step is its request for tools, and the rest are their results."""

    __tablename__ = "turn_entries"

    turn_id: Mapped[UUID] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True)
    step: Mapped[int] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[dict[str, Any]]


class TurnEvent(Base):
    """What clients are sent, numbered from 1 with no gaps."""

    __tablename__ = "turn_events"
    __table_args__ = (Index(None, "created_at", postgresql_where=text("kind NOT IN ('done', 'error')")),)

    turn_id: Mapped[UUID] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    data: Mapped[dict[str, Any]]
    created_at: Mapped[Now]


class Rating(Base):
    __tablename__ = "ratings"
    __table_args__ = (Index(None, "organisation_id", "created_at", "turn_id"),)

    turn_id: Mapped[UUID] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True)
    organisation_id: Mapped[OrganisationId]
    stars: Mapped[int]
    reason: Mapped[str]
    # The author agreed to reviewers seeing the question and the reply.
    is_shared: Mapped[bool]
    note: Mapped[str] = mapped_column(server_default="")
    resolved_at: Mapped[datetime | None]
    created_at: Mapped[Now]
