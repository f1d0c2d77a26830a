"""How two rankings become one, and how a vector is packed for the index."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from infra.embeddings.embedder import Vector

WORDS_WEIGHT = 0.5


def fuse(words: Mapping[str, float], meaning: Mapping[str, float]) -> list[str]:
    """Ids, best first, by the weighted sum of their scores once each leg is scaled to run from 0 to 1."""
    fused: defaultdict[str, float] = defaultdict(float)
    for scores, weight in ((words, WORDS_WEIGHT), (meaning, 1 - WORDS_WEIGHT)):
        low, high = min(scores.values(), default=0), max(scores.values(), default=0)
        for id_, score in scores.items():
            fused[id_] += weight * ((score - low) / (high - low) if high > low else 1)
    return sorted(fused, key=fused.__getitem__, reverse=True)


def to_int8(vector: Vector) -> NDArray[np.int8]:
    """The same direction, using the whole range of a byte."""
    return np.asarray(np.rint(vector * (127 / (np.abs(vector).max() or 1))), dtype=np.int8)


def to_stored(vector: Vector) -> bytes:
    """For Postgres. Half precision is finer than the int8 model that made the vector."""
    return vector.astype("<f2").tobytes()


def from_stored(stored: bytes) -> Vector:
    return np.frombuffer(stored, dtype="<f2").astype(np.float32)
