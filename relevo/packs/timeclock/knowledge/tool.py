"""The tool `search_knowledge`."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from infra.text import folded
from relevo.chat.wording import literal
from relevo.identity.actor import Actor
from relevo.packs.timeclock.access import USE
from relevo.packs.timeclock.insights.wording import Voice
from relevo.packs.timeclock.knowledge.articles import paragraphs_of
from relevo.packs.timeclock.knowledge.guides import guide_about, guides, guides_citing
from relevo.packs.timeclock.knowledge.library import (
    LAW,
    SOURCE,
    Entry,
    entries,
    guide_entry,
    index_guides,
    key_of,
    list_laws,
)
from relevo.packs.timeclock.knowledge.references import Reference, reference_in, short_name
from relevo.runtime import Work
from relevo.search.corpora.finding import find_items
from relevo.tools.tool import Source, Tool, ToolClass, ToolContext

MOST_FOUND = 4
CONSIDERED = 12
# Characters of an article that was asked for by number, and of one that the search found.
LONGEST_NAMED = 8_000
LONGEST_FOUND = 2_500


class LawQuestion(BaseModel):
    query: str = Field(min_length=1, max_length=2_000, description='In Spanish: a topic, or an article ("art. 34.3").')


class Found(BaseModel):
    id: str = Field(description="Cite it as [#id].")
    kind: Literal["law", "guide"] = Field(description="Say so when an answer rests on a guide, which is not law.")
    title: str
    heading: str
    standing: str
    boe_id: str | None
    consolidated_on: date | None
    text: str
    is_whole: bool


class LawAnswer(BaseModel):
    results: list[Found]
    summary: str = Field(description="The closest text, quoted. Check that it answers the question.")


async def _search(context: ToolContext, asked: LawQuestion) -> LawAnswer:
    work, actor, say = context.work, context.actor, Voice(context.actor.language)
    if not (wanted := reference_in(asked.query)):
        results = await _closest(work, actor, asked.query)
        nothing = say(
            "I found nothing on this in the law or the guides.", "No encontré nada sobre esto en la normativa."
        )
        return LawAnswer(results=results, summary=_told(results, say) or nothing)
    articles = [_named(entry, wanted) for entry in await _articles_named(work, actor, wanted)]
    results = [*articles, *(_found(guide_entry(actor, one), one.text) for one in guides_citing(wanted))][:MOST_FOUND]
    absent = say(
        "That article is not among the official texts loaded here, so I can't quote it.",
        "Ese artículo no está entre los textos oficiales cargados, así que no puedo citarlo.",
    )
    return LawAnswer(results=results, summary=f"{'' if articles else absent}\n\n{_told(results, say)}".strip())


async def _closest(work: Work, actor: Actor, query: str) -> list[Found]:
    """A guide on the very subject leads: the closest article may be one sector's exception to the general rule."""
    await work.release()
    await index_guides(work.runtime, actor.organisation_id)
    hits = {hit.key: hit.passage for hit in await find_items(work, LAW, actor.organisation_id, query, CONSIDERED)}
    guide = guide_about(query, [guides()[key] for key in hits if key in guides()])
    keys = list(dict.fromkeys([*([guide.key] if guide else []), *hits]))
    if guide:
        cited = {key_of(one.boe_id or "", one.slug) for one in guide.cites}
        keys.sort(key=lambda key: (key != guide.key, key not in cited))
    found = await entries(work, actor, keys[:MOST_FOUND])
    return [_found(entry, _around(entry, hits[entry.id])) for entry in found.values()]


async def _articles_named(work: Work, actor: Actor, wanted: Reference) -> list[Entry]:
    ids = [wanted.boe_id] if wanted.boe_id else []
    if words := wanted.title_words:
        ids = [law.boe_id for law in await list_laws(work, actor) if f" {words}" in folded(f" {law.title}")]
    return list((await entries(work, actor, [key_of(id, wanted.slug) for id in ids])).values())


def _named(entry: Entry, wanted: Reference) -> Found:
    text = paragraphs_of(entry.text).get(wanted.paragraph or "", entry.text)
    if len(text) > LONGEST_NAMED:
        text = text[:LONGEST_NAMED].rpartition("\n")[0].rstrip() or text[:LONGEST_NAMED]
    return _found(entry, text)


def _around(entry: Entry, passage: str) -> str:
    """As much as fits of what the passage stands in, since a rule's exception is often its next sentence."""
    if entry.law is None or len(entry.text) <= LONGEST_FOUND:
        return entry.text
    parts = [*paragraphs_of(entry.text).values(), *entry.text.split("\n\n")]
    return next((part for part in parts if passage.strip() in part and len(part) <= LONGEST_FOUND), passage)


def _found(entry: Entry, text: str) -> Found:
    return Found(
        id=entry.id,
        kind="law" if entry.law else "guide",
        title=short_name(entry.boe_id, entry.law) if entry.boe_id and entry.law else "Guía de Relevo",
        heading=entry.heading,
        standing=entry.standing,
        boe_id=entry.boe_id,
        consolidated_on=entry.consolidated_on,
        text=text,
        is_whole=text == entry.text,
    )


def _told(results: list[Found], say: Voice) -> str:
    if not results:
        return ""
    best, *rest = results
    part = "" if best.is_whole else say(" An extract: the source has the rest.", " Es un extracto: abre la fuente.")
    related = "; ".join(f"{literal(one.heading)} ({literal(one.title)}) [#{one.id}]" for one in rest)
    paragraphs = [
        f"**{literal(best.heading)}** ({literal(best.title)}) [#{best.id}]",
        "\n".join(f"> {line}".rstrip() for line in best.text.splitlines()),
        f"_{best.standing}{part}_",
        related and f"{say('See also', 'Ver también')}: {related}",
    ]
    return "\n\n".join(filter(None, paragraphs))


SEARCH_KNOWLEDGE = Tool(
    "search_knowledge",
    "What Spanish labour law says, and how to clock or correct in Relevo: official articles and short guides. "
    "It holds nobody's record.",
    ToolClass.READ,
    USE,
    LawQuestion,
    LawAnswer,
    _search,
    lambda answer: [Source(SOURCE, one.id, one.title, one.heading) for one in answer.results],
    # A question about leave can tell of someone's health.
    unaudited=frozenset({"query"}),
)
