"""How much of a book can be found yet, as after an import."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import distinct, func, select

from relevo.documents.following import follow
from relevo.identity.actor import Actor
from relevo.packs.memoir.books import get_book
from relevo.packs.memoir.corpus import ENTRY_OF_PASSAGE, MEMORIES
from relevo.packs.memoir.tables import Entry
from relevo.packs.memoir.visibility import seen_by
from relevo.runtime import Runtime, Work
from relevo.search.corpora.tables import CorpusPassage


@dataclass(frozen=True)
class Progress:
    """Of the entries that the actor sees."""

    entries: int
    # By their words.
    searchable: int
    # With nothing left to do: they have their vectors, or may not be sent to get them.
    finished: int

    @property
    def done(self) -> bool:
        return self.finished == self.entries


async def book_progress(work: Work, actor: Actor, book_id: UUID) -> Progress:
    total = (await get_book(work, actor, book_id)).entry_count
    counted = func.count(distinct(Entry.id))
    unwritten = CorpusPassage.indexed_in.is_(None) & ~CorpusPassage.urgent
    pending = (
        select(counted.filter(unwritten), counted)
        .join_from(CorpusPassage, Entry, Entry.id == ENTRY_OF_PASSAGE)
        .where(CorpusPassage.batch.is_not(None), Entry.book_id == book_id, seen_by(actor))
    )
    unsearchable, unfinished = (await work.db.execute(pending)).one()
    return Progress(total, max(0, total - unsearchable), max(0, total - unfinished))


def follow_progress(runtime: Runtime, actor: Actor, book_id: UUID) -> AsyncGenerator[list[Progress], None]:
    """Yields one at a time, until it is done."""

    async def read(work: Work, current: Actor) -> list[Progress]:
        return [await book_progress(work, current, book_id)]

    return follow(runtime, actor, MEMORIES.topic, read, lambda one: not one.done)
