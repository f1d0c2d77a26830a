"""Changing the embedding model."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "embedding_models",
        sa.Column("use", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("endpoint", sa.LargeBinary(), nullable=True),
        sa.Column("rebuild_id", sa.Uuid(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("problem_es", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("use", name=op.f("embedding_models_pk")),
    )
    op.create_table(
        "next_vectors",
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("passage_id", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["passage_id"], ["passages.id"], name=op.f("next_vectors_passage_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("model", "passage_id", name=op.f("next_vectors_pk")),
    )
    op.create_index(op.f("next_vectors_passage_id_ix"), "next_vectors", ["passage_id"])
