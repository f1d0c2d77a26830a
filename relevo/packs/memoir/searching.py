"""Finding entries by words and meaning."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import select

from infra.errors import Invalid
from infra.text import visible
from relevo.identity.actor import Actor
from relevo.packs.memoir.consent import has_agreed, may_go_to
from relevo.packs.memoir.corpus import ENTRY_OF_PASSAGE, MEMORIES
from relevo.packs.memoir.snippets import snippet
from relevo.packs.memoir.tables import Entry
from relevo.packs.memoir.timeline import Filter, list_entries, narrowed
from relevo.runtime import Work
from relevo.search.corpora.finding import find_items
from relevo.search.corpora.tables import CorpusPassage
from relevo.search.models import serving_embedder

RESULTS = 8
MAX_RESULTS = 20


@dataclass(frozen=True)
class Memory:
    entry: Entry
    snippet: str


async def search_memories(
    work: Work,
    actor: Actor,
    book_id: UUID | None,
    query: str,
    which: Filter,
    limit: int = RESULTS,
    *,
    sent_to: str | None = None,
    rerank: bool = True,
) -> list[Memory]:
    """Best first or, with an empty query, earliest first. It releases `work`.

    With `sent_to`, a provider's address, it finds only entries whose authors have agreed to that provider.
    """
    found = await narrowed(work, actor, book_id, which)
    if not 1 <= limit <= MAX_RESULTS:
        raise Invalid(f"Ask for 1 to {MAX_RESULTS} results.", es=f"Pide entre 1 y {MAX_RESULTS} resultados.")
    if sent_to:
        authors = await work.db.scalars(select(Entry.author_id).where(*found.conditions, may_go_to(sent_to)).distinct())
        found.add(may_go_to(sent_to), {"terms": {"author": list(map(str, authors))}})
    if not visible(query).strip():
        page = await list_entries(work, actor, book_id, which, *found.conditions, first=limit)
        return [Memory(entry, snippet(entry.text)) for entry in page.items]
    # A question about one's life is as private as an entry.
    remote = (await serving_embedder(work)).model.url
    by_meaning = not remote or await has_agreed(work, actor, remote)
    hits = await find_items(
        work,
        MEMORIES,
        actor.organisation_id,
        query,
        limit,
        found.clauses,
        check=[
            select(Entry.id).where(Entry.id == ENTRY_OF_PASSAGE, *found.conditions).correlate(CorpusPassage).exists()
        ],
        by_meaning=by_meaning,
        rerank=rerank,
    )
    passages = {UUID(hit.key): hit.passage for hit in hits}
    loaded = await work.db.scalars(select(Entry).where(Entry.id.in_(passages), *found.conditions))
    entries = {entry.id: entry for entry in loaded}
    return [
        Memory(entries[id_], snippet(entries[id_].text, query, passages[id_])) for id_ in passages if id_ in entries
    ]
