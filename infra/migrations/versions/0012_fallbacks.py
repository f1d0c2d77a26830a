"""Models that call no tools."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("model_choices", sa.Column("calls_tools", sa.Boolean(), server_default=sa.true(), nullable=False))
