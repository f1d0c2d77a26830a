"""How good one ranking is, as trec_eval counts it."""

from collections.abc import Iterable, Mapping, Sequence
from math import log2

CUT = 10


def ndcg(ranking: Sequence[str], grades: Mapping[str, float]) -> float:
    """`grades` has the relevant documents only, and at least one."""
    return _gain(grades.get(id_, 0) for id_ in ranking[:CUT]) / _gain(sorted(grades.values(), reverse=True)[:CUT])


def recall(ranking: Sequence[str], grades: Mapping[str, float]) -> float:
    return len(grades.keys() & ranking[:CUT]) / len(grades)


def first_relevant(ranking: Sequence[str], grades: Mapping[str, float]) -> int | None:
    """Counted from 1. None if there is none within the cut."""
    return next((rank for rank, id_ in enumerate(ranking[:CUT], 1) if id_ in grades), None)


def _gain(grades: Iterable[float]) -> float:
    return sum(grade / log2(rank + 1) for rank, grade in enumerate(grades, 1))
