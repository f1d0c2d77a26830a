"""Importing from a registered SQL source, on a schedule."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any
from uuid import UUID, uuid4

from sqlalchemy import select

from infra.errors import Forbidden, Invalid, RelevoError, TooLarge, Unauthenticated
from infra.temporal import Queue
from relevo.audit.service import record
from relevo.documents.reasons import reason_of
from relevo.identity.actor import Actor
from relevo.identity.rights import load_actor
from relevo.identity.tables import Organisation
from relevo.notices.service import Words, notify
from relevo.outbox.service import is_lost, request_workflow
from relevo.packs.timeclock.access import MANAGE
from relevo.packs.timeclock.engine import zone_named
from relevo.packs.timeclock.reading import MAX_ROWS, Clockings, read_rows
from relevo.packs.timeclock.record.checks import check_between, own_row
from relevo.packs.timeclock.record.importing import Outcome, import_clockings
from relevo.packs.timeclock.tables import Feed
from relevo.paging import Page, page_of
from relevo.runtime import Runtime, Work
from relevo.sources.service import open_source

if TYPE_CHECKING:
    from infra.sql.session import Session

# Housekeeping, which starts them, runs this often.
SHORTEST_MINUTES = 5
LONGEST_MINUTES = 60 * 24 * 31
MAX_COLUMNS = 20
# Without it, a feed that falls due seconds after housekeeping would wait a whole round more.
_EARLY = timedelta(minutes=1)
_INTERRUPTED = RelevoError(
    "The run was interrupted. The next one reads it all again.",
    es="Se interrumpió. La próxima vez se lee todo de nuevo.",
)


@dataclass(frozen=True)
class FeedDetails:
    source: str
    # One SELECT, whose columns are named as a file's are.
    query: str
    every_minutes: int = 60
    time_zone: str | None = None


async def list_feeds(work: Work, actor: Actor, first: int, after: str | None) -> Page[Feed]:
    actor.require(MANAGE)
    own = select(Feed).where(Feed.organisation_id == actor.organisation_id)
    return await page_of(work, own, [Feed.created_at, Feed.id], first, after)


async def read_feed(work: Work, actor: Actor, feed: Feed | FeedDetails, *, preview: bool) -> Outcome:
    """Takes the whole unit of work, as `import_clockings` does."""
    actor.require(MANAGE)
    reader = await open_source(work, actor, feed.source)
    # A source whose zone is not the organisation's was given it on purpose.
    zone = feed.time_zone or (reader.time_zone if reader.time_zone != actor.time_zone else None)
    name, query = feed.source, feed.query
    await work.release()
    header, rows = await reader.read(lambda session: _fetch(session, query))
    return await import_clockings(
        work,
        actor,
        name,
        lambda zone: read_rows(header, rows, zone) if rows else Clockings([], 0, []),
        zone=zone,
        preview=preview,
        relink=False,
    )


def _fetch(session: "Session", query: str) -> tuple[list[str], list[list[Any]]]:
    from infra.sql.select_only import check

    stream = session.stream(check(query, session.engine_kind), MAX_ROWS)
    rows = list(stream) if len(stream.columns) <= MAX_COLUMNS else None
    if rows is None or stream.capped:
        raise TooLarge(
            f"The query gives over {MAX_ROWS:,} rows or {MAX_COLUMNS} columns. Select only the latest clockings.",
            es=f"La consulta da más de {MAX_ROWS} filas o {MAX_COLUMNS} columnas. Elige solo los últimos fichajes.",
        )
    if unreadable := ", ".join(stream.unreadable):
        raise Invalid(
            f"Some values of {unreadable} can't be read. Mend them, or leave those rows out.",
            es=f"Hay valores de {unreadable} que no se pueden leer. Corrígelos o excluye esas filas.",
        )
    return [column.name for column in stream.columns], rows


async def save_feed(work: Work, actor: Actor, id: UUID | None, details: FeedDetails) -> Feed:
    """Only a query that reads well now. Whoever saves it becomes its owner, and it runs at once."""
    check_between(
        details.every_minutes, SHORTEST_MINUTES, LONGEST_MINUTES, "Minutes between runs", "Minutos entre lecturas"
    )
    await read_feed(work, actor, details, preview=True)
    feed = await own_row(work, actor, Feed, id) if id else Feed(id=uuid4(), organisation_id=actor.organisation_id)
    feed.owner_id, feed.source, feed.query, feed.every_minutes = (
        actor.id,
        details.source,
        details.query,
        details.every_minutes,
    )
    feed.time_zone = zone_named(details.time_zone).key if details.time_zone else None
    await record(work, actor, "timeclock_feed.save", feed.source, vars(details))
    await _start(work, feed, datetime.now(UTC))
    work.db.add(feed)
    await work.db.flush()
    await work.db.refresh(feed)
    return feed


async def start_feed(work: Work, actor: Actor, id: UUID) -> Feed:
    feed = await own_row(work, actor, Feed, id)
    await _start(work, feed, datetime.now(UTC))
    return feed


async def delete_feed(work: Work, actor: Actor, id: UUID) -> None:
    """What it imported stays."""
    feed = await own_row(work, actor, Feed, id)
    await work.db.delete(feed)
    await record(work, actor, "timeclock_feed.delete", feed.source)


async def _start(work: Work, feed: Feed, now: datetime) -> None:
    if feed.run_id is None:
        feed.next_run_at = now + timedelta(minutes=feed.every_minutes)
        feed.run_id = await request_workflow(
            work, feed.organisation_id, "ImportClockings", Queue.INGESTION, str(feed.id)
        )


async def start_due_feeds(work: Work, now: datetime) -> int:
    switched_on = select(Organisation.id).where(Organisation.packs.contains({"timeclock": True}))
    due = select(Feed).where(
        Feed.run_id.is_(None), Feed.next_run_at <= now + _EARLY, Feed.organisation_id.in_(switched_on)
    )
    feeds = (await work.db.scalars(due.limit(100).with_for_update(skip_locked=True))).all()
    for feed in feeds:
        await _start(work, feed, now)
    return len(feeds)


async def end_lost_feeds(work: Work, _now: datetime) -> int:
    running = select(Feed).where(Feed.run_id.is_not(None)).with_for_update(skip_locked=True)
    lost = [feed.id for feed in await work.db.scalars(running) if feed.run_id and await is_lost(work, feed.run_id)]
    for id in lost:
        await end_run(work, id, 0, reason_of(_INTERRUPTED))
    return len(lost)


async def run_feed(runtime: Runtime, id: UUID) -> None:
    async with runtime.work() as work:
        if (feed := await work.db.get(Feed, id)) is None or feed.run_id is None:
            return
        try:
            owner = await load_actor(work, feed.owner_id)
        except Unauthenticated:
            raise Forbidden(
                "Its owner's account is no longer active. Save it again to run it as yourself.",
                es="La cuenta de su responsable ya no está activa. Guárdala de nuevo para que use la tuya.",
            ) from None
        await end_run(work, id, (await read_feed(work, owner, feed, preview=False)).added, None)


async def end_run(work: Work, id: UUID, added: int, failure: dict[str, Any] | None) -> None:
    """The owner hears of the first failure, and not again until a run has worked."""
    feed = await work.db.get(Feed, id, with_for_update=True, populate_existing=True)
    if feed is None or feed.run_id is None:
        return
    key, is_news = f"timeclock-feed:{feed.run_id}", feed.failure is None
    feed.run_id, feed.ran_at, feed.added, feed.failure = None, datetime.now(UTC), added, failure
    if failure and is_news:
        subject = Words(
            en=f"Clockings from {feed.source} could not be imported",
            es=f"No se pudieron importar los fichajes de {feed.source}",
        )
        body, link = Words(en=failure["en"], es=failure["es"]), "/panel/admin/timeclock/import"
        await notify(work, feed.organisation_id, [feed.owner_id], key, subject, body, link=link)
