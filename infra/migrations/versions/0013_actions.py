"""Changes that wait for a person, and their undoing."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "actions",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column(
            "organisation_id",
            sa.BigInteger(),
            sa.ForeignKey("organisations.id", name="actions_organisation_id_fk", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column(
            "person_id",
            sa.BigInteger(),
            sa.ForeignKey("people.id", name="actions_person_id_fk", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("call_key", sa.Text(), nullable=False),
        sa.Column("origin_id", sa.Uuid()),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("arguments", JSONB, nullable=False),
        sa.Column("scope", sa.Text()),
        sa.Column("preview", JSONB, nullable=False),
        sa.Column("receipt", JSONB, server_default="{}", nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("deadline", sa.DateTime(timezone=True), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("decided_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id", name="actions_pk"),
        sa.UniqueConstraint("person_id", "call_key", name="actions_person_id_call_key_uq"),
    )
    op.create_index("actions_person_id_created_at_id_ix", "actions", ["person_id", "created_at", "id"])
    op.create_index("actions_origin_id_ix", "actions", ["origin_id"])
    op.create_index("actions_deadline_ix", "actions", ["deadline"])
    op.add_column("documents", sa.Column("kept_until", sa.DateTime(timezone=True)))
    op.create_index(
        "documents_kept_ix", "documents", ["kept_until"], postgresql_where=sa.text("kept_until IS NOT NULL")
    )
