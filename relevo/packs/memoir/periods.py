"""Stretches of a life. An entry is in the one that it is attached to or, if in none, in those that span its date."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ColumnElement, and_, func, or_, select

from infra.errors import Conflict, Forbidden, Invalid, NotFound
from infra.text import checked_name, folded
from relevo.identity.actor import Actor
from relevo.packs.memoir.books import lock_book, roles_of
from relevo.packs.memoir.corpus import index_entries
from relevo.packs.memoir.tables import Entry, Period, Role
from relevo.packs.memoir.visibility import MEMOIR_USE, WRITERS, period_seen_by, seen_by, tidied_by
from relevo.runtime import Work

# Of one author in one book, so that the limit says nothing of another's.
MAX_PERIODS = 200


@dataclass(frozen=True)
class SeenPeriod:
    id: UUID
    book_id: UUID
    name: str
    first_day: date | None
    last_day: date | None
    entry_count: int
    can_edit: bool


def in_period() -> ColumnElement[bool]:
    """A condition on an `Entry` and a `Period`."""
    spans = and_(
        or_(Period.first_day.is_not(None), Period.last_day.is_not(None)),
        Entry.last_day >= func.coalesce(Period.first_day, date.min),
        Entry.first_day <= func.coalesce(Period.last_day, date.max),
    )
    return and_(Entry.book_id == Period.book_id, or_(Entry.period_id == Period.id, Entry.period_id.is_(None) & spans))


def in_period_in_index(period: Period) -> dict[str, Any]:
    """`in_period` for OpenSearch."""
    attached = {"term": {"period": str(period.id)}}
    if not (period.first_day or period.last_day):
        return attached
    within = [{"term": {"book": str(period.book_id)}}, *overlapping_in_index(period.first_day, period.last_day)]
    spans = {"bool": {"filter": within, "must_not": {"exists": {"field": "period"}}}}
    return {"bool": {"should": [attached, spans], "minimum_should_match": 1}}


def overlapping_in_index(since: date | None, until: date | None) -> list[dict[str, Any]]:
    return [
        {"range": {"last_day": {"gte": (since or date.min).toordinal()}}},
        {"range": {"first_day": {"lte": (until or date.max).toordinal()}}},
    ]


async def list_periods(
    work: Work, actor: Actor, book_id: UUID | None = None, *only: ColumnElement[bool]
) -> list[SeenPeriod]:
    """In order of date. `only` further limits the entries that count, and so which of others' periods show."""
    roles = await roles_of(work, actor, book_id)
    shown = or_(Period.author_id == actor.id, func.bool_or(Entry.period_id == Period.id))
    rows = await work.db.execute(
        select(Period, func.count(Entry.id))
        .outerjoin(Entry, and_(in_period(), seen_by(actor), *only))
        .where(Period.book_id.in_(roles))
        .group_by(Period.id)
        .having(shown)
        .order_by(Period.first_day, Period.name, Period.id)
    )
    return [
        SeenPeriod(p.id, p.book_id, p.name, p.first_day, p.last_day, count, _may_edit(actor, p, roles[p.book_id]))
        for p, count in rows
    ]


async def get_period(work: Work, actor: Actor, period_id: UUID, book_id: UUID | None = None) -> Period:
    actor.require(MEMOIR_USE)
    seen = select(Period).where(Period.id == period_id, period_seen_by(actor))
    period = await work.db.scalar(seen.execution_options(populate_existing=True))
    if period is None or book_id not in (None, period.book_id):
        raise NotFound("The book has no such period.", es="El libro no tiene ese periodo.")
    return period


async def period_names(work: Work, ids: list[UUID]) -> dict[UUID, str]:
    """Checks no permission: the ids come from entries that the caller sees."""
    return {row.id: row.name for row in await work.db.execute(select(Period.id, Period.name).where(Period.id.in_(ids)))}


