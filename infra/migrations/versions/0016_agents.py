"""Agents, their versions and their runs."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0016"
down_revision = "0015"


def _reference(table: str, column: str, kind: Any, target: str) -> sa.Column[Any]:
    return sa.Column(
        column, kind, sa.ForeignKey(target, name=f"{table}_{column}_fk", ondelete="CASCADE"), nullable=False
    )


def _created_at() -> sa.Column[Any]:
    return sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False)


def upgrade() -> None:
    op.add_column("turns", sa.Column("remit", JSONB))
    op.create_index("turns_ended_at_ix", "turns", ["ended_at"], postgresql_where=sa.text("status = 'failed'"))
    op.create_table(
        "agents",
        sa.Column("id", sa.Uuid(), nullable=False),
        _reference("agents", "organisation_id", sa.BigInteger(), "organisations.id"),
        _reference("agents", "owner_id", sa.BigInteger(), "people.id"),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("schedule", sa.Text()),
        sa.Column("time_zone", sa.Text()),
        sa.Column("is_paused", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("second", sa.BigInteger(), nullable=False),
        sa.Column("next_run_at", sa.DateTime(timezone=True)),
        sa.Column("timed_by", sa.Text()),
        _created_at(),
        sa.PrimaryKeyConstraint("id", name="agents_pk"),
        sa.UniqueConstraint("owner_id", "name", name="agents_owner_id_name_uq"),
    )
    op.create_table(
        "agent_versions",
        _reference("agent_versions", "agent_id", sa.Uuid(), "agents.id"),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("definition", JSONB, nullable=False),
        sa.Column("recipients", JSONB, nullable=False),
        _created_at(),
        sa.PrimaryKeyConstraint("agent_id", "number", name="agent_versions_pk"),
    )
    op.create_table(
        "agent_runs",
        _reference("agent_runs", "id", sa.Uuid(), "turns.id"),
        _reference("agent_runs", "organisation_id", sa.BigInteger(), "organisations.id"),
        _reference("agent_runs", "agent_id", sa.Uuid(), "agents.id"),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("trigger", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("denied", ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("entries", JSONB, server_default="[]", nullable=False),
        sa.Column("failure", JSONB),
        _created_at(),
        sa.Column("started_at", sa.DateTime(timezone=True)),
        sa.Column("ended_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id", name="agent_runs_pk"),
    )
    for columns in (["agent_id", "created_at", "id"], ["organisation_id", "status", "created_at"], ["ended_at"]):
        op.create_index(f"agent_runs_{'_'.join(columns)}_ix", "agent_runs", columns)
    op.create_index(
        "agent_runs_running_ix",
        "agent_runs",
        ["agent_id"],
        unique=True,
        postgresql_where=sa.text("status = 'running' AND trigger <> 'rehearsal'"),
    )
    op.create_index(
        "agent_runs_created_at_ix", "agent_runs", ["created_at"], postgresql_where=sa.text("status = 'running'")
    )
