"""Entries: the timeline, the search and the editor. Without `bookId`, a field covers all of the caller's books."""

from datetime import date
from typing import Any, Self
from uuid import UUID

import strawberry

from relevo.identity.actor import Actor
from relevo.identity.people import people_by_id
from relevo.packs.memoir import books, entries, periods, revisions, searching, timeline
from relevo.packs.memoir.content import Content, mentioning, when_of
from relevo.packs.memoir.snippets import snippet
from relevo.packs.memoir.tables import Entry, Intimacy, Role
from relevo.packs.memoir.visibility import MEMOIR_USE
from relevo.runtime import Work
from schema.access import Info, load, mutation, query
from schema.copying import copy
from schema.ids import id_of, optional_number
from schema.packs.memoir.dates import MemoirDate, MemoirDateInput
from schema.paging import Connection, connection

strawberry.enum(Intimacy, name="MemoirIntimacy")


@strawberry.type
class MemoirEntry:
    id: UUID
    book_id: UUID
    author_id: strawberry.ID
    date: MemoirDate
    title: str
    text: str = strawberry.field(description="Markdown.")
    place: str
    people: list[str]
    period_id: UUID | None
    intimacy: Intimacy
    version: int
    can_edit: bool = strawberry.field(description="The caller wrote it.")
    can_tidy: bool = strawberry.field(description="The caller may change its people, place and period.")

    @strawberry.field
    def excerpt(self) -> str:
        return snippet(self.text)

    @strawberry.field
    async def author_name(self, info: Info) -> str:
        author = await load(info, people_by_id, int(self.author_id))
        return author.name if author else ""

    @strawberry.field
    async def period_name(self, info: Info) -> str | None:
        return await load(info, periods.period_names, self.period_id) if self.period_id else None

    @classmethod
    def of(cls, entry: Entry, actor: Actor, roles: dict[UUID, Role]) -> Self:
        return copy(
            cls,
            entry,
            author_id=id_of(entry.author_id),
            date=MemoirDate.of(when_of(entry)),
            people=[mention["name"] for mention in entry.people],
            intimacy=Intimacy(entry.intimacy),
            can_edit=entry.author_id == actor.id,
            can_tidy=entry.author_id == actor.id or roles.get(entry.book_id) == Role.OWNER,
        )


@strawberry.type
class MemoirHit:
    entry: MemoirEntry
    snippet: str


@strawberry.type
class MemoirYear:
    year: int
    entry_count: int


@strawberry.input(description="An entry dated only to the month or the year passes if any of its days does.")
class MemoirFilter:
    since: date | None = None
    until: date | None = None
    person: str | None = strawberry.field(default=None, description="A name or an alias.")
    place: str | None = strawberry.field(default=None, description="Words that the place must have.")
    whole_place: bool = strawberry.field(default=False, description="The place must have no other words.")
    period_id: UUID | None = None
    intimacy: Intimacy | None = None
    author_id: strawberry.ID | None = None


@strawberry.input
class MemoirEntryInput:
    date: MemoirDateInput
    text: str
    title: str = ""
    place: str = ""
    people: list[str] = strawberry.field(default_factory=list)
    period_id: UUID | None = None
    intimacy: Intimacy = Intimacy.PRIVATE


@strawberry.input(description="What is left out stays as it is. A null `periodId` detaches the entry.")
class MemoirEntryChanges:
    date: MemoirDateInput | None = None
    text: str | None = None
    title: str | None = None
    place: str | None = None
    people: list[str] | None = None
    period_id: UUID | None = strawberry.UNSET
    intimacy: Intimacy | None = None


@query(MEMOIR_USE)
async def memoir_entries(
    work: Work,
    actor: Actor,
    book_id: UUID | None = None,
    filter: MemoirFilter | None = None,
    newest_first: bool = False,
    first: int = 25,
    after: str | None = None,
) -> Connection[MemoirEntry]:
    """By date, in one book or in all of the caller's."""
    which, roles = filter_of(filter), await books.roles_of(work, actor, book_id)
    page = await timeline.list_entries(work, actor, book_id, which, first=first, after=after, newest_first=newest_first)
    return connection(page, lambda entry: MemoirEntry.of(entry, actor, roles))


@query(MEMOIR_USE)
async def memoir_entry(work: Work, actor: Actor, id: UUID) -> MemoirEntry:
    return await _shown(work, actor, await entries.get_entry(work, actor, id))


@query(MEMOIR_USE)
async def memoir_years(
    work: Work, actor: Actor, book_id: UUID | None = None, filter: MemoirFilter | None = None
) -> list[MemoirYear]:
    """Those that have entries, in order."""
    counts = await timeline.count_by_year(work, actor, book_id, filter_of(filter))
    return [MemoirYear(year=year, entry_count=count) for year, count in counts.items()]


@query(MEMOIR_USE)
async def memoir_search(
    work: Work,
    actor: Actor,
    query: str,
    book_id: UUID | None = None,
    filter: MemoirFilter | None = None,
    limit: int = searching.RESULTS,
) -> list[MemoirHit]:
    """By words and meaning, best first. At most 20."""
    found = await searching.search_memories(work, actor, book_id, query, filter_of(filter), limit)
    roles = await books.roles_of(work, actor, book_id)
    return [MemoirHit(entry=MemoirEntry.of(one.entry, actor, roles), snippet=one.snippet) for one in found]


@mutation(MEMOIR_USE)
async def create_memoir_entry(work: Work, actor: Actor, book_id: UUID, entry: MemoirEntryInput) -> MemoirEntry:
    content = Content(**_fields(entry), people=mentioning(entry.people))
    return await _shown(work, actor, await entries.create_entry(work, actor, book_id, content))


@mutation(MEMOIR_USE)
async def update_memoir_entry(
    work: Work, actor: Actor, id: UUID, version: int, changes: MemoirEntryChanges
) -> MemoirEntry:
    """Fails with `conflict` unless `version` is still the entry's."""
    fields = _fields(changes)
    if changes.people is not None:
        fields["people"] = mentioning(changes.people, Content.of(await entries.get_entry(work, actor, id)).people)
    return await _shown(work, actor, await revisions.edit_entry(work, actor, id, version, **fields))


@mutation(MEMOIR_USE)
async def delete_memoir_entry(work: Work, actor: Actor, id: UUID, version: int | None = None) -> bool:
    """For its author. It can't be undone."""
    await entries.delete_entry(work, actor, id, version)
    return True


def filter_of(given: MemoirFilter | None) -> timeline.Filter:
    return copy(timeline.Filter, given, author_id=optional_number(given.author_id)) if given else timeline.Filter()


def _fields(given: MemoirEntryInput | MemoirEntryChanges) -> dict[str, Any]:
    fields = {
        name: value for name in ("text", "title", "place", "intimacy") if (value := getattr(given, name)) is not None
    }
    if given.date:
        fields |= {"first_day": given.date.day, "precision": given.date.precision}
    if given.period_id is not strawberry.UNSET:
        fields["period_id"] = given.period_id
    return fields


async def _shown(work: Work, actor: Actor, entry: Entry) -> MemoirEntry:
    return MemoirEntry.of(entry, actor, await books.roles_of(work, actor, entry.book_id))


FIELDS: dict[str, list[Any]] = {
    "Query": [memoir_entries, memoir_entry, memoir_years, memoir_search],
    "Mutation": [create_memoir_entry, update_memoir_entry, delete_memoir_entry],
}
