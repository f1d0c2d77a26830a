"""Who is in a book. Whoever goes out of one takes their own entries along, into a book of their own."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import delete, func, select, update

from infra.errors import Conflict, NotFound
from relevo.identity.actor import Actor
from relevo.identity.names import clean_email
from relevo.identity.rights import announce_rights_change
from relevo.identity.tables import Person
from relevo.packs.memoir.books import insert_book, lock_book, no_book, roles_of
from relevo.packs.memoir.corpus import MEMORIES, index_entries
from relevo.packs.memoir.periods import hand_over
from relevo.packs.memoir.tables import Book, Entry, Member, Period, Role
from relevo.packs.memoir.visibility import MEMOIR_USE
from relevo.runtime import Work
from relevo.search.corpora.storing import drop_items

MAX_MEMBERS = 100
MAX_INVITATIONS_SHOWN = 100


@dataclass(frozen=True)
class SeenMember:
    id: int
    name: str
    email: str
    role: Role
    accepted: bool


@dataclass(frozen=True)
class Invitation:
    book_id: UUID
    title: str
    role: Role
    owner_name: str


async def list_members(work: Work, actor: Actor, book_id: UUID) -> list[SeenMember]:
    """With those who are only invited, since they are one click from reading."""
    await roles_of(work, actor, book_id)
    rows = await work.db.execute(
        select(Person.id, Person.name, Person.email, Member.role, Member.accepted)
        .join(Member, Member.person_id == Person.id)
        .where(Member.book_id == book_id)
        .order_by(Member.role != Role.OWNER, Member.role, Person.plain_name, Person.id)
    )
    return [SeenMember(id_, name, email, Role(role), accepted) for id_, name, email, role, accepted in rows]


async def invite(work: Work, actor: Actor, book_id: UUID, email: str, role: Role) -> None:
    await lock_book(work, actor, book_id, [Role.OWNER])
    colleagues = select(Person.id).where(
        Person.organisation_id == actor.organisation_id, Person.is_active, ~Person.is_service
    )
    person_id = await work.db.scalar(colleagues.where(Person.email == clean_email(email)))
    if person_id is None:
        raise NotFound(
            "Nobody in your organisation has that email. Ask an administrator to add them first.",
            es="Nadie de tu organización tiene ese correo. Pide a un administrador que lo dé de alta primero.",
        )
    if await work.db.get(Member, (book_id, person_id)):
        raise Conflict(
            "That person is already in the book or invited to it. Change their role instead.",
            es="Esa persona ya está en el libro o tiene una invitación. Cambia su papel.",
        )
    if role == Role.OWNER:
        raise _not_joined()
    if (await work.db.scalar(select(func.count()).where(Member.book_id == book_id)) or 0) >= MAX_MEMBERS:
        raise Conflict(
            f"A book has up to {MAX_MEMBERS} members. Remove one first.",
            es=f"Un libro tiene hasta {MAX_MEMBERS} miembros. Quita a alguno primero.",
        )
    work.db.add(
        Member(book_id=book_id, person_id=person_id, organisation_id=actor.organisation_id, role=role, accepted=False)
    )


async def list_invitations(work: Work, actor: Actor) -> list[Invitation]:
    actor.require(MEMOIR_USE)
    owner = select(Person.name).join(Member).where(Member.book_id == Book.id, Member.role == Role.OWNER)
    rows = await work.db.execute(
        select(Book.id, Book.title, Member.role, owner.correlate(Book).scalar_subquery())
        .join(Member)
        .where(Member.person_id == actor.id, ~Member.accepted)
        .order_by(Book.created_at, Book.id)
        .limit(MAX_INVITATIONS_SHOWN)
    )
    return [Invitation(id_, title, Role(role), name) for id_, title, role, name in rows]


async def answer_invitation(work: Work, actor: Actor, book_id: UUID, *, accept: bool) -> None:
    actor.require(MEMOIR_USE)
    answer = update(Member).values(accepted=True) if accept else delete(Member)
    own = answer.where(Member.book_id == book_id, Member.person_id == actor.id, ~Member.accepted)
    if not await work.db.scalar(own.returning(Member.book_id)):
        raise no_book()


async def set_role(work: Work, actor: Actor, book_id: UUID, person_id: int, role: Role) -> None:
    """Making someone the owner hands the book over, and leaves the actor a coauthor."""
    await lock_book(work, actor, book_id, [Role.OWNER])
    member = await _other_than_owner(work, book_id, person_id)
    if role == Role.OWNER:
        if not member.accepted:
            raise _not_joined()
        (await work.db.get_one(Member, (book_id, actor.id))).role = Role.COAUTHOR
    member.role = role
    await announce_rights_change(work, actor.organisation_id)


async def remove_member(work: Work, actor: Actor, book_id: UUID, person_id: int) -> None:
    """The owner removes anyone else, and anyone else removes themselves."""
    book = await lock_book(work, actor, book_id, tuple(Role) if person_id == actor.id else [Role.OWNER])
    await see_off(work, book, await _other_than_owner(work, book_id, person_id))


async def delete_book(work: Work, actor: Actor, book_id: UUID) -> None:
    """Deletes only the owner's entries: the others leave with theirs."""
    book = await lock_book(work, actor, book_id, [Role.OWNER])
    others = await work.db.scalars(select(Member).where(Member.book_id == book_id, Member.person_id != actor.id))
    for member in others.all():
        await see_off(work, book, member)
    deleted = await work.db.scalars(delete(Entry).where(Entry.book_id == book_id).returning(Entry.id))
    await drop_items(work, MEMORIES, actor.organisation_id, list(map(str, deleted)))
    await work.db.delete(book)


async def see_off(work: Work, book: Book, member: Member) -> None:
    in_book = (Entry.book_id == book.id, Entry.author_id == member.person_id)
    entries = (await work.db.scalars(select(Entry).where(*in_book))).all()
    periods = await work.db.scalars(
        select(Period).where(Period.book_id == book.id, Period.author_id == member.person_id)
    )
    own_periods = periods.all()
    if entries or own_periods:
        new_id = await insert_book(work, book.organisation_id, member.person_id, book.title)
        for entry in entries:
            entry.book_id, entry.version = new_id, entry.version + 1
        for period in own_periods:
            period.book_id = new_id
        apart = select(Entry).join(Period, Period.id == Entry.period_id).where(Period.book_id != Entry.book_id)
        stranded = (await work.db.scalars(apart.where(Entry.book_id.in_([book.id, new_id])))).all()
        await hand_over(work, stranded)
        await index_entries(work, list({*entries, *stranded}))
    await work.db.delete(member)
    await announce_rights_change(work, book.organisation_id)


async def _other_than_owner(work: Work, book_id: UUID, person_id: int) -> Member:
    member = await work.db.get(Member, (book_id, person_id), with_for_update=True, populate_existing=True)
    if member is None:
        raise NotFound("That person is not in the book.", es="Esa persona no está en el libro.")
    if member.role == Role.OWNER:
        raise Conflict(
            "A book needs its owner. Make another member the owner first, or delete the book.",
            es="Un libro necesita propietario. Haz propietario a otro miembro primero, o borra el libro.",
        )
    return member


def _not_joined() -> Conflict:
    return Conflict(
        "Only someone who has joined the book can become its owner. Invite them as a coauthor first.",
        es="Solo quien ya se ha unido al libro puede ser su propietario. Invítale primero como coautor.",
    )
