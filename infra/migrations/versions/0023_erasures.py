"""Erasures."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.create_table(
        "erasure_leftovers",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("files", ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("workflows", ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("indexed_organisation", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id", name="erasure_leftovers_pk"),
    )
    for table, column, parent in (
        ("erased_organisations", "organisation_id", "organisations"),
        ("timeclock_erased_employees", "employee_id", "timeclock_employees"),
    ):
        op.create_table(
            table,
            sa.Column(column, sa.BigInteger(), nullable=False),
            sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=f"{table}_{column}_fk", ondelete="CASCADE"),
            sa.PrimaryKeyConstraint(column, name=f"{table}_pk"),
        )
