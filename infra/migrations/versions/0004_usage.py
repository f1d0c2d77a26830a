"""Providers, usage, quotas and ratings."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "plans",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("per_hour", sa.BigInteger(), nullable=True),
        sa.Column("per_day", sa.BigInteger(), nullable=True),
        sa.Column("is_default", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("plans_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("plans_pk")),
        sa.UniqueConstraint("organisation_id", "name", name=op.f("plans_organisation_id_name_uq")),
    )
    op.create_index(
        "plans_default_ix", "plans", ["organisation_id"], unique=True, postgresql_where=sa.text("is_default")
    )
    op.create_table(
        "prices",
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("input", sa.Numeric(), nullable=False),
        sa.Column("output", sa.Numeric(), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("prices_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("organisation_id", "model", name=op.f("prices_pk")),
    )
    op.create_table(
        "providers",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("profile", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("sealed_key", sa.LargeBinary(), nullable=True),
        sa.Column("by_operator", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("providers_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("providers_pk")),
        sa.UniqueConstraint("organisation_id", "name", name=op.f("providers_organisation_id_name_uq")),
    )
    op.create_table(
        "spending",
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("monthly_cap", sa.Numeric(), nullable=True),
        sa.Column("month", sa.Date(), nullable=True),
        sa.Column("spent", sa.Numeric(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("spending_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("organisation_id", name=op.f("spending_pk")),
    )
    op.create_table(
        "model_choices",
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("provider_id", sa.Uuid(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("window", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("model_choices_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["provider_id"], ["providers.id"], name=op.f("model_choices_provider_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("organisation_id", "purpose", name=op.f("model_choices_pk")),
    )
    op.create_table(
        "quotas",
        sa.Column("person_id", sa.BigInteger(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("plan_id", sa.Uuid(), nullable=True),
        sa.Column("per_hour", sa.BigInteger(), nullable=True),
        sa.Column("per_day", sa.BigInteger(), nullable=True),
        sa.Column("hour_ends", sa.DateTime(timezone=True), nullable=True),
        sa.Column("this_hour", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("day_ends", sa.DateTime(timezone=True), nullable=True),
        sa.Column("today", sa.BigInteger(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("quotas_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("quotas_person_id_fk"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["plan_id"], ["plans.id"], name=op.f("quotas_plan_id_fk"), ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("person_id", name=op.f("quotas_pk")),
    )
    op.create_index(op.f("quotas_organisation_id_ix"), "quotas", ["organisation_id"], unique=False)
    op.create_table(
        "usage_days",
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("person_id", sa.BigInteger(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("is_service", sa.Boolean(), nullable=False),
        sa.Column("calls", sa.BigInteger(), nullable=False),
        sa.Column("input_tokens", sa.BigInteger(), nullable=False),
        sa.Column("output_tokens", sa.BigInteger(), nullable=False),
        sa.Column("cost", sa.Numeric(), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("usage_days_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("usage_days_person_id_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint(
            "organisation_id", "day", "person_id", "role", "channel", "kind", "name", name=op.f("usage_days_pk")
        ),
    )
    op.create_table(
        "ratings",
        sa.Column("turn_id", sa.Uuid(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("stars", sa.BigInteger(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("is_shared", sa.Boolean(), nullable=False),
        sa.Column("note", sa.Text(), server_default="", nullable=False),
        sa.Column("resolved_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("ratings_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["turn_id"], ["turns.id"], name=op.f("ratings_turn_id_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("turn_id", name=op.f("ratings_pk")),
    )
    op.create_index(
        op.f("ratings_organisation_id_created_at_turn_id_ix"),
        "ratings",
        ["organisation_id", "created_at", "turn_id"],
        unique=False,
    )
    op.add_column("conversations", sa.Column("words", sa.Text(), server_default="", nullable=False))
    op.add_column(
        "conversations", sa.Column("is_archived", sa.Boolean(), server_default=sa.text("false"), nullable=False)
    )
    op.drop_index(op.f("conversations_person_id_updated_at_id_ix"), table_name="conversations")
    op.create_index(
        op.f("conversations_person_id_is_archived_updated_at_id_ix"),
        "conversations",
        ["person_id", "is_archived", "updated_at", "id"],
        unique=False,
    )
    op.add_column("turns", sa.Column("first_call", postgresql.JSONB(astext_type=sa.Text()), nullable=True))
    op.add_column("turns", sa.Column("is_replaced", sa.Boolean(), server_default=sa.text("false"), nullable=False))
