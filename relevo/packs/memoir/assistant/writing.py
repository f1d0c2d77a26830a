"""The tools that edit an entry, and that add an entry or a period."""

from dataclasses import replace
from datetime import date
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema
from sqlalchemy import select

from infra.errors import Conflict, Invalid, NotFound
from infra.text import checked_name
from relevo.actions.preview import Difference, Preview, Subject, Words
from relevo.packs.memoir import entries, periods
from relevo.packs.memoir.assistant.narrowing import Filters, narrow
from relevo.packs.memoir.assistant.proposals import (
    LABELS,
    Plan,
    difference,
    heading,
    in_reach,
    memoir_change,
    revising_tool,
)
from relevo.packs.memoir.assistant.reach import Reach, several
from relevo.packs.memoir.assistant.shapes import Absent, Arguments, Line
from relevo.packs.memoir.assistant.times import Stretch, find_time, read_time
from relevo.packs.memoir.books import book_named, list_books, lock_book, no_book
from relevo.packs.memoir.content import Content, mentioning
from relevo.packs.memoir.dates import Precision, When, read_date
from relevo.packs.memoir.revisions import plan_edit
from relevo.packs.memoir.tables import Entry
from relevo.packs.memoir.timeline import list_entries
from relevo.packs.memoir.visibility import BOOK, WRITERS, seen_by

Level = Literal["private", "intimate", "circle", "public"]
_LEVELS = "private: the author; intimate: also coauthors; circle, public: also readers"
_BOOK = "Its title, if the scope has several"


def _holding(stretch: Stretch) -> str:
    """The day, month or year that holds it."""
    for precision in Precision:
        if (when := When(stretch.since, precision)).last_day >= stretch.until:
            return str(when)
    raise Invalid(
        "An entry has a day, a month or a year, and that time is not within one year. Say which year.",
        es="Una entrada tiene un día, un mes o un año, y esa época no cabe en un solo año. Indica cuál.",
    )


async def _exact_book(reach: Reach, title: str) -> str:
    if title:
        if book := await book_named(reach.work, reach.actor, title):
            return str(book.id)
        raise no_book()
    books = await list_books(reach.work, reach.actor, reach.book_id)
    books = [book for book in books if book.role in WRITERS] or books
    if len(books) > 1:
        raise several(reach.say("The book", "El libro"), [book.title for book in books])
    if not books:
        raise NotFound("You have no book yet. Create one first.", es="Aún no tienes ningún libro. Crea uno primero.")
    return str(books[0].id)


class Edit(Arguments):
    entry_id: Line = Field("", description="Without it, their one entry that has `find`")
    find: str = Field("", description="Exact words that occur once in the text")
    replace: str | Absent = Field(None, description="What takes their place")
    everywhere: bool = Field(False, description="Replace every occurrence")
    text: str = Field("", description="Or a whole new text")
    title: Line | Absent = None
    date: Line = ""
    place: Line | Absent = None
    people: list[Line] | Absent = Field(None, description="The whole new list")
    intimacy: Level | Absent = Field(None, description=_LEVELS)
    # For a slash command: where to look for the entry.
    when: SkipJsonSchema[Line] = ""


async def _settle_edit(reach: Reach, edit: Edit) -> Edit:
    if (edit.text and edit.find) or (edit.find and edit.replace is None) or (edit.replace and not edit.find):
        raise Invalid("Give `find` with `replace`, or else `text`.", es="Indica `find` con `replace`, o bien `text`.")
    if not (edit.entry_id or edit.find):
        raise Invalid(
            "Say which words to change, and to what: /edit “old words” → “new words”. A date may go first.",
            es="Indica qué palabras cambiar y por cuáles: /edita «antes» → «después». Puedes poner una fecha delante.",
        )
    entry = await reach.entry(edit.entry_id) if edit.entry_id else await _entry_saying(reach, edit)
    day = edit.date and _holding(read_time(edit.date, await reach.life()))
    return edit.model_copy(update={"entry_id": str(entry.id), "date": day, "when": ""})


