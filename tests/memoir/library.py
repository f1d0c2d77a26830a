"""Builds books through the product's own services. The `library` fixture gives one, with the pack switched on."""

from relevo.packs.memoir import books, consent, entries, members, periods, profiles, revisions, searching
from relevo.packs.memoir.content import Content, mentioning
from relevo.packs.memoir.dates import read_date
from relevo.packs.memoir.tables import Role
from relevo.packs.memoir.timeline import Filter
from relevo.packs.switching import switch_pack


def content(text, date="1996-07-14", *, people=(), **fields):
    when = read_date(date)
    return Content(first_day=when.day, precision=when.precision, text=text, people=mentioning(people), **fields)


class Library:
    """Search by words follows every change with no worker. Search by meaning needs one."""

    def __init__(self, runtime, people, admin):
        self.runtime, self._people, self.admin = runtime, people, admin

    @classmethod
    async def open(cls, runtime, people, admin):
        async with runtime.work() as work:
            await switch_pack(work, admin, "memoir", on=True)
        return cls(runtime, people, await people.find(admin.id))

    async def do(self, service, actor, *arguments, **named):
        """Calls any service in a transaction of its own."""
        async with self.runtime.work() as work:
            return await service(work, actor, *arguments, **named)

    async def person(self, **options):
        return await self._people.add(**options)

    async def book(self, owner, title="Mi vida", *, coauthors=(), readers=()):
        """Returns its id."""
        async with self.runtime.work() as work:
            book = await books.create_book(work, owner, title)
            for role, invited in ((Role.COAUTHOR, coauthors), (Role.READER, readers)):
                for person in invited:
                    await members.invite(work, owner, book.id, person.email, role)
                    await members.answer_invitation(work, person, book.id, accept=True)
        return book.id

    async def write(self, author, book_id, text, date="1996-07-14", **fields):
        """`people` are names. The other fields are title, place, period_id and intimacy."""
        return await self.do(entries.create_entry, author, book_id, content(text, date, **fields))

    async def edit(self, actor, entry, **fields):
        return await self.do(revisions.edit_entry, actor, entry.id, **fields)

    async def period(self, author, book_id, name, since=None, until=None):
        days = (since and read_date(since).first_day, until and read_date(until).last_day)
        return await self.do(periods.create_period, author, book_id, name, *days)

    async def born(self, actor, date):
        await self.do(profiles.update_profile, actor, birth=read_date(date), onboarded=True)

    async def agree(self, actor, url):
        await self.do(consent.grant_consent, actor, url)

    async def search(self, actor, query, book_id=None, **filters):
        """The texts of the entries found, best first, without the reranker."""
        found = await self.do(searching.search_memories, actor, book_id, query, Filter(**filters), 20, rerank=False)
        return [memory.entry.text for memory in found]
