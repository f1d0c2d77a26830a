"""The tools that read entries."""

from collections.abc import Sequence

from pydantic import Field
from sqlalchemy import select

from infra.errors import Invalid
from relevo.chat.wording import literal
from relevo.identity.tables import Person
from relevo.packs.memoir import searching
from relevo.packs.memoir.assistant.ages import age_during, no_birth_date
from relevo.packs.memoir.assistant.narrowing import Filters, narrow, telling_words
from relevo.packs.memoir.assistant.provenance import note_entries
from relevo.packs.memoir.assistant.reach import Reach
from relevo.packs.memoir.assistant.shapes import MAX_QUERY, Answer, Arguments, Line, Question, Sparse, reading_tool
from relevo.packs.memoir.assistant.times import Life, Stretch, find_time, read_time
from relevo.packs.memoir.content import when_of
from relevo.packs.memoir.dates import read_date
from relevo.packs.memoir.searching import MAX_RESULTS, RESULTS, Memory
from relevo.packs.memoir.timeline import Filter, count_entries
from relevo.packs.memoir.visibility import ENTRY
from relevo.tools.tool import Source

PAGE_CHARACTERS = 10_000
# In direct mode, of those that a question's words found.
QUOTED = 3


class Quoted(Sparse):
    id: str
    # Its own, or else its date in words.
    title: str
    date: str
    place: str = ""
    people: list[str] | None = None
    # The author, if it is someone else.
    by: str = ""
    text: str = ""


class Found(Answer):
    dates: str = ""
    results: list[Quoted]
    # With no query, how many pass the filters.
    total: int | None = None

    def sources(self) -> Sequence[Source]:
        return [Source(ENTRY, one.id, one.title) for one in self.results]


async def quoted(reach: Reach, memories: Sequence[Memory]) -> list[Quoted]:
    """Every entry that a tool returns passes here."""
    await note_entries(reach, [memory.entry for memory in memories])
    others = {memory.entry.author_id for memory in memories} - {reach.actor.id}
    named = select(Person.id, Person.name).where(Person.id.in_(others))
    authors = {row.id: row.name for row in await reach.work.db.execute(named)} if others else {}
    return [
        Quoted(
            id=str(entry.id),
            title=entry.title or when_of(entry).in_words(reach.actor.language),
            date=str(when_of(entry)),
            place=entry.place,
            people=[mention["name"] for mention in entry.people] or None,
            by=authors.get(entry.author_id, ""),
            text=text,
        )
        for entry, text in ((memory.entry, memory.snippet) for memory in memories)
    ]


def quotation(reach: Reach, one: Quoted) -> str:
    day = read_date(one.date).in_words(reach.actor.language)
    about = dict.fromkeys(filter(None, (day, one.title, one.place, one.by and reach.say("by ", "de ") + one.by)))
    return f"**{literal(' · '.join(about))}** [#{one.id}]\n\n> {literal(one.text)}"


async def find(reach: Reach, query: str, which: Filter, limit: int) -> list[Quoted]:
    work, actor, provider = reach.work, reach.actor, reach.provider
    found = await searching.search_memories(work, actor, reach.book_id, query, which, limit, sent_to=provider)
    return await quoted(reach, found)


def _nothing(reach: Reach) -> str:
    return reach.say(
        "I found no entry about that. If you remember it, you could write one.",
        "No encontré ninguna entrada sobre eso. Si lo recuerdas, puedes escribirla.",
    )


class Search(Filters):
    query: str = Field("", max_length=MAX_QUERY, description="Leave it out to list entries by date")
    limit: int = Field(RESULTS, ge=1, description=f"At most {MAX_RESULTS}")
    question: Question = ""


async def _search(reach: Reach, search: Search) -> Found:
    narrowing, rest = await narrow(reach, search, search.question)
    query = search.query or (rest if telling_words(rest) else "")
    limit = QUOTED if query and search.question and not reach.provider else min(search.limit, MAX_RESULTS)
    results, total = await find(reach, query, narrowing.filter, limit), None
    if not results:
        opening = _nothing(reach)
    elif query:
        opening = reach.say("These are the closest entries:", "Estas son las entradas más cercanas:")
    else:
        total = (await count_entries(reach.work, reach.actor, reach.book_id, narrowing.filter, *reach.only)).total
        opening = reach.say("These are the entries:", "Estas son las entradas:")
        if total > limit:
            opening = reach.say(f"The first {limit} of {total} entries:", f"Las {limit} primeras de {total} entradas:")
    dates = narrowing.dates and reach.say(f"Dates: {narrowing.dates}.", f"Fechas: {narrowing.dates}.")
    summary = "\n\n".join([f"{dates} {opening}".strip(), *(quotation(reach, one) for one in results)])
    return Found(dates=narrowing.dates, results=results, total=total, summary=summary)


