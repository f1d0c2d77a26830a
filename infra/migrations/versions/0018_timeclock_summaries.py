"""Weekly summaries, the switch for absence patterns, and whom an answer about a team drew on."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0018"
down_revision = "0017"


def _owner(table: str, column: str, of: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{of}.id"], name=f"{table}_{column}_fk", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "timeclock_summaries",
        sa.Column("employee_id", sa.BigInteger(), nullable=False),
        sa.Column("monday", sa.Date(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("figures", JSONB(), nullable=False),
        sa.Column("is_indexed", sa.Boolean(), nullable=False),
        sa.Column("written_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False),
        _owner("timeclock_summaries", "employee_id", "timeclock_employees"),
        _owner("timeclock_summaries", "organisation_id", "organisations"),
        sa.PrimaryKeyConstraint("employee_id", "monday", name="timeclock_summaries_pk"),
    )
    op.create_index("timeclock_summaries_monday_ix", "timeclock_summaries", ["monday"])
    op.create_index(
        "timeclock_summaries_unindexed_ix",
        "timeclock_summaries",
        ["organisation_id"],
        postgresql_where="NOT is_indexed",
    )
    op.create_table(
        "timeclock_summary_marks",
        sa.Column("employee_id", sa.BigInteger(), nullable=False),
        sa.Column("due_from", sa.Date(), nullable=False),
        _owner("timeclock_summary_marks", "employee_id", "timeclock_employees"),
        sa.PrimaryKeyConstraint("employee_id", name="timeclock_summary_marks_pk"),
    )
    op.create_table(
        "timeclock_patterns_on",
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False),
        _owner("timeclock_patterns_on", "organisation_id", "organisations"),
        sa.PrimaryKeyConstraint("organisation_id", name="timeclock_patterns_on_pk"),
    )
    op.create_table(
        "timeclock_cited_groups",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("employee_ids", ARRAY(sa.BigInteger()), nullable=False),
        _owner("timeclock_cited_groups", "organisation_id", "organisations"),
        sa.PrimaryKeyConstraint("id", name="timeclock_cited_groups_pk"),
    )
