"""Adds a diary to a book, all of it or none."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from sqlalchemy import select

from infra.text import folded
from relevo.identity.actor import Actor
from relevo.packs.memoir.books import lock_book
from relevo.packs.memoir.entries import add_entries
from relevo.packs.memoir.importing.drafts import Diary, Draft
from relevo.packs.memoir.importing.reading import Note
from relevo.packs.memoir.periods import create_period, list_periods
from relevo.packs.memoir.tables import Entry
from relevo.packs.memoir.visibility import WRITERS, seen_by
from relevo.runtime import Work

_DIFFERS = Note(
    "Already in the book with another intimacy, place or people, which were kept",
    "Ya estaba en el libro con otra intimidad, lugar o personas, que se conservan",
)


@dataclass(frozen=True)
class Imported:
    book_id: UUID
    added: int
    # Already in the book, with the same date, title and text.
    repeated: int
    # The faulty entries that were skipped on request.
    skipped: list[str]
    # Whatever else was left out or decided.
    notes: list[str]


async def import_diary(work: Work, actor: Actor, book_id: UUID, diary: Diary) -> Imported:
    """The actor becomes the author of each entry. Entries that are hidden from them count as absent."""
    await lock_book(work, actor, book_id, WRITERS)
    new = await _not_yet_in(work, actor, book_id, diary)
    periods = {folded(period.name): period.id for period in await list_periods(work, actor, book_id)}
    for name in dict.fromkeys([*diary.periods, *(draft.period for draft in new if draft.period)]):
        if folded(name) not in periods:
            periods[folded(name)] = (await create_period(work, actor, book_id, name, *diary.periods.get(name, ()))).id
    contents = [draft.content.model_copy(update={"period_id": periods.get(folded(draft.period))}) for draft in new]
    await add_entries(work, actor, book_id, contents)
    return Imported(book_id, len(new), len(diary.drafts) - len(new), diary.reading.problems, diary.reading.notes())


async def _not_yet_in(work: Work, actor: Actor, book_id: UUID, diary: Diary) -> list[Draft]:
    """Each entry of the book stands for one in the file. The actor's own also do as they were before any edit."""
    labels = (Entry.intimacy, Entry.place_key, Entry.people_keys)
    rows = await work.db.execute(
        select(Entry.author_id, Entry.fingerprint, Entry.first_fingerprint, *labels)
        .where(Entry.book_id == book_id, seen_by(actor))
        .order_by(Entry.created_at.desc())
    )
    present: defaultdict[str, list[Any]] = defaultdict(list)
    for row in rows:
        for fingerprint in {row.fingerprint, row.first_fingerprint if row.author_id == actor.id else row.fingerprint}:
            present[fingerprint].append(row)
    new = []
    for draft in diary.drafts:
        if not (same := present.get(draft.content.fingerprint)):
            new.append(draft)
            continue
        row, columns = same.pop(), draft.content.columns()
        if any(getattr(row, label.key) != columns[label.key] for label in labels):
            diary.reading.note(_DIFFERS, draft.where)
    return new
