"""People, places and periods, as the entries that the caller sees have them."""

from datetime import date
from typing import Any
from uuid import UUID

import strawberry

from infra.text import checked_name
from relevo.identity.actor import Actor
from relevo.packs.memoir import gazetteer, names, periods, revisions
from relevo.packs.memoir.tables import Period
from relevo.packs.memoir.timeline import Filter
from relevo.packs.memoir.visibility import MEMOIR_USE
from relevo.paging import page_in
from relevo.runtime import Work
from schema.access import mutation, query
from schema.copying import copy
from schema.paging import Connection, connection


@strawberry.type(description="Has no id but its name.")
class MemoirPerson:
    name: str
    aliases: list[str]
    entry_count: int
    first_day: date
    last_day: date


@strawberry.type(description="Has no id but its name.")
class MemoirPlace:
    name: str
    entry_count: int
    first_day: date
    last_day: date


@strawberry.type
class MemoirPlaceSuggestion:
    label: str = strawberry.field(description="The name and the country.")
    name: str
    country: str
    latitude: float
    longitude: float


@strawberry.type(description="Holds the entries attached to it, and those attached to none that fall in its dates.")
class MemoirPeriod:
    id: UUID
    book_id: UUID
    name: str
    first_day: date | None
    last_day: date | None
    entry_count: int
    can_edit: bool


@query(MEMOIR_USE)
async def memoir_people(
    work: Work, actor: Actor, book_id: UUID | None = None, text: str = "", first: int = 25, after: str | None = None
) -> Connection[MemoirPerson]:
    """The most mentioned first. Each word of `text` must begin a word of the name or of an alias."""
    found = names.having(await names.list_people(work, actor, book_id), text)
    return connection(page_in(found, first, after), lambda one: copy(MemoirPerson, one))


@query(MEMOIR_USE)
async def memoir_places(
    work: Work, actor: Actor, book_id: UUID | None = None, text: str = "", first: int = 25, after: str | None = None
) -> Connection[MemoirPlace]:
    """The most mentioned first. Each word of `text` must begin a word of the name."""
    found = names.having(await names.list_places(work, actor, book_id), text)
    return connection(page_in(found, first, after), lambda one: copy(MemoirPlace, one))


@query(MEMOIR_USE)
async def memoir_place_suggestions(work: Work, actor: Actor, text: str) -> list[MemoirPlaceSuggestion]:
    """Up to 8 towns from the gazetteer, for two letters or more."""
    return [copy(MemoirPlaceSuggestion, one) for one in await gazetteer.complete_place(work, actor, text)]


@query(MEMOIR_USE)
async def memoir_periods(work: Work, actor: Actor, book_id: UUID | None = None) -> list[MemoirPeriod]:
    """By date: the caller's own, and those that an entry which they see is attached to."""
    return [copy(MemoirPeriod, one) for one in await periods.list_periods(work, actor, book_id)]


@mutation(MEMOIR_USE)
async def rename_memoir_person(
    work: Work, actor: Actor, book_id: UUID, name: str, new_name: str, keep_alias: bool = True
) -> int:
    """Refuses a name that someone else has. Returns how many entries changed: those with `canTidy`."""
    return await _revised(
        work, actor, await revisions.plan_new_name(work, actor, book_id, name, new_name, keep_alias=keep_alias)
    )


@mutation(MEMOIR_USE)
async def set_memoir_aliases(work: Work, actor: Actor, book_id: UUID, name: str, aliases: list[str]) -> int:
    """Returns how many entries changed. Whoever sees one of them sees the new aliases."""
    return await _revised(work, actor, await revisions.plan_aliases(work, actor, book_id, name, aliases))


@mutation(MEMOIR_USE)
async def rename_memoir_place(work: Work, actor: Actor, book_id: UUID, name: str, new_name: str) -> int:
    """Returns how many entries changed: those with `canTidy`."""
    there = Filter(place=checked_name(name), whole_place=True)
    return await _revised(
        work, actor, await revisions.plan_relabel(work, actor, book_id, there, place=checked_name(new_name))
    )


@mutation(MEMOIR_USE)
async def create_memoir_period(
    work: Work, actor: Actor, book_id: UUID, name: str, first_day: date | None = None, last_day: date | None = None
) -> MemoirPeriod:
    return await _period(work, actor, await periods.create_period(work, actor, book_id, name, first_day, last_day))


@mutation(MEMOIR_USE)
async def update_memoir_period(
    work: Work, actor: Actor, id: UUID, name: str, first_day: date | None = None, last_day: date | None = None
) -> MemoirPeriod:
    """A date that is left out becomes open."""
    return await _period(work, actor, await periods.update_period(work, actor, id, name, first_day, last_day))


@mutation(MEMOIR_USE)
async def delete_memoir_period(work: Work, actor: Actor, id: UUID) -> bool:
    """Its entries stay."""
    await periods.delete_period(work, actor, id)
    return True


async def _revised(work: Work, actor: Actor, planned: list[revisions.Revision]) -> int:
    await revisions.revise(work, actor, planned)
    return len(planned)


async def _period(work: Work, actor: Actor, period: Period) -> MemoirPeriod:
    listed = await periods.list_periods(work, actor, period.book_id)
    return copy(MemoirPeriod, next(one for one in listed if one.id == period.id))


FIELDS: dict[str, list[Any]] = {
    "Query": [memoir_people, memoir_places, memoir_place_suggestions, memoir_periods],
    "Mutation": [
        rename_memoir_person,
        set_memoir_aliases,
        rename_memoir_place,
        create_memoir_period,
        update_memoir_period,
        delete_memoir_period,
    ],
}