class Opening(Arguments):
    entry_id: Line
    offset: int = Field(0, ge=0, description="The `next_offset` of the last result")


class Whole(Found):
    intimacy: str
    period: str = ""
    next_offset: int | None = None


async def _open(reach: Reach, opening: Opening) -> Whole:
    entry, end = await reach.entry(opening.entry_id), opening.offset + PAGE_CHARACTERS
    results = await quoted(reach, [Memory(entry, entry.text[opening.offset : end])])
    return Whole(
        results=results,
        intimacy=entry.intimacy,
        period=(await reach.period(str(entry.period_id))).name if entry.period_id else "",
        next_offset=end if end < len(entry.text) else None,
        summary=quotation(reach, results[0]),
    )


class AgeAt(Arguments):
    date: Line = Field("", description="A day, month or year, or a time as said. With nothing given, today")
    entry_id: Line = Field("", description="Or the entry whose date is meant")
    question: Question = ""


class Aged(Found):
    # A range, if the birth or the date is only roughly known.
    age: str = ""


async def _age(reach: Reach, asked: AgeAt) -> Aged:
    life = await reach.life()
    stretch, rest = find_time(asked.question, life)
    if asked.entry_id:
        results = await quoted(reach, [Memory(await reach.entry(asked.entry_id), "")])
        stretch = Stretch.of(read_date(results[0].date))
    elif telling_words(rest):
        return await _age_at_event(reach, life, asked.question)
    else:
        results, stretch = [], stretch or read_time(asked.date or "today", life)
    age, dates = _age_in_words(reach, life, stretch), stretch.in_words(reach.actor.language)
    cited = "".join(f" [#{one.id}]" for one in results)
    summary = reach.say(f"Your age ({dates}): **{age}**.", f"Tu edad ({dates}): **{age}**.") + cited
    return Aged(dates=dates, age=age, results=results, summary=summary)


async def _age_at_event(reach: Reach, life: Life, question: str) -> Aged:
    """The others are shown too, as the closest entry may only mention the event."""
    narrowing, rest = await narrow(reach, Filters(), question)
    results = await find(reach, rest, narrowing.filter, QUOTED)
    if not results:
        return Aged(results=[], summary=_nothing(reach))
    when = read_date(results[0].date)
    day, age = when.in_words(reach.actor.language), life.birth and _age_in_words(reach, life, Stretch.of(when))
    opening = reach.say(f"The closest entry is dated **{day}**.", f"La entrada más cercana tiene fecha de **{day}**.")
    then = reach.say(f"Your age then: **{age}**.", f"Tu edad entonces: **{age}**.")
    first, *others = (quotation(reach, one) for one in results)
    parts = [f"{opening} {then if age else no_birth_date().message(reach.actor.language)}", first]
    parts += [reach.say("It may also be:", "También puede ser:"), *others] if others else []
    return Aged(dates=day, age=age or "", results=results, summary="\n\n".join(parts))


def _age_in_words(reach: Reach, life: Life, stretch: Stretch) -> str:
    if life.birth is None:
        raise no_birth_date()
    until = max(stretch.since, life.today) if stretch.until == Stretch().until else stretch.until
    if stretch.period_id and not stretch.in_words("en"):
        raise Invalid("That period has no dates. Give a date.", es="Ese periodo no tiene fechas. Indica una fecha.")
    age = age_during(life.birth, stretch.since, until)
    return age.in_words(reach.actor.language) if age else reach.say("not born yet", "aún no habías nacido")


TOOLS = (
    reading_tool("search_memories", "Find entries by words and meaning, with excerpts.", Search, Found, _search),
    reading_tool("get_entry_full", "Read a whole entry.", Opening, Whole, _open),
    reading_tool("compute_age", "The person's age at a date or at an entry.", AgeAt, Aged, _age),
)
