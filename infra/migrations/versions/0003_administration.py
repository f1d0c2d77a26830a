"""Sign-in protections, single sign-on, service accounts and the audit log."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "audit_entries",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=True),
        sa.Column("person_id", sa.BigInteger(), nullable=True),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("details", postgresql.JSONB(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("words", postgresql.TSVECTOR(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("audit_entries_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("audit_entries_person_id_fk"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("audit_entries_pk")),
    )
    op.create_index(
        op.f("audit_entries_organisation_id_action_created_at_id_ix"),
        "audit_entries",
        ["organisation_id", "action", "created_at", "id"],
        unique=False,
    )
    op.create_index(
        op.f("audit_entries_organisation_id_created_at_id_ix"),
        "audit_entries",
        ["organisation_id", "created_at", "id"],
        unique=False,
    )
    op.create_index(
        op.f("audit_entries_person_id_created_at_id_ix"),
        "audit_entries",
        ["person_id", "created_at", "id"],
        unique=False,
    )
    op.create_index(op.f("audit_entries_words_ix"), "audit_entries", ["words"], unique=False, postgresql_using="gin")
    op.add_column("people", sa.Column("is_service", sa.Boolean(), server_default=sa.text("false"), nullable=False))
