"""Notices, their deliveries, push subscriptions, incidents, and the links that set a password."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "notices",
        sa.Column("id", sa.Uuid(), nullable=False),
        _organisation("notices"),
        _person("notices"),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("sender", sa.Text()),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("link", sa.Text()),
        sa.Column("excel_url", sa.Text()),
        sa.Column("excel_source", sa.Text()),
        sa.Column("in_inbox", sa.Boolean(), nullable=False),
        _now("created_at"),
        sa.Column("read_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id", name="notices_pk"),
        sa.UniqueConstraint("person_id", "key", name="notices_person_id_key_uq"),
    )
    op.create_index("notices_person_id_created_at_id_ix", "notices", ["person_id", "created_at", "id"])
    op.create_index("notices_created_at_ix", "notices", ["created_at"])
    op.create_table(
        "push_subscriptions",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        _organisation("push_subscriptions"),
        _person("push_subscriptions"),
        sa.Column("endpoint_digest", sa.Text(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.Column("session_version", sa.BigInteger(), nullable=False),
        _now("created_at"),
        sa.PrimaryKeyConstraint("id", name="push_subscriptions_pk"),
        sa.UniqueConstraint("endpoint_digest", name="push_subscriptions_endpoint_digest_uq"),
    )
    op.create_index("push_subscriptions_person_id_ix", "push_subscriptions", ["person_id"])
    op.create_table(
        "push_keys",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("sealed_private_key", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="push_keys_pk"),
        sa.CheckConstraint("id = 1", name="push_keys_single"),
    )
    op.create_table(
        "notice_deliveries",
        sa.Column("id", sa.Uuid(), nullable=False),
        _organisation("notice_deliveries"),
        sa.Column(
            "notice_id",
            sa.Uuid(),
            sa.ForeignKey("notices.id", name="notice_deliveries_notice_id_fk", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("subscription_id", sa.BigInteger()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("problem", sa.Text()),
        sa.Column("workflow_id", sa.Uuid(), nullable=False),
        _now("checked_at"),
        sa.PrimaryKeyConstraint("id", name="notice_deliveries_pk"),
    )
    op.create_index("notice_deliveries_notice_id_ix", "notice_deliveries", ["notice_id"])
    op.create_index(
        "notice_deliveries_checked_at_ix",
        "notice_deliveries",
        ["checked_at"],
        postgresql_where=sa.text("status = 'pending'"),
    )
    op.create_table(
        "incidents",
        _organisation("incidents"),
        sa.Column("thing", sa.Text(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        _now("began_at"),
        _now("failed_at"),
        sa.PrimaryKeyConstraint("organisation_id", "thing", name="incidents_pk"),
    )
    op.create_table(
        "password_links",
        sa.Column("id", sa.Uuid(), nullable=False),
        _organisation("password_links"),
        _person("password_links"),
        sa.Column("is_invitation", sa.Boolean(), nullable=False),
        sa.Column(
            "sender_id",
            sa.BigInteger(),
            sa.ForeignKey("people.id", name="password_links_sender_id_fk", ondelete="SET NULL"),
        ),
        sa.Column("session_version", sa.BigInteger(), nullable=False),
        sa.Column("digests", ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("is_sent", sa.Boolean(), server_default=sa.false(), nullable=False),
        _now("created_at"),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="password_links_pk"),
    )
    op.create_index("password_links_person_id_ix", "password_links", ["person_id"])


def _organisation(table: str) -> sa.Column[Any]:
    key = sa.ForeignKey("organisations.id", name=f"{table}_organisation_id_fk", ondelete="CASCADE")
    return sa.Column("organisation_id", sa.BigInteger(), key, nullable=False)


def _person(table: str) -> sa.Column[Any]:
    key = sa.ForeignKey("people.id", name=f"{table}_person_id_fk", ondelete="CASCADE")
    return sa.Column("person_id", sa.BigInteger(), key, nullable=False)


def _now(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False)
