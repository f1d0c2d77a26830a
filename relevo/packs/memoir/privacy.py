"""A memoir is exported by its author alone, and erasing one author costs the others nothing."""

from sqlalchemy import delete, select

from relevo.identity.actor import Actor
from relevo.identity.tables import Person
from relevo.packs.memoir.corpus import MEMORIES
from relevo.packs.memoir.members import see_off
from relevo.packs.memoir.tables import Book, Entry, Member, Role
from relevo.privacy.holdings import Holdings, Owner, Row
from relevo.runtime import Work
from relevo.search.corpora.storing import drop_items


async def _with_titles(work: Work, _actor: Actor, rows: list[Row]) -> None:
    for row in rows:
        row["book"] = (await work.db.get_one(Book, row["book_id"])).title


async def _erase(work: Work, owner: Owner) -> None:
    """They first leave every book that goes on without them, so that what is deleted holds only what is theirs."""
    if owner.person_id is None:
        return
    joined = select(Book).join(Member).where(Member.person_id == owner.person_id)
    for book in (await work.db.scalars(joined.order_by(Book.id).with_for_update(of=Book, key_share=True))).all():
        member = await work.db.get_one(Member, (book.id, owner.person_id))
        in_book = select(Member).join(Person).where(Member.book_id == book.id, Member.person_id != owner.person_id)
        others = (await work.db.scalars(in_book.order_by(~Person.is_active, Person.id))).all()
        if member.role != Role.OWNER:
            await see_off(work, book, member)
        elif heir := next((other for other in others if other.accepted and other.role == Role.COAUTHOR), None):
            await see_off(work, book, member)
            heir.role = Role.OWNER
        else:
            for other in others:
                await see_off(work, book, other)
    entries = await work.db.scalars(delete(Entry).where(Entry.author_id == owner.person_id).returning(Entry.id))
    await drop_items(work, MEMORIES, owner.organisation_id, list(map(str, entries)))
    await work.db.execute(delete(Book).where(Book.id.in_(joined.with_only_columns(Book.id).correlate(None))))


HOLDINGS = Holdings(
    private=("memoir_members", "memoir_periods", "memoir_entries", "memoir_profiles", "memoir_consents"),
    # A book is shared, so only its title goes, with the membership.
    unexported=("memoir_books", "memoir_provenances"),
    shown={"memoir_members": _with_titles},
    erase=_erase,
)
