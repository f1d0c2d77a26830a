"""The tools that change the people, places and periods of entries."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from uuid import UUID

from pydantic import Field
from sqlalchemy import ColumnElement, func, select

from infra.errors import Invalid
from infra.text import checked_name, folded
from relevo.actions.preview import Difference, Subject, Words
from relevo.identity.actor import Actor
from relevo.packs.memoir.assistant.narrowing import Filters, narrow
from relevo.packs.memoir.assistant.proposals import ENTRIES_SHOWN, Plan, heading, in_reach, revising_tool
from relevo.packs.memoir.assistant.reach import Reach
from relevo.packs.memoir.assistant.shapes import Arguments, Line
from relevo.packs.memoir.entries import not_the_author
from relevo.packs.memoir.periods import get_period
from relevo.packs.memoir.revisions import plan_edit, plan_relabel, plan_rename
from relevo.packs.memoir.tables import Entry, Period
from relevo.packs.memoir.timeline import narrowed
from relevo.packs.memoir.visibility import period_seen_by, tidied_by, uuids
from relevo.runtime import Work

PERIOD = "memoir_period"
MAX_MERGED = 10


async def readable_periods(work: Work, actor: Actor, ids: Collection[str]) -> set[str]:
    seen = select(Period.id).where(Period.id.in_(uuids(ids)), period_seen_by(actor))
    return set(map(str, await work.db.scalars(seen)))


async def _books_to_tidy(reach: Reach, *which: ColumnElement[bool]) -> tuple[list[UUID], list[Words]]:
    """In the order in which to lock them, and a note of the entries that the person sees and may not change."""
    mine = tidied_by(reach.actor)
    counts = select(Entry.book_id, func.count().filter(mine), func.count().filter(~mine))
    rows = (await reach.work.db.execute(counts.where(*await reach.conditions(), *which).group_by(Entry.book_id))).all()
    books, kept = sorted(book_id for book_id, changeable, _ in rows if changeable), sum(row[2] for row in rows)
    if kept and not books:
        raise not_the_author()
    note = Words(
        en=f"Entries by others that you may not change, and that stay as they are: {kept}.",
        es=f"Entradas de otros que no puedes cambiar, y que quedan como están: {kept}.",
    )
    return books, [note] if kept else []


async def _plan_names(reach: Reach, title: Words, names: Collection[str], new_name: str, keep_alias: bool) -> Plan:
    books, notes = await _books_to_tidy(reach, Entry.people_keys.overlap(list(map(folded, names))))
    work, actor = reach.work, reach.actor
    planned = [await plan_rename(work, actor, book, names, new_name, keep_alias=keep_alias) for book in books]
    if keep_alias:
        notes.append(Words(en="The old name stays as an alias.", es="El nombre anterior queda como alias."))
    notes.append(Words(en="The entries' text is not changed.", es="El texto de las entradas no cambia."))
    return Plan(title, await in_reach(reach, [one for revisions in planned for one in revisions]), notes=notes)


class Rename(Arguments):
    person: Line
    new_name: Line
    keep_alias: bool = Field(True, description="Keep the old name as an alias")


async def _settle_rename(reach: Reach, rename: Rename) -> Rename:
    person = await reach.person(rename.person)
    return Rename(person=person.name, new_name=checked_name(rename.new_name), keep_alias=rename.keep_alias)


async def _plan_rename(reach: Reach, rename: Rename) -> Plan:
    old, new = rename.person, rename.new_name
    title = Words(en=f"Rename {old} to {new}", es=f"Renombrar a {old} como {new}")
    plan = await _plan_names(reach, title, [old], new, rename.keep_alias)
    if folded(new) in {folded(one.name) for one in await reach.people()} - {folded(old)}:
        merging = Words(
            en=f"There is a {new} already, so they become one person.",
            es=f"Ya hay alguien llamado {new}, así que serán una sola persona.",
        )
        return replace(plan, notes=[merging, *plan.notes])
    return plan


class Merge(Arguments):
    persons: list[Line] = Field(min_length=1, max_length=MAX_MERGED, description="The names that become aliases")
    into: Line = Field(description="The name that stays")


async def _settle_merge(reach: Reach, merge: Merge) -> Merge:
    into = (await reach.person(merge.into)).name
    if not (persons := sorted({(await reach.person(name)).name for name in merge.persons} - {into})):
        raise Invalid("Those names are one person already.", es="Esos nombres ya son una sola persona.")
    return Merge(persons=persons, into=into)


async def _plan_merge(reach: Reach, merge: Merge) -> Plan:
    names = ", ".join(merge.persons)
    title = Words(en=f"Merge {names} into {merge.into}", es=f"Fusionar a {names} con {merge.into}")
    return await _plan_names(reach, title, merge.persons, merge.into, keep_alias=True)


class Attach(Arguments):
    entry_id: Line
    period: Line = Field(description="Its name. An empty text detaches the entry")


async def _settle_attach(reach: Reach, attach: Attach) -> Attach:
    entry = await reach.entry(attach.entry_id)
    period = await replace(reach, book_id=entry.book_id).period(attach.period) if attach.period else None
    return Attach(entry_id=str(entry.id), period=str(period.id) if period else "")


async def _plan_attach(reach: Reach, attach: Attach) -> Plan:
    work, actor, period_id = reach.work, reach.actor, UUID(attach.period) if attach.period else None
    changes = await in_reach(reach, await plan_edit(work, actor, UUID(attach.entry_id), period_id=period_id))
    entry = changes[0][0]
    before, after = [(await get_period(work, actor, id)).name if id else None for id in (entry.period_id, period_id)]
    title = Words(en=f"Change the period of {heading(entry)}", es=f"Cambiar el periodo de {heading(entry)}")
    return Plan(
        title,
        changes,
        [Difference(label=Words(en="Period", es="Periodo"), before=before, after=after)],
        subjects=[Subject(kind=PERIOD, id=attach.period)] if period_id else [],
    )


class Relocate(Filters):
    place: Line = Field("", description="The place that they have now")
    new_place: Line


async def _settle_relocate(reach: Reach, move: Relocate) -> Relocate:
    which = (await narrow(reach, move))[0].filter
    if not (which.since or which.until or which.person or folded(move.place) or which.period_id):
        raise Invalid(
            "Say which entries to move: by place, dates, person or period.",
            es="Indica qué entradas cambiar: por lugar, fechas, persona o periodo.",
        )
    exact = {"since": which.since, "until": which.until, "period": which.period_id}
    return Relocate(
        **{name: str(value or "") for name, value in exact.items()},
        person=(await reach.person(move.person)).name if move.person else "",
        place=move.place,
        new_place=checked_name(move.new_place),
    )


async def _plan_relocate(reach: Reach, move: Relocate) -> Plan:
    """The place must match whole, so that correcting a town does not wipe out "Bar Sol, Logroño"."""
    work, actor, place = reach.work, reach.actor, move.new_place
    which = replace((await narrow(reach, move))[0].filter, whole_place=True)
    books, notes = await _books_to_tidy(reach, *(await narrowed(work, actor, reach.book_id, which)).conditions)
    planned = [await plan_relabel(work, actor, book, which, place=place) for book in books]
    changes = await in_reach(reach, [one for revisions in planned for one in revisions])
    if len(changes) > ENTRIES_SHOWN and (lost := Counter(entry.place for entry, _ in changes if entry.place)):
        listed = "; ".join(f"{name} ({count})" for name, count in lost.most_common(ENTRIES_SHOWN))
        notes.append(Words(en=f"It replaces: {listed}.", es=f"Sustituye a: {listed}."))
    return Plan(Words(en=f"Set the place to {place}", es=f"Cambiar el lugar a {place}"), changes, notes=notes)


TOOLS = (
    revising_tool("rename_person", "Rename a person in every entry.", Rename, _settle_rename, _plan_rename),
    revising_tool("merge_persons", "Join names that are one person.", Merge, _settle_merge, _plan_merge),
    revising_tool("attach_entry_to_period", "Put an entry in a period.", Attach, _settle_attach, _plan_attach),
    revising_tool(
        "bulk_relocate",
        "Set the place of all entries that pass the filters.",
        Relocate,
        _settle_relocate,
        _plan_relocate,
    ),
)
