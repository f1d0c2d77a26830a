"""Reading and writing single entries. A hidden entry and a missing one give the same error."""

import random
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import select

from infra.errors import Conflict, Forbidden, NotFound
from relevo.identity.actor import Actor
from relevo.packs.memoir.books import lock_book
from relevo.packs.memoir.content import Content
from relevo.packs.memoir.corpus import MEMORIES, index_entries
from relevo.packs.memoir.periods import get_period
from relevo.packs.memoir.tables import Entry
from relevo.packs.memoir.visibility import MEMOIR_USE, WRITERS, seen_by
from relevo.runtime import Work
from relevo.search.corpora.storing import drop_items


async def get_entry(work: Work, actor: Actor, entry_id: UUID) -> Entry:
    actor.require(MEMOIR_USE)
    seen = select(Entry).where(Entry.id == entry_id, seen_by(actor))
    if entry := await work.db.scalar(seen.execution_options(populate_existing=True)):
        return entry
    raise no_entry()


async def lock_entry(work: Work, actor: Actor, entry_id: UUID, version: int | None = None) -> Entry:
    """Locks its book. With `version`, refuses if the entry has changed since."""
    await lock_book(work, actor, (await get_entry(work, actor, entry_id)).book_id)
    entry = await get_entry(work, actor, entry_id)
    if version not in (None, entry.version):
        raise Conflict(
            "The entry has changed since you opened it. Copy what you wrote, and open it again.",
            es="La entrada ha cambiado desde que la abriste. Copia lo que has escrito y vuelve a abrirla.",
        )
    return entry


async def create_entry(work: Work, actor: Actor, book_id: UUID, content: Content) -> Entry:
    return (await add_entries(work, actor, book_id, [content.checked()]))[0]


async def add_entries(work: Work, actor: Actor, book_id: UUID, contents: Sequence[Content]) -> list[Entry]:
    """The contents have been checked. Those of one day keep their order."""
    await lock_book(work, actor, book_id, WRITERS)
    for period_id in {content.period_id for content in contents if content.period_id}:
        await get_period(work, actor, period_id, book_id)
    own: dict[str, Any] = {"organisation_id": actor.organisation_id, "book_id": book_id, "author_id": actor.id}
    entries = []
    for content, created in zip(contents, _moments(contents), strict=True):
        columns = content.columns()
        entries.append(
            Entry(id=uuid4(), version=1, created_at=created, first_fingerprint=columns["fingerprint"], **own, **columns)
        )
    work.db.add_all(entries)
    await work.db.flush()
    await index_entries(work, entries)
    return entries


def _moments(contents: Sequence[Content]) -> list[datetime]:
    """Rising within each day, by random steps. A page's cursor shows them, and even steps would count the hidden."""
    now, days = datetime.now(UTC), Counter(content.first_day for content in contents)
    steps = {day: iter(sorted(random.sample(range(max(5_000, count)), count))) for day, count in days.items()}
    return [now + timedelta(microseconds=next(steps[content.first_day])) for content in contents]


async def delete_entry(work: Work, actor: Actor, entry_id: UUID, version: int | None = None) -> None:
    entry = await lock_entry(work, actor, entry_id, version)
    if entry.author_id != actor.id:
        raise not_the_author()
    await work.db.delete(entry)
    await drop_items(work, MEMORIES, actor.organisation_id, [str(entry_id)])


def no_entry() -> NotFound:
    return NotFound("There is no such entry.", es="No existe esa entrada.")


def not_the_author() -> Forbidden:
    return Forbidden(
        "Only its author can change or delete an entry. The book's owner can also tidy its people, place and period.",
        es="Solo su autor puede cambiar o borrar una entrada. El propietario del libro también puede ordenar sus "
        "personas, su lugar y su periodo.",
    )
