"""The trace that asked for a workflow."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("trace", sa.Text()))
