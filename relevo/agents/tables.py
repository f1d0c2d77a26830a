from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false, text
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Texts
from relevo.identity.tables import PersonId


class RunStatus(StrEnum):
    RUNNING = "running"
    DELIVERED = "delivered"
    NO_FINDINGS = "no_findings"
    FAILED = "failed"


class Trigger(StrEnum):
    SCHEDULE = "schedule"
    MANUAL = "manual"
    REHEARSAL = "rehearsal"


class Agent(Base):
    __tablename__ = "agents"
    __table_args__ = (UniqueConstraint("owner_id", "name"),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    owner_id: Mapped[PersonId]
    name: Mapped[str]
    # The number of the version in use, and what it says of the next three.
    version: Mapped[int]
    title: Mapped[str]
    schedule: Mapped[str | None]
    time_zone: Mapped[str | None]
    is_paused: Mapped[bool] = mapped_column(server_default=false())
    # Of the minute in which it is due, so that hundreds of schedules don't fire in the same instant.
    second: Mapped[int]
    # None while nothing is to start it. Temporal says when to look, and this says whether a run is owed.
    next_run_at: Mapped[datetime | None]
    # The schedule and the zone that `next_run_at` was worked out from.
    timed_by: Mapped[str | None]
    created_at: Mapped[Now]


class AgentVersion(Base):
    """It never changes."""

    __tablename__ = "agent_versions"

    agent_id: Mapped[UUID] = mapped_column(ForeignKey("agents.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    definition: Mapped[dict[str, Any]]
    # Each is `{id, email}`. Notices follow the id, so an address that passes to another person redirects nothing.
    recipients: Mapped[list[dict[str, Any]]]
    created_at: Mapped[Now]


class AgentRun(Base):
    """Its turn, that turn's conversation and its workflow all have its id. The turn holds its calls and results."""

    __tablename__ = "agent_runs"
    __table_args__ = (
        Index(None, "agent_id", "created_at", "id"),
        Index(None, "organisation_id", "status", "created_at"),
        Index(None, "ended_at"),
        Index(
            "agent_runs_running_ix",
            "agent_id",
            unique=True,
            postgresql_where=text("status = 'running' AND trigger <> 'rehearsal'"),
        ),
        Index(None, "created_at", postgresql_where=text("status = 'running'")),
    )

    id: Mapped[UUID] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True)
    organisation_id: Mapped[OrganisationId]
    agent_id: Mapped[UUID] = mapped_column(ForeignKey("agents.id", ondelete="CASCADE"))
    version: Mapped[int]
    trigger: Mapped[str]
    status: Mapped[str]
    # Listed tools that the owner could not use when it began.
    denied: Mapped[Texts]
    # Its conditions and notices, each a `timeline.Entry`.
    entries: Mapped[list[dict[str, Any]]] = mapped_column(server_default="[]")
    # `{code, en, es}`. Administrators read it, so it quotes no result.
    failure: Mapped[dict[str, Any] | None]
    created_at: Mapped[Now]
    # None while it waits in line, with no workflow yet.
    started_at: Mapped[datetime | None]
    ended_at: Mapped[datetime | None]
