"""Searching a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, select

from relevo.runtime import Work
from relevo.search.corpora.corpus import Corpus
from relevo.search.corpora.storing import among
from relevo.search.corpora.tables import CorpusPassage
from relevo.search.service import RERANK_DEPTH, checked_query, index_rebuilding

# Passages asked of each leg for each item wanted, since several may be of one item.
_PASSAGES_AN_ITEM = 8


@dataclass(frozen=True)
class Hit:
    key: str
    # The item's best.
    passage: str


async def find_items(
    work: Work,
    corpus: Corpus,
    organisation_id: int,
    query: str,
    limit: int,
    allowed: Sequence[dict[str, Any]] = (),
    *,
    check: Sequence[ColumnElement[bool]] = (),
    by_meaning: bool = True,
    rerank: bool = True,
) -> list[Hit]:
    """The best items, each once. It releases `work`, so call it only where nothing has been written.

    `allowed` limits the query in OpenSearch, and `check` says the same of a `CorpusPassage` in Postgres.
    """
    # Imported here, so that commands that never search don't load numpy and the OpenSearch client.
    from relevo.search.corpora.indexing import index_words, open_corpus, refill
    from relevo.search.hybrid import DEPTH, IndexLost, rank, rerank_best
    from relevo.search.rules import by_item

    query = checked_query(query, limit)
    own = (CorpusPassage.organisation_id == organisation_id, CorpusPassage.corpus == corpus.name)
    if await work.db.scalar(select(CorpusPassage.id).where(*own, CorpusPassage.urgent).limit(1)):
        await work.release()
        while await index_words(work.runtime, corpus, *own, CorpusPassage.urgent.expression):
            pass
    clauses = [{"term": {"organisation": str(organisation_id)}}, *allowed]
    current = (*own, ~CorpusPassage.gone, *check)
    depth = max(DEPTH, limit * _PASSAGES_AN_ITEM)
    try:
        fused = await rank(work, corpus.index, query, clauses, depth=depth, by_meaning=by_meaning)
    except IndexLost:
        await work.release()
        await refill(await open_corpus(work.runtime, corpus), corpus)
        if await work.db.scalar(select(CorpusPassage.id).where(*current).limit(1)):
            raise index_rebuilding() from None
        return []
    loaded = await work.db.execute(
        select(CorpusPassage.id, CorpusPassage.key, CorpusPassage.heading, CorpusPassage.text).where(
            CorpusPassage.id == among(fused), *current
        )
    )
    rows = sorted(loaded, key=lambda row: (-fused[row.id], row.id))
    scores, best = by_item((row.key, fused[row.id]) for row in rows), {row.key: row for row in reversed(rows)}
    texts = {key: best[key].heading + best[key].text for key in list(scores)[: RERANK_DEPTH if rerank else 0]}
    ranked = await rerank_best(work, query, scores, texts)
    return [Hit(key, best[key].text) for key in list(ranked)[:limit]]
