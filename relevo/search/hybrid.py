"""Search an index by words and by meaning in one request, and fuse the two rankings."""

import logging
from collections.abc import Mapping
from math import exp
from typing import Any
from weakref import WeakKeyDictionary

import orjson

from infra.embeddings.reranker import relevance
from infra.errors import Unavailable
from infra.opensearch import reaching_opensearch, unavailable
from infra.telemetry import metrics
from relevo.runtime import Runtime, Work
from relevo.search.analysis import matching_words
from relevo.search.entries import Index
from relevo.search.index import open_index
from relevo.search.models import serving_embedder
from relevo.search.rules import fuse, quotes, reranked
from relevo.search.vectors import Clause, VectorField

DEPTH = 50

log = logging.getLogger(__name__)

_has_knn: WeakKeyDictionary[Runtime, dict[Index, bool]] = WeakKeyDictionary()


class IndexLost(Exception):
    """The index was missing. Its feature must fill it again."""


async def rank(
    work: Work, index: Index, query: str, allowed: list[Clause], *, depth: int = DEPTH, by_meaning: bool = True
) -> dict[str, float]:
    """Ids that pass `allowed`, best first, with scores from 0 to 1. The index may lag: check each against Postgres."""
    runtime = work.runtime
    known = _has_knn.setdefault(runtime, {})
    if index not in known:
        opened = await open_index(runtime, index)
        if opened.is_new:
            raise IndexLost
        known[index] = opened.knn
    knn = known[index]
    embedder = await serving_embedder(work)
    field = VectorField(embedder.label, knn)
    legs = [matching_words(query, index.weights, allowed)]
    try:
        if by_meaning:
            with metrics.observed(metrics.SEARCHES, "search", "embed"):
                legs.append(field.nearest(await embedder.embed_query(query), allowed, depth))
    except Unavailable as error:
        log.info("Searching by words alone: %s", error)
    options = {"size": depth, "_source": False, "track_total_hits": False}
    with metrics.observed(metrics.SEARCHES, "search", "index"), reaching_opensearch():
        answer = await runtime.opensearch.msearch(
            index=index.alias(runtime.settings),
            body=b"".join(b"{}\n" + orjson.dumps({"query": leg, **options}) + b"\n" for leg in legs),
            params={
                "filter_path": "responses.status,responses.error.type,responses.hits.hits._id,"
                "responses.hits.hits._score"
            },
        )
    words, *meaning = answer["responses"]
    if any("error" in leg for leg in answer["responses"]):
        # The index may have been made anew, with another kind of vector field.
        known.pop(index, None)
        if words["status"] == 404:
            raise IndexLost
        if "error" in words:
            raise unavailable(words["error"])
        log.warning("Searching by words alone: %s", meaning[0]["error"])
    return fuse(_scores(words), _scores(meaning[0]) if meaning else {})


async def rerank_best(
    work: Work, query: str, fused: Mapping[str, float], texts: Mapping[str, str]
) -> dict[str, float | None]:
    """All of `fused` in their final order. Those in `texts` have the reranker's judgement, from 0 to 1."""
    await work.release()
    scores = None
    if texts:
        with metrics.observed(metrics.SEARCHES, "search", "rerank"):
            scores = await relevance(work.runtime.settings, query, list(texts.values()))
    odds = dict(zip(texts, scores or (), strict=False))
    quoting = {id_ for id_ in odds if quotes(texts[id_], query)}
    return {id_: round(1 / (1 + exp(-odds[id_])), 4) if id_ in odds else None for id_ in reranked(fused, odds, quoting)}


def _scores(leg: dict[str, Any]) -> dict[str, float]:
    return {hit["_id"]: hit["_score"] for hit in leg.get("hits", {}).get("hits", ())}
