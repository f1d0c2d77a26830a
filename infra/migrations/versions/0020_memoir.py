"""Memoir books, and the passages of any feature's corpus."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.create_table(
        "corpus_passages",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("corpus", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("heading", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("filters", postgresql.JSONB(), nullable=False),
        sa.Column("gone", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("indexed_in", sa.Text(), nullable=True),
        sa.Column("urgent", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("batch", sa.Uuid(), nullable=True),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="corpus_passages_organisation_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="corpus_passages_pk"),
    )
    op.create_index(
        "corpus_passages_batch_key_id_ix",
        "corpus_passages",
        ["batch", "key", "id"],
        postgresql_where=sa.text("batch IS NOT NULL"),
    )
    op.create_index(
        "corpus_passages_organisation_id_corpus_key_ix", "corpus_passages", ["organisation_id", "corpus", "key"]
    )
    op.create_index(
        "corpus_passages_urgent_ix",
        "corpus_passages",
        ["organisation_id", "corpus"],
        postgresql_where=sa.text("urgent"),
    )
    op.create_table(
        "corpus_vectors",
        sa.Column("passage_id", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["passage_id"], ["corpus_passages.id"], name="corpus_vectors_passage_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("passage_id", "model", name="corpus_vectors_pk"),
    )
    op.create_table(
        "memoir_books",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("allows_analysis", sa.Boolean(), server_default=sa.text("true"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="memoir_books_organisation_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="memoir_books_pk"),
    )
    op.create_table(
        "memoir_members",
        sa.Column("book_id", sa.Uuid(), nullable=False),
        sa.Column("person_id", sa.BigInteger(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["book_id"], ["memoir_books.id"], name="memoir_members_book_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="memoir_members_organisation_id_fk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="memoir_members_person_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("book_id", "person_id", name="memoir_members_pk"),
    )
    op.create_index("memoir_members_person_id_ix", "memoir_members", ["person_id"])
    op.create_table(
        "memoir_periods",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("book_id", sa.Uuid(), nullable=False),
        sa.Column("author_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=True),
        sa.Column("last_day", sa.Date(), nullable=True),
        sa.ForeignKeyConstraint(["author_id"], ["people.id"], name="memoir_periods_author_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["book_id"], ["memoir_books.id"], name="memoir_periods_book_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="memoir_periods_organisation_id_fk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="memoir_periods_pk"),
    )
    op.create_index("memoir_periods_book_id_ix", "memoir_periods", ["book_id"])
    op.create_table(
        "memoir_entries",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("book_id", sa.Uuid(), nullable=False),
        sa.Column("author_id", sa.BigInteger(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("precision", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("people", postgresql.JSONB(), nullable=False),
        sa.Column("period_id", sa.Uuid(), nullable=True),
        sa.Column("intimacy", sa.Text(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("place_key", sa.Text(), nullable=False),
        sa.Column("place_words", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("people_keys", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("first_fingerprint", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["people.id"], name="memoir_entries_author_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["book_id"], ["memoir_books.id"], name="memoir_entries_book_id_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="memoir_entries_organisation_id_fk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["period_id"], ["memoir_periods.id"], name="memoir_entries_period_id_fk"),
        sa.PrimaryKeyConstraint("id", name="memoir_entries_pk"),
    )
    op.create_index("memoir_entries_author_id_ix", "memoir_entries", ["author_id"])
    op.create_index(
        "memoir_entries_book_id_first_day_created_at_id_ix",
        "memoir_entries",
        ["book_id", "first_day", "created_at", "id"],
    )
    op.create_index("memoir_entries_period_id_ix", "memoir_entries", ["period_id"])
    op.create_table(
        "memoir_profiles",
        sa.Column("person_id", sa.BigInteger(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("details", postgresql.JSONB(), nullable=False),
        sa.Column("onboarded_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="memoir_profiles_organisation_id_fk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="memoir_profiles_person_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("person_id", name="memoir_profiles_pk"),
    )
    op.create_table(
        "memoir_consents",
        sa.Column("person_id", sa.BigInteger(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("granted_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="memoir_consents_organisation_id_fk", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="memoir_consents_person_id_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("person_id", "address", name="memoir_consents_pk"),
    )
