"""Packs."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("organisations", sa.Column("packs", postgresql.JSONB(), server_default="{}", nullable=False))
