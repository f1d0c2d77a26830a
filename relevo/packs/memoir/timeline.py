"""Entries by date, narrowed by a filter. A `book_id` of None means all of the actor's books."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Integer, and_, cast, func, select

from infra.errors import Invalid
from infra.text import folded, words_of
from relevo.identity.actor import Actor
from relevo.packs.memoir.books import roles_of
from relevo.packs.memoir.content import line
from relevo.packs.memoir.names import called, list_people
from relevo.packs.memoir.periods import get_period, in_period, in_period_in_index, overlapping_in_index
from relevo.packs.memoir.tables import Entry, Intimacy, Period
from relevo.packs.memoir.visibility import seen_by, seen_in_index
from relevo.paging import Page, page_of
from relevo.runtime import Work

IN_ORDER = (Entry.first_day, Entry.created_at, Entry.id)


@dataclass(frozen=True)
class Filter:
    # Both included. An entry known only to the month or the year passes if any of its days does.
    since: date | None = None
    until: date | None = None
    # A name or an alias.
    person: str | None = None
    # Words that the place must have, or with `whole_place` all that it says.
    place: str | None = None
    whole_place: bool = False
    period_id: UUID | None = None
    intimacy: Intimacy | None = None
    author_id: int | None = None


@dataclass
class Narrowed:
    """The same entries, as conditions on `Entry` and as OpenSearch filters."""

    conditions: list[ColumnElement[bool]] = field(default_factory=list)
    clauses: list[dict[str, Any]] = field(default_factory=list)

    def add(self, condition: ColumnElement[bool], *clauses: dict[str, Any]) -> None:
        self.conditions.append(condition)
        self.clauses += clauses


@dataclass(frozen=True)
class Count:
    total: int
    # Of those, the ones dated so loosely that they may lie outside the filter's dates.
    uncertain: int


async def narrowed(work: Work, actor: Actor, book_id: UUID | None, which: Filter) -> Narrowed:
    """What the actor sees of what passes the filter."""
    roles, found = await roles_of(work, actor, book_id), Narrowed()
    found.add(Entry.book_id.in_(roles) & seen_by(actor), *seen_in_index(actor, roles))
    if which.since or which.until:
        since, until = which.since or date.min, which.until or date.max
        if until < since:
            raise Invalid("The dates are the wrong way round.", es="Las fechas están al revés.")
        found.add((Entry.last_day >= since) & (Entry.first_day <= until), *overlapping_in_index(since, until))
    if person := line(which.person or ""):
        keys = [folded(one.name) for one in called(await list_people(work, actor, book_id), person)]
        found.add(Entry.people_keys.overlap(keys), {"terms": {"people": keys}})
    if place := line(which.place or ""):
        words = words_of(place)
        if which.whole_place or not words:
            found.add(Entry.place_key == folded(place), {"term": {"place": folded(place)}})
        else:
            found.add(Entry.place_words.contains(words), *({"term": {"place_words": word}} for word in words))
    if which.period_id:
        period = await get_period(work, actor, which.period_id, book_id)
        within = select(Period.id).where(Period.id == period.id, in_period()).correlate(Entry)
        found.add(within.exists(), in_period_in_index(period))
    if which.intimacy:
        found.add(Entry.intimacy == which.intimacy, {"term": {"intimacy": which.intimacy}})
    if which.author_id is not None:
        found.add(Entry.author_id == which.author_id, {"term": {"author": str(which.author_id)}})
    return found


async def list_entries(
    work: Work,
    actor: Actor,
    book_id: UUID | None,
    which: Filter,
    *only: ColumnElement[bool],
    first: int = 25,
    after: str | None = None,
    newest_first: bool = False,
) -> Page[Entry]:
    rows = select(Entry).where(*(await narrowed(work, actor, book_id, which)).conditions, *only)
    return await page_of(work, rows, IN_ORDER, first, after, descending=newest_first)


async def count_entries(
    work: Work, actor: Actor, book_id: UUID | None, which: Filter, *only: ColumnElement[bool]
) -> Count:
    inside = and_(Entry.first_day >= (which.since or date.min), Entry.last_day <= (which.until or date.max))
    counts = select(func.count(Entry.id), func.count(Entry.id).filter(~inside))
    conditions = (await narrowed(work, actor, book_id, which)).conditions
    return Count(*(await work.db.execute(counts.where(*conditions, *only))).one())


async def count_by_year(
    work: Work, actor: Actor, book_id: UUID | None, which: Filter, *only: ColumnElement[bool]
) -> dict[int, int]:
    year = cast(func.extract("year", Entry.first_day), Integer)
    conditions = (await narrowed(work, actor, book_id, which)).conditions
    rows = await work.db.execute(select(year, func.count()).where(*conditions, *only).group_by(year).order_by(year))
    return {row[0]: row[1] for row in rows}