async def create_period(
    work: Work, actor: Actor, book_id: UUID, name: str, first_day: date | None = None, last_day: date | None = None
) -> Period:
    await lock_book(work, actor, book_id, WRITERS)
    own = select(func.count()).where(Period.book_id == book_id, Period.author_id == actor.id)
    if (await work.db.scalar(own) or 0) >= MAX_PERIODS:
        raise Conflict(
            f"An author makes up to {MAX_PERIODS} periods in a book. Delete one first.",
            es=f"Un autor crea hasta {MAX_PERIODS} periodos en un libro. Borra alguno primero.",
        )
    period = Period(id=uuid4(), organisation_id=actor.organisation_id, book_id=book_id, author_id=actor.id)
    await _describe(work, actor, period, name, first_day, last_day)
    work.db.add(period)
    await work.db.flush()
    return period


async def update_period(
    work: Work, actor: Actor, period_id: UUID, name: str, first_day: date | None, last_day: date | None
) -> Period:
    period = await _lock_period(work, actor, period_id)
    await _describe(work, actor, period, name, first_day, last_day)
    return period


async def delete_period(work: Work, actor: Actor, period_id: UUID) -> None:
    """Its entries stay. An author whose entries the actor may not tidy keeps a copy of the period."""
    period = await _lock_period(work, actor, period_id)
    attached = (await work.db.execute(select(Entry, tidied_by(actor)).where(Entry.period_id == period_id))).all()
    await hand_over(work, [entry for entry, tidied in attached if not tidied])
    for entry in [entry for entry, tidied in attached if tidied]:
        entry.period_id, entry.version = None, entry.version + 1
    await work.db.flush()
    await work.db.delete(period)
    await index_entries(work, [entry for entry, _ in attached])


async def hand_over(work: Work, entries: Sequence[Entry]) -> None:
    """Attaches each to its own author's copy of a period that it is about to lose. The caller indexes them."""
    copies: dict[tuple[UUID | None, int], Period] = {}
    for entry in entries:
        key = (entry.period_id, entry.author_id)
        if key not in copies:
            lost = await work.db.get_one(Period, entry.period_id)
            same = {name: getattr(lost, name) for name in ("organisation_id", "name", "first_day", "last_day")}
            copies[key] = Period(id=uuid4(), book_id=entry.book_id, author_id=entry.author_id, **same)
            work.db.add(copies[key])
            await work.db.flush()
        entry.period_id, entry.version = copies[key].id, entry.version + 1
    await work.db.flush()


def _may_edit(actor: Actor, period: Period, role: Role) -> bool:
    return period.author_id == actor.id or role == Role.OWNER


async def _lock_period(work: Work, actor: Actor, period_id: UUID) -> Period:
    book = await lock_book(work, actor, (await get_period(work, actor, period_id)).book_id)
    period = await get_period(work, actor, period_id, book.id)
    if not _may_edit(actor, period, (await roles_of(work, actor, book.id))[book.id]):
        raise Forbidden(
            "Only whoever made a period, or the book's owner, can change it.",
            es="Solo quien creó un periodo, o el propietario del libro, puede cambiarlo.",
        )
    return period


async def _describe(
    work: Work, actor: Actor, period: Period, name: str, first_day: date | None, last_day: date | None
) -> None:
    name = checked_name(name)
    if first_day and last_day and last_day < first_day:
        raise Invalid("A period can't end before it begins.", es="Un periodo no puede acabar antes de empezar.")
    seen = select(Period.name).where(Period.book_id == period.book_id, Period.id != period.id, period_seen_by(actor))
    if name != period.name and folded(name) in map(folded, await work.db.scalars(seen)):
        raise Conflict(
            "The book already has a period of that name. Use it, or choose another name.",
            es="El libro ya tiene un periodo con ese nombre. Úsalo, o elige otro nombre.",
        )
    period.name, period.first_day, period.last_day = name, first_day, last_day
