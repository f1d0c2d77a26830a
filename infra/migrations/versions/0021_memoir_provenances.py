"""What each turn with the memoir's assistant had of other people's entries."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.create_table(
        "memoir_provenances",
        sa.Column(
            "turn_id",
            sa.Uuid(),
            sa.ForeignKey("turns.id", name="memoir_provenances_turn_id_fk", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column(
            "organisation_id",
            sa.BigInteger(),
            sa.ForeignKey("organisations.id", name="memoir_provenances_organisation_id_fk", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("authors", JSONB, nullable=False),
        sa.Column("entries", JSONB, nullable=False),
        sa.Column("names", JSONB, nullable=False),
        sa.PrimaryKeyConstraint("turn_id", name="memoir_provenances_pk"),
    )
