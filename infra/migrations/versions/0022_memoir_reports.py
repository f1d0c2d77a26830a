"""The memoir's analyses: their reports, sources and passes."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.types import TypeEngine

revision = "0022"
down_revision = "0021"

REPORTS, SOURCES, PASSES = "memoir_reports", "memoir_report_sources", "memoir_report_passes"


def _belongs(table: str, column: str, kind: TypeEngine[Any], to: str) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{to}.id", name=f"{table}_{column}_fk", ondelete="CASCADE")
    return sa.Column(column, kind, key, nullable=False)


def upgrade() -> None:
    op.create_table(
        REPORTS,
        sa.Column("id", sa.Uuid(), nullable=False),
        _belongs(REPORTS, "organisation_id", sa.BigInteger(), "organisations"),
        _belongs(REPORTS, "book_id", sa.Uuid(), "memoir_books"),
        _belongs(REPORTS, "person_id", sa.BigInteger(), "people"),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column(
            "period_id",
            sa.Uuid(),
            sa.ForeignKey("memoir_periods.id", name="memoir_reports_period_id_fk", ondelete="SET NULL"),
        ),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("address", sa.Text()),
        sa.Column("model", sa.Text()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Uuid(), nullable=False),
        sa.Column("failure", JSONB),
        sa.Column("course", JSONB, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id", name="memoir_reports_pk"),
        sa.UniqueConstraint("run_id", name="memoir_reports_run_id_uq"),
    )
    op.create_index("memoir_reports_book_id_ix", REPORTS, ["book_id"])
    op.create_index("memoir_reports_person_id_ix", REPORTS, ["person_id"])
    op.create_table(
        SOURCES,
        _belongs(SOURCES, "report_id", sa.Uuid(), REPORTS),
        sa.Column("number", sa.BigInteger(), nullable=False),
        _belongs(SOURCES, "organisation_id", sa.BigInteger(), "organisations"),
        _belongs(SOURCES, "entry_id", sa.Uuid(), "memoir_entries"),
        sa.Column("sent", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("intimacy", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("report_id", "number", name="memoir_report_sources_pk"),
    )
    op.create_index("memoir_report_sources_entry_id_ix", SOURCES, ["entry_id"])
    op.create_table(
        PASSES,
        _belongs(PASSES, "report_id", sa.Uuid(), REPORTS),
        sa.Column("number", sa.BigInteger(), nullable=False),
        _belongs(PASSES, "organisation_id", sa.BigInteger(), "organisations"),
        sa.Column("step", JSONB, nullable=False),
        sa.Column("notes", JSONB),
        sa.Column("input_tokens", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("output_tokens", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("cost", sa.Numeric(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("report_id", "number", name="memoir_report_passes_pk"),
    )
    op.execute("""
        CREATE FUNCTION memoir_drop_report() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            DELETE FROM memoir_reports WHERE id = OLD.report_id;
            RETURN NULL;
        END $$
    """)
    op.execute(
        f"CREATE TRIGGER drop_report AFTER DELETE ON {SOURCES} FOR EACH ROW EXECUTE FUNCTION memoir_drop_report()"
    )