async def _entry_saying(reach: Reach, edit: Edit) -> Entry:
    own = replace((await narrow(reach, Filters(when=edit.when)))[0].filter, author_id=reach.actor.id)
    saying = Entry.text.contains(edit.find, autoescape=True)
    found = (await list_entries(reach.work, reach.actor, reach.book_id, own, saying, first=5)).items
    if not found:
        raise NotFound(
            "None of your own entries has those words. Copy them exactly, with their capitals and accents.",
            es="Ninguna de tus entradas tiene esas palabras. Cópialas tal cual, con sus mayúsculas y tildes.",
        )
    if len(found) > 1:
        listed = "; ".join(map(heading, found))
        raise Conflict(
            f"Several entries have those words: {listed}. Give more words, or the date first: "
            "/edit 1996-07-14: “old” → “new”",
            es=f"Varias entradas tienen esas palabras: {listed}. Indica más palabras, o la fecha delante: "
            "/edita 1996-07-14: «antes» → «después»",
        )
    return found[0]


async def _plan_edit(reach: Reach, edit: Edit) -> Plan:
    entry = await entries.lock_entry(reach.work, reach.actor, UUID(edit.entry_id))
    before = Content.of(entry)
    fields: dict[str, Any] = edit.model_dump(include={"title", "place", "intimacy"}, exclude_none=True)
    if edit.text or edit.find:
        fields["text"] = edit.text or _replaced(entry.text, edit)
    if edit.date:
        fields |= {"first_day": (when := read_date(edit.date)).day, "precision": when.precision}
    if edit.people is not None:
        fields["people"] = mentioning(edit.people, before.people)
    changes = await in_reach(reach, await plan_edit(reach.work, reach.actor, entry.id, **fields))
    title = Words(en=f"Edit {heading(entry)}", es=f"Editar {heading(entry)}")
    old, new = _described(before), _described(before.changed(**fields))
    return Plan(title, changes, [difference(name, old[name], new[name]) for name in LABELS if old[name] != new[name]])


def _replaced(text: str, edit: Edit) -> str:
    count = text.count(edit.find)
    if count == 0:
        raise NotFound(
            "The entry does not have those words. Copy them exactly.",
            es="La entrada no tiene esas palabras. Cópialas tal cual.",
        )
    if count > 1 and not edit.everywhere:
        raise Conflict(
            f"The entry has those words {count} times. Add the words around the one that you mean.",
            es=f"La entrada tiene esas palabras {count} veces. Añade las que rodean a la que quieres cambiar.",
        )
    return text.replace(edit.find, edit.replace or "")


def _described(content: Content) -> dict[str, Any]:
    return content.model_dump(mode="json") | {"date": str(content.when)}


class NewEntry(Arguments):
    text: str
    date: Line = Field("", description="A day, month or year, or as said. Otherwise the time in the text, or today")
    title: Line = ""
    place: Line = ""
    people: tuple[Line, ...] = ()
    intimacy: Level = Field("private", description=_LEVELS)
    book: Line = Field("", description=_BOOK)

    def content(self) -> Content:
        when, fields = read_date(self.date), self.model_dump(include={"text", "title", "place", "intimacy"})
        return Content(first_day=when.day, precision=when.precision, people=mentioning(self.people), **fields).checked()


class Written(BaseModel):
    id: UUID
    content: Content


async def _settle_entry(reach: Reach, new: NewEntry) -> NewEntry:
    life = await reach.life()
    stretch = read_time(new.date, life) if new.date else find_time(new.text, life)[0] or Stretch(life.today, life.today)
    exact = {"date": _holding(stretch), "book": await _exact_book(reach, new.book)}
    return new.model_copy(update=exact)


async def _preview_entry(reach: Reach, new: NewEntry) -> Preview:
    book, said = await lock_book(reach.work, reach.actor, UUID(new.book), WRITERS), _described(new.content())
    return Preview(
        title=Words(en=f"Add an entry to {book.title}", es=f"Añadir una entrada a {book.title}"),
        differences=[difference(name, None, said[name]) for name in LABELS if said[name]],
        subjects=[Subject(kind=BOOK, id=new.book)],
    )


