"""A book as JSON Lines that the import reads back: a line for the book and its periods, then one for each entry."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

import orjson
from sqlalchemy import select

from relevo.identity.actor import Actor
from relevo.identity.tables import Person
from relevo.packs.memoir.books import get_book
from relevo.packs.memoir.content import when_of
from relevo.packs.memoir.importing.json_entries import BOOK_LINE
from relevo.packs.memoir.periods import list_periods
from relevo.packs.memoir.tables import Entry, Period
from relevo.packs.memoir.timeline import IN_ORDER
from relevo.packs.memoir.visibility import seen_by
from relevo.runtime import Work


@dataclass(frozen=True)
class Export:
    title: str
    entries: int
    content: bytes


async def export_book(work: Work, actor: Actor, book_id: UUID) -> Export:
    """What the actor sees of it."""
    book = await get_book(work, actor, book_id)
    periods = [
        {"name": period.name, "first_day": period.first_day, "last_day": period.last_day}
        for period in await list_periods(work, actor, book_id)
    ]
    rows = await work.db.execute(
        select(Entry, Person.name, Period.name)
        .join(Person, Person.id == Entry.author_id)
        .outerjoin(Period, Period.id == Entry.period_id)
        .where(Entry.book_id == book_id, seen_by(actor))
        .order_by(*IN_ORDER)
    )
    lines = [{BOOK_LINE: book.title, "periods": periods}, *(_line(*row) for row in rows)]
    content = b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines)
    return Export(book.title, len(lines) - 1, content)


def _line(entry: Entry, author: str, period: str | None) -> dict[str, Any]:
    fields = {
        "date": str(when_of(entry)),
        "title": entry.title,
        "text": entry.text,
        "place": entry.place,
        "people": [mention if mention["aliases"] else mention["name"] for mention in entry.people],
        "period": period,
        "intimacy": entry.intimacy,
        "author": author,
    }
    return {name: value for name, value in fields.items() if value}
