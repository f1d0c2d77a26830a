"""The caller's inbox and browsers, and the links with which others choose a password."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from typing import Any
from uuid import UUID

import strawberry

from infra.push import Browser, public_key_of
from relevo.identity import password_links
from relevo.identity.actor import Actor
from relevo.identity.permissions import USERS_MANAGE
from relevo.notices import browsers, inbox
from relevo.runtime import Runtime, Work
from schema.access import SIGNED_IN, mutation, query, subscription
from schema.copying import copy
from schema.ids import number_of
from schema.paging import Connection, connection


@strawberry.type(description="Both fields are null once the link has expired, or the caller may not use its tool.")
class NoticeWorkbook:
    url: str | None
    expires_at: datetime | None


@strawberry.type
class Notice:
    id: UUID
    subject: str
    body: str = strawberry.field(description="Plain text.")
    sender: str | None = strawberry.field(description="On whose behalf it was sent. Null when Relevo itself speaks.")
    link: str | None = strawberry.field(description="A path of this installation.")
    workbook: NoticeWorkbook | None
    created_at: datetime
    read_at: datetime | None


@strawberry.type
class PasswordLink:
    is_invitation: bool
    expires_at: datetime


def _notice(seen: inbox.SeenNotice) -> Notice:
    return copy(Notice, seen.notice, workbook=seen.workbook and copy(NoticeWorkbook, seen.workbook))


@query(SIGNED_IN)
async def notices(
    work: Work, actor: Actor, unread: bool = False, first: int = 25, after: str | None = None
) -> Connection[Notice]:
    """The caller's, newest first. One is kept for 90 days."""
    return connection(await inbox.list_notices(work, actor, unread, first, after), _notice)


@query(SIGNED_IN)
async def unread_notices(work: Work, actor: Actor) -> int:
    return await inbox.count_unread(work, actor)


@subscription(SIGNED_IN)
async def unread_notices_(runtime: Runtime, actor: Actor) -> AsyncGenerator[int, None]:
    """The count now, and each time that it changes. It completes when the session ends."""
    async with aclosing(inbox.follow_unread(runtime, actor)) as counts:
        async for count in counts:
            yield count


@mutation(SIGNED_IN)
async def mark_notices(work: Work, actor: Actor, ids: list[UUID] | None = None, read: bool = True) -> int:
    """Without `ids`, all. Returns how many are unread afterwards."""
    return await inbox.mark_read(work, actor, ids, read=read)


@query(SIGNED_IN)
async def sends_mail(work: Work, actor: Actor) -> bool:
    """Whether the operator has set an SMTP server."""
    return bool(work.runtime.settings.smtp_host)


@query(SIGNED_IN)
async def is_push_subscribed(work: Work, actor: Actor, endpoint: str) -> bool:
    return await browsers.is_subscribed(work, actor, endpoint)


@mutation(SIGNED_IN)
async def prepare_push(work: Work, actor: Actor) -> str:
    """The `applicationServerKey` to subscribe with, in base64url. The installation's first call makes it."""
    return public_key_of(await browsers.push_key(work))


@mutation(SIGNED_IN)
async def subscribe_push(work: Work, actor: Actor, endpoint: str, p256dh: str, auth: str) -> bool:
    """Takes the fields of the browser's PushSubscription."""
    await browsers.subscribe(work, actor, Browser(endpoint, p256dh, auth))
    return True


@mutation(SIGNED_IN)
async def unsubscribe_push(work: Work, actor: Actor, endpoint: str) -> bool:
    await browsers.unsubscribe(work, actor, endpoint)
    return True


@mutation(USERS_MANAGE)
async def send_password_link(work: Work, actor: Actor, person_id: strawberry.ID) -> PasswordLink:
    """Mails an invitation to someone who has no password, and otherwise a link to choose a new one."""
    return copy(PasswordLink, await password_links.send_password_link(work, actor, number_of(person_id)))


FIELDS: dict[str, list[Any]] = {
    "Query": [notices, unread_notices, sends_mail, is_push_subscribed],
    "Mutation": [mark_notices, prepare_push, subscribe_push, unsubscribe_push, send_password_link],
    "Subscription": [unread_notices_],
}
