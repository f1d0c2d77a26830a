"""A memoir is exported by its author alone, and erasing one author costs the others nothing."""

from contextlib import suppress

from sqlalchemy import delete, select

from infra.errors import Conflict, Forbidden, NotFound
from relevo.identity.actor import Actor
from relevo.identity.tables import Person
from relevo.packs.memoir.analysis.markdown import as_markdown
from relevo.packs.memoir.analysis.reports import read_report
from relevo.packs.memoir.analysis.tables import Report, Status
from relevo.packs.memoir.corpus import MEMORIES
from relevo.packs.memoir.members import see_off
from relevo.packs.memoir.tables import Book, Entry, Member, Role
from relevo.privacy.holdings import Holdings, Owner, Row, Running
from relevo.runtime import Work
from relevo.search.corpora.storing import drop_items


async def _with_titles(work: Work, _actor: Actor, rows: list[Row]) -> None:
    for row in rows:
        row["book"] = (await work.db.get_one(Book, row["book_id"])).title


async def _as_read(work: Work, actor: Actor, rows: list[Row]) -> None:
    """A report may draw on other people's entries, so it has its text only while its person can open it."""
    for row in rows:
        del row["course"]
        with suppress(NotFound, Forbidden, Conflict):
            reading = await read_report(work, actor, row["id"])
            row["text"] = as_markdown(reading, actor.language, work.runtime.settings.public_url)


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
    private=tuple(f"memoir_{name}" for name in ("members", "periods", "entries", "profiles", "consents", "reports")),
    # A book is shared, so only its title goes, with the membership.
    unexported=("memoir_books", "memoir_provenances", "memoir_report_sources", "memoir_report_passes"),
    shown={"memoir_members": _with_titles, "memoir_reports": _as_read},
    running=(Running(Report.run_id, Report.status == Status.RUNNING),),
    erase=_erase,
)
