"""A person's own notices."""

from collections.abc import AsyncGenerator, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from sqlalchemy import ColumnElement, func, select, update

from infra.errors import Invalid, NotFound, Unauthenticated
from infra.signals import announcement
from relevo.exports.links import read_link
from relevo.identity.actor import Actor
from relevo.identity.rights import refresh_actor, rights_topic
from relevo.notices.detail import readable_sources
from relevo.notices.service import inbox_topic
from relevo.notices.tables import Notice
from relevo.paging import MAX_PAGE, Page, page_of
from relevo.runtime import Runtime, Work


@dataclass(frozen=True)
class Workbook:
    """`url` is None once the link has expired, or the person may no longer use the tool."""

    url: str | None = None
    expires_at: datetime | None = None


@dataclass(frozen=True)
class SeenNotice:
    notice: Notice
    workbook: Workbook | None


async def list_notices(work: Work, actor: Actor, unread: bool, first: int, after: str | None) -> Page[SeenNotice]:
    rows = select(Notice).where(_unread(actor) if unread else _own(actor))
    page = await page_of(work, rows, [Notice.created_at, Notice.id], first, after, descending=True)
    return Page(await see(work, actor, page.items), page.cursors, page.has_more)


async def see(work: Work, actor: Actor, notices: Sequence[Notice]) -> list[SeenNotice]:
    readable = await readable_sources(work, actor, {one.excel_source for one in notices if one.excel_source})

    def workbook(url: str, source: str | None) -> Workbook:
        expires_at = expiry_of(url, datetime.now(UTC))
        return Workbook(url, expires_at) if expires_at and (source is None or source in readable) else Workbook()

    return [SeenNotice(one, workbook(one.excel_url, one.excel_source) if one.excel_url else None) for one in notices]


def expiry_of(excel_url: str, now: datetime) -> datetime | None:
    """None if the link no longer opens."""
    folder, _, file_name = excel_url.rpartition("/")
    try:
        return read_link(folder.rpartition("/")[2], file_name, now).expires_at
    except NotFound:
        return None


async def count_unread(work: Work, actor: Actor) -> int:
    return await work.db.scalar(select(func.count()).where(_unread(actor))) or 0


async def mark_read(work: Work, actor: Actor, ids: Collection[UUID] | None, *, read: bool = True) -> int:
    """With None, all. Returns how many are unread afterwards."""
    if ids and len(ids) > MAX_PAGE:
        raise Invalid(f"Mark at most {MAX_PAGE} at a time.", es=f"Marca {MAX_PAGE} cada vez como máximo.")
    rows = update(Notice).where(_unread(actor) if read else _own(actor))
    rows = rows if ids is None else rows.where(Notice.id.in_(ids))
    await work.db.execute(rows.values(read_at=func.now() if read else None))
    await work.db.execute(select(announcement(inbox_topic(actor.id))))
    return await count_unread(work, actor)


async def follow_unread(runtime: Runtime, actor: Actor) -> AsyncGenerator[int, None]:
    """The count now, and whenever it changes, until the session ends.

    That end is no error: a person who changes their password must not be signed out by their own inbox.
    """
    last = None
    topics = inbox_topic(actor.id), rights_topic(actor.organisation_id)
    with runtime.signals.watch(*topics) as news, suppress(Unauthenticated):
        while True:
            async with runtime.work(atomic=False) as work:
                count = await count_unread(work, await refresh_actor(work, actor))
            if count != last:
                yield (last := count)
            await news.get()
            while not news.empty():
                news.get_nowait()


def _own(actor: Actor) -> ColumnElement[bool]:
    return (Notice.person_id == actor.id) & Notice.in_inbox


def _unread(actor: Actor) -> ColumnElement[bool]:
    return _own(actor) & Notice.read_at.is_(None)
