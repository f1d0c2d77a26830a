"""How rankings become one, and how a vector is packed for the index."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from infra.embeddings.embedder import Vector
from infra.text import folded

WORDS_WEIGHT = 0.55
# How many of the reranker's log-odds the whole range of the fused score is worth.
FUSED_WEIGHT = 8


def fuse(words: Mapping[str, float], meaning: Mapping[str, float]) -> dict[str, float]:
    """Ids, best first, with the weighted sum of their scores once each leg is scaled to run from 0 to 1."""
    fused: defaultdict[str, float] = defaultdict(float)
    for scores, weight in ((words, WORDS_WEIGHT), (meaning, 1 - WORDS_WEIGHT)):
        low, high = min(scores.values(), default=0), max(scores.values(), default=0)
        for id_, score in scores.items():
            fused[id_] += weight * ((score - low) / (high - low) if high > low else 1)
    return dict(sorted(fused.items(), key=lambda item: -item[1]))


def by_item(passages: Iterable[tuple[str, float]]) -> dict[str, float]:
    """From passages' items and scores, best first. Each further passage of an item counts half as much as the last.

    So a text that dwells on the matter beats one that mentions it, and length alone can't double a score.
    """
    scores: defaultdict[str, float] = defaultdict(float)
    seen: Counter[str] = Counter()
    for key, score in passages:
        scores[key] += score / 2 ** seen[key]
        seen[key] += 1
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def reranked(fused: Mapping[str, float], relevance: Mapping[str, float], quoting: Collection[str] = ()) -> list[str]:
    """Those that the reranker read come first. It and the first ranking err in different places, so both count.

    It was trained on questions and can overlook a bare word or reference, so those `quoting` the query lead.
    """
    read = sorted(relevance, key=lambda id_: (id_ not in quoting, -(relevance[id_] + FUSED_WEIGHT * fused[id_])))
    return [*read, *(id_ for id_ in fused if id_ not in relevance)]


def quotes(text: str, query: str) -> bool:
    """Whether it has the query word for word, whatever the case, accents and punctuation."""
    held, wanted = (" ".join(re.findall(r"[^\W_]+", folded(part))) for part in (text, query))
    return f" {wanted} " in f" {held} "


def to_int8(vector: Vector) -> NDArray[np.int8]:
    """The same direction, using the whole range of a byte."""
    return np.asarray(np.rint(vector * (127 / (np.abs(vector).max() or 1))), dtype=np.int8)


def to_stored(vector: Vector) -> bytes:
    """For Postgres. Half precision is finer than the int8 model that made the vector."""
    return vector.astype("<f2").tobytes()


def from_stored(stored: bytes) -> Vector:
    return np.frombuffer(stored, dtype="<f2").astype(np.float32)
