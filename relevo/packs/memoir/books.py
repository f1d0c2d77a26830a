"""Books. One that the actor has not joined is not found."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from uuid import UUID, uuid4

from sqlalchemy import func, select

from infra.errors import Conflict, Forbidden, NotFound
from infra.text import checked_name, folded
from relevo.identity.actor import Actor
from relevo.packs.memoir.tables import Book, Entry, Member, Role
from relevo.packs.memoir.visibility import MEMOIR_USE, seen_by
from relevo.runtime import Work

MAX_OWNED = 100


@dataclass(frozen=True)
class SeenBook:
    """The count and the dates are of the entries that the actor sees."""

    id: UUID
    title: str
    role: Role
    allows_analysis: bool
    entry_count: int
    first_day: date | None
    last_day: date | None


async def list_books(work: Work, actor: Actor, book_id: UUID | None = None) -> list[SeenBook]:
    roles = await roles_of(work, actor, book_id)
    rows = await work.db.execute(
        select(Book, func.count(Entry.id), func.min(Entry.first_day), func.max(Entry.last_day))
        .outerjoin(Entry, (Entry.book_id == Book.id) & seen_by(actor))
        .where(Book.id.in_(roles))
        .group_by(Book.id)
        .order_by(Book.created_at, Book.id)
    )
    return [
        SeenBook(b.id, b.title, roles[b.id], b.allows_analysis, count, first, last) for b, count, first, last in rows
    ]


async def get_book(work: Work, actor: Actor, book_id: UUID) -> SeenBook:
    for book in await list_books(work, actor, book_id):
        return book
    raise no_book()


async def roles_of(work: Work, actor: Actor, book_id: UUID | None = None) -> dict[UUID, Role]:
    """The actor's role in that book, or with None in each of theirs."""
    actor.require(MEMOIR_USE)
    own = select(Member.book_id, Member.role).where(Member.person_id == actor.id, Member.accepted)
    rows = (await work.db.execute(own.where(Member.book_id == book_id) if book_id else own)).all()
    if book_id and not rows:
        raise no_book()
    return {id_: Role(role) for id_, role in rows}


async def lock_book(work: Work, actor: Actor, book_id: UUID, roles: Collection[Role] = tuple(Role)) -> Book:
    """Every change to a book, its members, periods or entries starts here, so they happen one at a time."""
    await roles_of(work, actor, book_id)
    book = await work.db.get(Book, book_id, with_for_update={"key_share": True}, populate_existing=True)
    # Read again, since the change that held the lock may have been to the actor's role.
    role = (await roles_of(work, actor, book_id))[book_id]
    if book is None:
        raise no_book()
    if role in roles:
        return book
    if Role.COAUTHOR in roles:
        raise Forbidden(
            "You are a reader of this book. Ask its owner to make you a coauthor.",
            es="En este libro solo puedes leer. Pide a su propietario que te haga coautor.",
        )
    raise Forbidden("Only the book's owner can do that.", es="Solo el propietario del libro puede hacerlo.")


async def create_book(work: Work, actor: Actor, title: str) -> SeenBook:
    if list((await roles_of(work, actor)).values()).count(Role.OWNER) >= MAX_OWNED:
        raise Conflict(
            f"A person owns up to {MAX_OWNED} books. Delete one first.",
            es=f"Una persona tiene hasta {MAX_OWNED} libros propios. Borra alguno primero.",
        )
    return await get_book(work, actor, await insert_book(work, actor.organisation_id, actor.id, checked_name(title)))


async def insert_book(work: Work, organisation_id: int, owner_id: int, title: str) -> UUID:
    book = Book(id=uuid4(), organisation_id=organisation_id, title=title)
    work.db.add(book)
    await work.db.flush()
    work.db.add(
        Member(book_id=book.id, person_id=owner_id, organisation_id=organisation_id, role=Role.OWNER, accepted=True)
    )
    await work.db.flush()
    return book.id


async def update_book(
    work: Work, actor: Actor, book_id: UUID, *, title: str | None = None, allows_analysis: bool | None = None
) -> SeenBook:
    book = await lock_book(work, actor, book_id, [Role.OWNER])
    book.title = book.title if title is None else checked_name(title)
    book.allows_analysis = book.allows_analysis if allows_analysis is None else allows_analysis
    return await get_book(work, actor, book_id)


async def book_named(work: Work, actor: Actor, title: str) -> SeenBook | None:
    """By its title, whatever the case and accents, or by its id."""
    found = [book for book in await list_books(work, actor) if folded(title) in (folded(book.title), str(book.id))]
    if len(found) > 1:
        ids = ", ".join(f"{book.id} ({book.role})" for book in found)
        raise Conflict(
            f"Several of your books have that title. Give the id of one instead: {ids}.",
            es=f"Varios de tus libros tienen ese título. Indica el id de uno: {ids}.",
        )
    return found[0] if found else None


def no_book() -> NotFound:
    return NotFound("You have no such book.", es="No tienes ese libro.")