async def _add_entry(reach: Reach, new: NewEntry) -> Written:
    entry = await entries.create_entry(reach.work, reach.actor, UUID(new.book), new.content())
    return Written(id=entry.id, content=Content.of(entry))


async def _remove_entry(reach: Reach, written: Written) -> None:
    if Content.of(await entries.lock_entry(reach.work, reach.actor, written.id)) != written.content:
        raise Conflict(
            "The entry has been edited since. If you want it gone, delete it in the book.",
            es="La entrada se editó después. Si quieres quitarla, bórrala en el libro.",
        )
    await entries.delete_entry(reach.work, reach.actor, written.id)


class NewPeriod(Arguments):
    name: Line
    since: Line = Field("", description="A day, month or year, or as said: 'cuando tenía 18'")
    until: Line = ""
    book: Line = Field("", description=_BOOK)

    def described(self) -> tuple[str, date | None, date | None]:
        since, until = (date.fromisoformat(day) if day else None for day in (self.since, self.until))
        return self.name, since, until


class Begun(BaseModel):
    id: UUID
    described: tuple[str, date | None, date | None]


async def _settle_period(reach: Reach, new: NewPeriod) -> NewPeriod:
    life = await reach.life()
    since = read_time(new.since, life).since if new.since else date.min
    until = read_time(new.until, life).until if new.until else date.max
    first, last = (str(day) if date.min < day < date.max else "" for day in (since, until))
    return NewPeriod(name=checked_name(new.name), since=first, until=last, book=await _exact_book(reach, new.book))


async def _preview_period(reach: Reach, new: NewPeriod) -> Preview:
    book = await lock_book(reach.work, reach.actor, UUID(new.book), WRITERS)
    title = Words(en=f"Add a period to {book.title}", es=f"Añadir un periodo a {book.title}")
    # Made and taken back, so that it is refused now for whatever would refuse it later.
    trial = await reach.work.db.begin_nested()
    await _add_period(reach, new)
    await trial.rollback()
    lines = (("Name", "Nombre", new.name), ("From", "Desde", new.since), ("Until", "Hasta", new.until))
    return Preview(
        title=title,
        differences=[Difference(label=Words(en=en, es=es), after=value) for en, es, value in lines if value],
        subjects=[Subject(kind=BOOK, id=new.book)],
    )


async def _add_period(reach: Reach, new: NewPeriod) -> Begun:
    period = await periods.create_period(reach.work, reach.actor, UUID(new.book), *new.described())
    return Begun(id=period.id, described=new.described())


async def _remove_period(reach: Reach, begun: Begun) -> None:
    """An entry that the person can't see must not be the reason for a refusal. Its author keeps a copy instead."""
    work, actor = reach.work, reach.actor
    await lock_book(work, actor, (await periods.get_period(work, actor, begun.id)).book_id)
    period = await periods.get_period(work, actor, begun.id)
    used = await work.db.scalar(select(Entry.id).where(Entry.period_id == begun.id, seen_by(actor)).limit(1))
    if used or (period.name, period.first_day, period.last_day) != begun.described:
        raise Conflict(
            "The period was edited, or given entries, since. If you want it gone, delete it in the book.",
            es="El periodo se editó, o se le añadieron entradas, después. Si quieres quitarlo, bórralo en el libro.",
        )
    await periods.delete_period(work, actor, begun.id)


TOOLS = (
    revising_tool("edit_entry", "Edit one entry. Give only what changes.", Edit, _settle_edit, _plan_edit),
    memoir_change(
        "create_entry",
        "Write a new entry.",
        NewEntry,
        Written,
        settle=_settle_entry,
        preview=_preview_entry,
        apply=_add_entry,
        undo=_remove_entry,
    ),
    memoir_change(
        "create_period",
        "Name a stretch of their life.",
        NewPeriod,
        Begun,
        settle=_settle_period,
        preview=_preview_period,
        apply=_add_period,
        undo=_remove_period,
    ),
)
