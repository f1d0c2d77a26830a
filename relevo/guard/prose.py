"""Finds the place in the passages that a sentence retells, because a small number is also in many other places."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from relevo.guard.figures import BARE, THING, Figure
from relevo.guard.lexicon import FUNCTION_WORDS, stems
from relevo.guard.matching import is_year
from relevo.guard.mentions import Mention

# A sentence quotes a source when they share this many characters around a figure.
_QUOTED = 40
_QUOTE_MARGIN = 10
_ANCHOR = 12
_REACH = 120
# Another figure's place must fit this much better, in both ways, to be the one that is meant.
_FIT_MARGIN = 1.5
_FIT_RATIO = 1.5
_EXPLAINED = 0.6
_STOP = re.compile(r"[.!?] (?=[^\W\d])|\n")


class Surroundings(NamedTuple):
    """The stems on each side of a figure, nearest first, and how near each one that has a meaning is."""

    before: list[str]
    after: list[str]
    nearness: dict[str, float]


class Prose:
    def __init__(self) -> None:
        self._by_neighbours: dict[str, list[Mention]] = defaultdict(list)
        self._in_passages: dict[str, list[Mention]] = defaultdict(list)
        self._by_stem: dict[str, dict[str, list[Mention]]] = {}
        self._surroundings: dict[int, Surroundings] = {}

    def add(self, mention: Mention) -> None:
        assert mention.figure
        for anchor in _anchors(mention.text, mention.figure) if len(mention.text) > _QUOTED else ():
            self._by_neighbours[anchor].append(mention)
        if mention.part == "passage":
            self._in_passages[_sort(mention.figure)].append(mention)

    def misquotes(self, figure: Figure, sentence: str, found: Iterable[Mention]) -> bool:
        """Whether the sentence copies a source word for word, and that source has another figure in this place."""
        rivals = (rival for anchor in _anchors(sentence, figure) for rival in self._by_neighbours.get(anchor, ()))
        closest = max((overlap(rival, figure, sentence) for rival in rivals), default=0)
        return closest >= _QUOTED and all(overlap(one, figure, sentence) < closest - _QUOTE_MARGIN for one in found)

    def mistells(
        self, figure: Figure, sentence: str, found: Sequence[Mention], cited: Collection[str], stated: Collection[int]
    ) -> bool:
        """Whether the words around it are much more those around another figure of its sort.

        `stated` has the `id` of each figure of the evidence that the sentence gives, here or elsewhere.
        """
        said = _around(sentence, figure)
        own = max((_fit(self._known(one), said) for one in found if one.figure), default=0)
        needed = max(own + _FIT_MARGIN, own * _FIT_RATIO)
        if needed > _fit(said, said):
            return False
        near = self._near(_sort(figure))
        rivals = {id(rival.figure): rival for stem in said.nearness for rival in near.get(stem, ())}
        return any(
            _fit(self._known(rival), said) >= needed and not self._only_names_subject(rival, said, found)
            for key, rival in rivals.items()
            if key not in stated and (not cited or rival.origin.source_id in cited)
        )

    def _only_names_subject(self, rival: Mention, said: Surroundings, found: Sequence[Mention]) -> bool:
        """A passage names its subject once and goes on, but a reply names it beside each figure, with other words."""
        assert rival.figure
        known = self._known(rival).nearness
        explained = sum(nearness for stem, nearness in said.nearness.items() if stem in known)
        later = (
            one for one in found if one.figure and one.text is rival.text and one.figure.start > rival.figure.start
        )
        return explained < _EXPLAINED * sum(said.nearness.values()) and any(later)

    def shares_words(self, mention: Mention, figure: Figure, sentence: str) -> bool:
        return not self._known(mention).nearness.keys().isdisjoint(_around(sentence, figure).nearness)

    def _near(self, sort: str) -> dict[str, list[Mention]]:
        """The passages' figures of a sort, by the stems around them."""
        if sort not in self._by_stem:
            self._by_stem[sort] = defaultdict(list)
            for mention in self._in_passages[sort]:
                for stem in self._known(mention).nearness:
                    self._by_stem[sort][stem].append(mention)
        return self._by_stem[sort]

    def _known(self, mention: Mention) -> Surroundings:
        assert mention.figure
        if (key := id(mention.figure)) not in self._surroundings:
            self._surroundings[key] = _around(mention.text, mention.figure)
        return self._surroundings[key]


def overlap(mention: Mention, figure: Figure, sentence: str) -> int:
    """How many characters around the two are the same."""
    if not mention.figure:
        return 0
    places = ((mention.text, mention.figure), (sentence, figure))
    before = _alike(*(text[max(0, at.start - _REACH) : at.start][::-1] for text, at in places))
    return before + _alike(*(text[at.end : at.end + _REACH] for text, at in places))


def _around(text: str, figure: Figure) -> Surroundings:
    before = stems(_STOP.split(text[max(0, figure.start - _REACH) : figure.start])[-1])[::-1]
    after = stems(_STOP.split(text[figure.end : figure.end + _REACH])[0])
    nearness: dict[str, float] = {}
    for side in (before, after):
        for distance, stem in enumerate(stem for stem in side if stem not in FUNCTION_WORDS):
            nearness[stem] = max(nearness.get(stem, 0), 4 / (4 + distance))
    return Surroundings(before, after, nearness)


def _fit(known: Surroundings, said: Surroundings) -> float:
    """Each shared word counts for its nearness, and again if all the words up to it are the same."""
    near = (min(nearness, known.nearness[stem]) for stem, nearness in said.nearness.items() if stem in known.nearness)
    run = said.before[: _alike(said.before, known.before)] + said.after[: _alike(said.after, known.after)]
    return sum(near) + sum(0.3 if stem in FUNCTION_WORDS else 0.6 for stem in run)


def _sort(figure: Figure) -> str:
    if figure.moments:
        return "moment"
    first = figure.readings[0]
    return "year number" if is_year(first) else BARE if first.unit == THING else first.unit


def _anchors(text: str, figure: Figure) -> list[str]:
    before, after = text[max(0, figure.start - _ANCHOR) : figure.start], text[figure.end : figure.end + _ANCHOR]
    return [anchor for anchor in (f"{before}\0", f"\0{after}") if len(anchor) > _ANCHOR]


def _alike(one: Sequence[str], other: Sequence[str]) -> int:
    """How long a start they have in common."""
    return sum(takewhile(bool, map(eq, one, other)))
