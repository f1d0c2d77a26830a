"""Books and who is in them."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import date
from typing import Any, Self
from uuid import UUID

import strawberry

from relevo.identity.actor import Actor
from relevo.packs.memoir import books, members, progress
from relevo.packs.memoir.tables import Role
from relevo.packs.memoir.visibility import MEMOIR_USE
from relevo.runtime import Runtime, Work
from schema.access import mutation, query, subscription
from schema.copying import copy
from schema.ids import id_of, number_of

strawberry.enum(Role, name="MemoirRole")


@strawberry.type(description="The count and the dates are of the entries that the caller sees.")
class MemoirBook:
    id: UUID
    title: str
    role: Role = strawberry.field(description="The caller's.")
    allows_analysis: bool
    entry_count: int
    first_day: date | None
    last_day: date | None
    export_path: str = strawberry.field(description="GET it, signed in, for the book as JSON Lines.")

    @classmethod
    def of(cls, book: books.SeenBook) -> Self:
        return copy(cls, book, export_path=f"/memoir/books/{book.id}/export")


@strawberry.type
class MemoirMember:
    id: strawberry.ID
    name: str
    email: str
    role: Role
    accepted: bool = strawberry.field(description="False while they are only invited.")


@strawberry.type
class MemoirInvitation:
    book_id: UUID
    title: str
    role: Role
    owner_name: str


@strawberry.type(description="Of the entries that the caller sees.")
class MemoirProgress:
    entries: int
    searchable: int = strawberry.field(description="By their words.")
    finished: int = strawberry.field(description="By their meaning too, where that is allowed.")
    done: bool


@query(MEMOIR_USE)
async def memoir_books(work: Work, actor: Actor) -> list[MemoirBook]:
    """Those that the caller has joined, oldest first."""
    return list(map(MemoirBook.of, await books.list_books(work, actor)))


@query(MEMOIR_USE)
async def memoir_book(work: Work, actor: Actor, id: UUID) -> MemoirBook:
    return MemoirBook.of(await books.get_book(work, actor, id))


@query(MEMOIR_USE)
async def memoir_members(work: Work, actor: Actor, book_id: UUID) -> list[MemoirMember]:
    return await _members(work, actor, book_id)


@query(MEMOIR_USE)
async def memoir_invitations(work: Work, actor: Actor) -> list[MemoirInvitation]:
    """Those that wait for the caller's answer."""
    return [copy(MemoirInvitation, one) for one in await members.list_invitations(work, actor)]


@query(MEMOIR_USE)
async def memoir_progress(work: Work, actor: Actor, book_id: UUID) -> MemoirProgress:
    return copy(MemoirProgress, await progress.book_progress(work, actor, book_id))


@subscription(MEMOIR_USE)
async def memoir_import_progress(runtime: Runtime, actor: Actor, book_id: UUID) -> AsyncGenerator[MemoirProgress, None]:
    """Ends when it is done. To import, POST /memoir/import a form with `file`, `book_id` and optionally `dates`."""
    async with aclosing(progress.follow_progress(runtime, actor, book_id)) as updates:
        async for (update,) in updates:
            yield copy(MemoirProgress, update)


@mutation(MEMOIR_USE)
async def create_memoir_book(work: Work, actor: Actor, title: str) -> MemoirBook:
    return MemoirBook.of(await books.create_book(work, actor, title))


@mutation(MEMOIR_USE)
async def update_memoir_book(
    work: Work, actor: Actor, id: UUID, title: str | None = None, allows_analysis: bool | None = None
) -> MemoirBook:
    """For its owner."""
    return MemoirBook.of(await books.update_book(work, actor, id, title=title, allows_analysis=allows_analysis))


@mutation(MEMOIR_USE)
async def delete_memoir_book(work: Work, actor: Actor, id: UUID) -> bool:
    """For its owner, whose entries are deleted for good. Each other author keeps theirs, in a book of their own."""
    await members.delete_book(work, actor, id)
    return True


@mutation(MEMOIR_USE)
async def invite_memoir_member(work: Work, actor: Actor, book_id: UUID, email: str, role: Role) -> list[MemoirMember]:
    """The owner invites someone of the organisation, as a coauthor or a reader."""
    await members.invite(work, actor, book_id, email, role)
    return await _members(work, actor, book_id)


@mutation(MEMOIR_USE)
async def answer_memoir_invitation(work: Work, actor: Actor, book_id: UUID, accept: bool) -> bool:
    await members.answer_invitation(work, actor, book_id, accept=accept)
    return True


@mutation(MEMOIR_USE)
async def set_memoir_role(
    work: Work, actor: Actor, book_id: UUID, member_id: strawberry.ID, role: Role
) -> list[MemoirMember]:
    """For the owner. Making another the owner leaves the caller a coauthor."""
    await members.set_role(work, actor, book_id, number_of(member_id), role)
    return await _members(work, actor, book_id)


@mutation(MEMOIR_USE)
async def remove_memoir_member(work: Work, actor: Actor, book_id: UUID, member_id: strawberry.ID) -> bool:
    """The owner removes a member or an invitation, or a member leaves. Their entries move to a book of their own."""
    await members.remove_member(work, actor, book_id, number_of(member_id))
    return True


async def _members(work: Work, actor: Actor, book_id: UUID) -> list[MemoirMember]:
    return [copy(MemoirMember, one, id=id_of(one.id)) for one in await members.list_members(work, actor, book_id)]


FIELDS: dict[str, list[Any]] = {
    "Query": [memoir_books, memoir_book, memoir_members, memoir_invitations, memoir_progress],
    "Mutation": [
        create_memoir_book,
        update_memoir_book,
        delete_memoir_book,
        invite_memoir_member,
        answer_memoir_invitation,
        set_memoir_role,
        remove_memoir_member,
    ],
    "Subscription": [memoir_import_progress],
}
