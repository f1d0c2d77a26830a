"""People and places, gathered from the entries that the reader sees. `only` limits those entries further."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Text, column, func, select, true
from sqlalchemy.dialects.postgresql import JSONB

from infra.text import folded, words_of
from relevo.identity.actor import Actor
from relevo.packs.memoir.books import roles_of
from relevo.packs.memoir.content import line
from relevo.packs.memoir.tables import Entry
from relevo.packs.memoir.visibility import seen_by
from relevo.runtime import Work


@dataclass(frozen=True)
class Named:
    """A person or a place, under its commonest spelling. A place has no aliases."""

    name: str
    aliases: list[str]
    entry_count: int
    first_day: date
    last_day: date


_SPAN = (
    func.count().label("entries"),
    func.min(Entry.first_day).label("since"),
    func.max(Entry.last_day).label("until"),
)


async def list_people(work: Work, actor: Actor, book_id: UUID | None = None, *only: ColumnElement[bool]) -> list[Named]:
    """The most mentioned first. Over all of the actor's books, those of one name count as one."""
    mention = func.jsonb_to_recordset(Entry.people).table_valued(column("name", Text), column("aliases", JSONB))
    mentions = mention.render_derived(with_types=True)
    rows = await work.db.execute(
        select(mentions.c.name, mentions.c.aliases, *_SPAN)
        .select_from(Entry)
        .join(mentions, true())
        .where(Entry.book_id.in_(await roles_of(work, actor, book_id)), seen_by(actor), *only)
        .group_by(mentions.c.name, mentions.c.aliases)
    )
    return _gathered(rows.all())


async def list_places(work: Work, actor: Actor, book_id: UUID | None = None, *only: ColumnElement[bool]) -> list[Named]:
    rows = await work.db.execute(
        select(Entry.place.label("name"), func.jsonb_build_array().label("aliases"), *_SPAN)
        .where(Entry.book_id.in_(await roles_of(work, actor, book_id)), seen_by(actor), Entry.place != "", *only)
        .group_by(Entry.place)
    )
    return _gathered(rows.all())


def having(named: Sequence[Named], text: str) -> list[Named]:
    """Those in whose name or aliases each word of `text` begins a word."""
    wanted = words_of(line(text))
    held = ((one, f" {' '.join(words_of(' '.join([one.name, *one.aliases])))}") for one in named)
    return [one for one, words in held if all(f" {word}" in words for word in wanted)]


def called(people: Sequence[Named], name: str) -> list[Named]:
    """Those with this name or alias or, if there are none, with all of its words in one: Marta finds Marta Ruiz."""
    key, words = folded(name), set(words_of(name))
    exactly = [one for one in people if key in map(folded, (one.name, *one.aliases))]
    return exactly or [
        one for one in people if words and any(words <= set(words_of(held)) for held in (one.name, *one.aliases))
    ]


def _gathered(rows: Sequence[Any]) -> list[Named]:
    groups = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.name, row.aliases)):
        groups[folded(row.name)].append(row)
    found = []
    for group in groups.values():
        spellings: Counter[str] = Counter()
        for row in group:
            spellings[row.name] += row.entries
        aliases = {folded(alias): alias for row in group for alias in row.aliases}
        since, until = min(row.since for row in group), max(row.until for row in group)
        found.append(Named(spellings.most_common(1)[0][0], sorted(aliases.values()), spellings.total(), since, until))
    return sorted(found, key=lambda one: (-one.entry_count, folded(one.name)))
