from datetime import datetime
from enum import StrEnum
from uuid import UUID

from sqlalchemy import CheckConstraint, ForeignKey, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Serial
from relevo.identity.tables import PersonId


class Channel(StrEnum):
    INBOX = "inbox"
    MAIL = "mail"
    PUSH = "push"


class DeliveryStatus(StrEnum):
    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"


class Notice(Base):
    """One person's copy, in their language."""

    __tablename__ = "notices"
    __table_args__ = (
        UniqueConstraint("person_id", "key"),
        Index(None, "person_id", "created_at", "id"),
        Index(None, "created_at"),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[PersonId]
    key: Mapped[str]
    # The name of the person on whose behalf it was sent, or None when Relevo itself speaks.
    sender: Mapped[str | None]
    subject: Mapped[str]
    body: Mapped[str]
    # A path under the public URL.
    link: Mapped[str | None]
    excel_url: Mapped[str | None]
    # The tool version that the workbook came from. Whoever can no longer read its results loses the link.
    excel_source: Mapped[str | None]
    in_inbox: Mapped[bool]
    created_at: Mapped[Now]
    read_at: Mapped[datetime | None]


class PushSubscription(Base):
    """One browser. Whoever subscribed in it last has it."""

    __tablename__ = "push_subscriptions"

    id: Mapped[Serial]
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[PersonId] = mapped_column(index=True)
    endpoint_digest: Mapped[str] = mapped_column(unique=True)
    # The endpoint and the browser's keys.
    sealed: Mapped[bytes]
    # A change of password ends the subscription along with the sessions.
    session_version: Mapped[int]
    created_at: Mapped[Now]


class PushKey(Base):
    """The installation's one VAPID key. Browsers tie their subscriptions to it."""

    __tablename__ = "push_keys"
    __table_args__ = (CheckConstraint("id = 1", name="push_keys_single"),)

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    sealed_private_key: Mapped[bytes]


class Delivery(Base):
    """A notice on its way by mail or to one browser."""

    __tablename__ = "notice_deliveries"
    __table_args__ = (Index(None, "checked_at", postgresql_where=text("status = 'pending'")),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    notice_id: Mapped[UUID] = mapped_column(ForeignKey("notices.id", ondelete="CASCADE"), index=True)
    channel: Mapped[str]
    # No foreign key: a subscription may end while a notice to it is being stored.
    subscription_id: Mapped[int | None]
    status: Mapped[str]
    # Why the last attempt failed, for the operator.
    problem: Mapped[str | None]
    workflow_id: Mapped[UUID]
    # When its workflow was last known to be alive.
    checked_at: Mapped[Now]


class Incident(Base):
    """Something that is failing. It lives until the thing works again, so its owner is told once."""

    __tablename__ = "incidents"

    organisation_id: Mapped[OrganisationId] = mapped_column(primary_key=True)
    thing: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[UUID]
    began_at: Mapped[Now]
    failed_at: Mapped[Now]
