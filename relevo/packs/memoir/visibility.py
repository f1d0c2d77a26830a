"""Who sees which entries, said once for Postgres and once for the index. An administrator gets nothing extra."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Select, and_, false, or_, select

from relevo.identity.actor import Actor
from relevo.packs.memoir.tables import Entry, Intimacy, Member, Period, Role
from relevo.runtime import Work

MEMOIR_USE = "memoir.use"
# The kinds of source that tools cite. Their ids are UUIDs as text.
ENTRY, BOOK = "memoir_entry", "memoir_book"

WRITERS = (Role.OWNER, Role.COAUTHOR)
_FOR_ALL_MEMBERS = (Intimacy.CIRCLE, Intimacy.PUBLIC)


def books_of(actor: Actor, roles: Collection[Role] = tuple(Role)) -> Select[UUID]:
    """The ids of the books that the actor has joined in one of these roles."""
    own = select(Member.book_id).where(Member.person_id == actor.id, Member.accepted, Member.role.in_(roles))
    return (own if actor.can(MEMOIR_USE) else own.where(false())).correlate(None)


def seen_by(actor: Actor) -> ColumnElement[bool]:
    """A condition on `Entry`. Every read of entries goes through it."""
    return and_(
        Entry.book_id.in_(books_of(actor)),
        or_(
            Entry.author_id == actor.id,
            Entry.intimacy.in_(_FOR_ALL_MEMBERS),
            and_(Entry.intimacy == Intimacy.INTIMATE, Entry.book_id.in_(books_of(actor, WRITERS))),
        ),
    )


def seen_in_index(actor: Actor, roles: Mapping[UUID, Role]) -> list[dict[str, Any]]:
    """`seen_by` for OpenSearch, given the actor's role in each book to search."""
    written = [str(book) for book, role in roles.items() if role in WRITERS]
    any_of = [
        {"term": {"author": str(actor.id)}},
        {"terms": {"intimacy": _FOR_ALL_MEMBERS}},
        {"bool": {"filter": [{"term": {"intimacy": Intimacy.INTIMATE}}, {"terms": {"book": written}}]}},
    ]
    return [{"terms": {"book": list(map(str, roles))}}, {"bool": {"should": any_of, "minimum_should_match": 1}}]


def tidied_by(actor: Actor) -> ColumnElement[bool]:
    """The entries whose people, place and period the actor may change: their own, and as owner all that they see."""
    return and_(seen_by(actor), or_(Entry.author_id == actor.id, Entry.book_id.in_(books_of(actor, [Role.OWNER]))))


def period_seen_by(actor: Actor) -> ColumnElement[bool]:
    attached = select(Entry.id).where(Entry.period_id == Period.id, seen_by(actor)).correlate(Period)
    return and_(Period.book_id.in_(books_of(actor)), or_(Period.author_id == actor.id, attached.exists()))


async def readable_entries(work: Work, actor: Actor, ids: Collection[str]) -> set[str]:
    return set(map(str, await work.db.scalars(select(Entry.id).where(Entry.id.in_(uuids(ids)), seen_by(actor)))))


async def readable_books(work: Work, actor: Actor, ids: Collection[str]) -> set[str]:
    return set(map(str, await work.db.scalars(books_of(actor).where(Member.book_id.in_(uuids(ids))))))


def uuids(ids: Collection[str]) -> list[UUID]:
    """Leaves out what is no id."""
    found = []
    for id_ in ids:
        with suppress(ValueError):
            found.append(UUID(id_))
    return found
