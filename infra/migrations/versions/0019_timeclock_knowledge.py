"""Labour law by article, its loads, and working-time reports."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0019"
down_revision = "0018"


def _owner(table: str, column: str, of: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{of}.id"], name=f"{table}_{column}_fk", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "timeclock_laws",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("boe_id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("consolidated_on", sa.Date(), nullable=False),
        sa.Column("articles", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        _owner("timeclock_laws", "organisation_id", "organisations"),
        sa.PrimaryKeyConstraint("id", name="timeclock_laws_pk"),
        sa.UniqueConstraint("organisation_id", "boe_id", name="timeclock_laws_organisation_id_boe_id_uq"),
    )
    op.create_table(
        "timeclock_law_articles",
        sa.Column("law_id", sa.Uuid(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("heading", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        _owner("timeclock_law_articles", "law_id", "timeclock_laws"),
        sa.PrimaryKeyConstraint("law_id", "key", name="timeclock_law_articles_pk"),
    )
    op.create_table(
        "timeclock_law_loads",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("person_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.Column("outcome", JSONB(), nullable=True),
        sa.Column("failure", JSONB(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False),
        _owner("timeclock_law_loads", "organisation_id", "organisations"),
        _owner("timeclock_law_loads", "person_id", "people"),
        sa.PrimaryKeyConstraint("id", name="timeclock_law_loads_pk"),
    )
    op.create_index("timeclock_law_loads_organisation_id_ix", "timeclock_law_loads", ["organisation_id"])
    op.create_table(
        "timeclock_reports",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("person_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("about", sa.Text(), nullable=False),
        sa.Column("employee_ids", ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("people_done", sa.BigInteger(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=True),
        sa.Column("failure", JSONB(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        _owner("timeclock_reports", "organisation_id", "organisations"),
        _owner("timeclock_reports", "person_id", "people"),
        sa.PrimaryKeyConstraint("id", name="timeclock_reports_pk"),
    )
    op.create_index("timeclock_reports_organisation_id_ix", "timeclock_reports", ["organisation_id"])
    op.create_index("timeclock_reports_person_id_created_at_ix", "timeclock_reports", ["person_id", "created_at"])
