"""Sign-in protections, single sign-on, service accounts and the audit log."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "tallies",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("tallies_pk")),
    )
    op.create_index(op.f("tallies_expires_at_ix"), "tallies", ["expires_at"], unique=False)
    op.create_table(
        "trusted_systems",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("algorithm", sa.Text(), nullable=False),
        sa.Column("sealed_key", sa.LargeBinary(), nullable=False),
        sa.Column("ceiling", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"],
            ["organisations.id"],
            name=op.f("trusted_systems_organisation_id_fk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("trusted_systems_pk")),
    )
    op.create_index(op.f("trusted_systems_organisation_id_ix"), "trusted_systems", ["organisation_id"], unique=False)
    op.create_table(
        "sso_providers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("organisation_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("issuer", sa.Text(), nullable=False),
        sa.Column("client_id", sa.Text(), nullable=False),
        sa.Column("sealed_secret", sa.LargeBinary(), nullable=True),
        sa.Column("scopes", sa.Text(), nullable=False),
        sa.Column("groups_claim", sa.Text(), nullable=False),
        sa.Column("group_roles", postgresql.JSONB(), nullable=False),
        sa.Column("default_role_id", sa.BigInteger(), nullable=True),
        sa.Column("domains", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("assume_verified", sa.Boolean(), nullable=False),
        sa.Column("is_listed", sa.Boolean(), nullable=False),
        sa.Column("is_enabled", sa.Boolean(), nullable=False),
        sa.Column("ceiling", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("saved_by_operator", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["default_role_id"], ["roles.id"], name=op.f("sso_providers_default_role_id_fk")),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name=op.f("sso_providers_organisation_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("sso_providers_pk")),
    )
    op.create_index(op.f("sso_providers_organisation_id_ix"), "sso_providers", ["organisation_id"], unique=False)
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
    op.create_index(op.f("audit_entries_created_at_id_ix"), "audit_entries", ["created_at", "id"], unique=False)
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
    op.create_table(
        "service_keys",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("person_id", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("ending", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("service_keys_person_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("service_keys_pk")),
        sa.UniqueConstraint("digest", name=op.f("service_keys_digest_uq")),
    )
    op.create_index(op.f("service_keys_person_id_ix"), "service_keys", ["person_id"], unique=False)
    op.create_table(
        "sso_attempts",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("provider_id", sa.Text(), nullable=False),
        sa.Column("browser_digest", sa.Text(), nullable=False),
        sa.Column("destination", sa.Text(), nullable=False),
        sa.Column("person_id", sa.BigInteger(), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("sso_attempts_person_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["provider_id"], ["sso_providers.id"], name=op.f("sso_attempts_provider_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("sso_attempts_pk")),
    )
    op.create_index(op.f("sso_attempts_expires_at_ix"), "sso_attempts", ["expires_at"], unique=False)
    op.create_table(
        "sso_identities",
        sa.Column("provider_id", sa.Text(), nullable=False),
        sa.Column("issuer", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("person_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("sso_identities_person_id_fk"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["provider_id"], ["sso_providers.id"], name=op.f("sso_identities_provider_id_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("provider_id", "issuer", "subject", name=op.f("sso_identities_pk")),
        sa.UniqueConstraint(
            "person_id", "provider_id", "issuer", name=op.f("sso_identities_person_id_provider_id_issuer_uq")
        ),
    )
    op.add_column(
        "people",
        sa.Column(
            "plain_name",
            sa.Text(),
            sa.Computed(
                "lower(regexp_replace(NORMALIZE(name, NFKD), '[\\u0300-\\u036f]'::text, ''::text, 'g'::text))",
                persisted=True,
            ),
            nullable=False,
        ),
    )
    op.add_column("people", sa.Column("is_service", sa.Boolean(), server_default=sa.text("false"), nullable=False))
    op.add_column("people", sa.Column("signed_in_at", sa.DateTime(timezone=True), nullable=True))
    op.create_index(
        op.f("people_organisation_id_plain_name_id_ix"), "people", ["organisation_id", "plain_name", "id"], unique=False
    )
    op.create_index(op.f("people_role_id_ix"), "people", ["role_id"], unique=False)
    op.add_column("signing_keys", sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True))
