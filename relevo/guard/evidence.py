"""An index of the values that a reply may state, each with where it comes from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile
from operator import eq, itemgetter
from typing import Literal, NamedTuple

from relevo.guard.figures import DAY_OF_MONTH, NAME, Figure, figures_in
from relevo.guard.lexicon import lowered
from relevo.guard.matching import Probe, is_common, probes, units_agree
from relevo.guard.moments import Clock, Day

# A sentence quotes a source when they share this many characters around a figure.
QUOTED = 40
_MARGIN = 10
_ANCHOR = 12
_REACH = 120
_VALUE = itemgetter(0)


@dataclass(frozen=True)
class Origin:
    kind: Literal["source", "tool", "calculation", "question", "conversation", "context"]
    # A source's title, a tool's name, or a calculation written out.
    detail: str = ""
    source_id: str | None = None


class Mention(NamedTuple):
    origin: Origin
    # The text around it, in lower case, if it is in prose.
    text: str = ""
    start: int = 0
    end: int = 0
    # The words that name its row, if it is in a table.
    row: frozenset[str] = frozenset()


class Evidence:
    def __init__(self) -> None:
        self._values: list[tuple[Decimal, str, Mention]] = []
        self._sorted = True
        self._moments: dict[Day | Clock, list[Mention]] = defaultdict(list)
        self._by_neighbours: dict[str, list[Mention]] = defaultdict(list)
        self._texts: list[str] = []
        self._rows: dict[str, set[str]] = defaultdict(set)

    def add_text(self, text: str, origin: Origin, echoes: Collection[object] = ()) -> None:
        """Leaves out the values and moments in `echoes`."""
        low = lowered(text)
        self._texts.append(text)
        for figure in figures_in(text, as_evidence=True):
            if echoes and any(said in echoes for said in meanings(figure)):
                continue
            mention = Mention(origin, low, figure.start, figure.end)
            for reading in figure.readings:
                self.add_value(reading.value, reading.unit, mention)
            for moment in figure.moments:
                self.add_moment(moment, mention)
            if origin.kind == "source" and len(low) > QUOTED:
                for anchor in _anchors(low, figure):
                    self._by_neighbours[anchor].append(mention)

    def add_value(self, value: Decimal, unit: str, mention: Mention) -> None:
        self._values.append((value, unit, mention))
        self._sorted = False

    def add_moment(self, moment: Day | Clock, mention: Mention) -> None:
        self._moments[moment].append(mention)
        if isinstance(moment, Day) and moment.day:
            self.add_value(Decimal(moment.day), DAY_OF_MONTH, mention)
        if isinstance(moment, Day) and moment.year:
            self.add_value(Decimal(moment.year), NAME, mention)
            if moment.day:
                self._moments[Day(moment.year, moment.month, 0)].append(mention)
                self._moments[Day(-1, moment.month, moment.day)].append(mention)

    def add_row(self, names: Iterable[str]) -> None:
        for name in names:
            self._rows[name.partition(" ")[0]].add(name)

    def contains(self, text: str) -> bool:
        return any(text in known for known in self._texts)

    def trace(
        self, figure: Figure, sentence: str, cited: Collection[str] = (), *, exactly: bool = False
    ) -> Origin | None:
        """Where the figure comes from, or None. `sentence` is in lower case, and `cited` are the ids that it cites."""
        common = is_common(figure)
        found = [mention for moment in figure.moments for mention in self._at(moment)]
        found += self._worth(probes(figure, sentence, rounded=False), common)
        if not exactly and not any(mention.origin.source_id in cited for mention in found):
            found += self._worth(probes(figure, sentence, rounded=True), common)
        if cited and (common or figure.moments):
            found = [one for one in found if one.origin.source_id is None or one.origin.source_id in cited]
        if any(mention.row for mention in found) and (named := self._rows_named(sentence)):
            found = [one for one in found if not one.row or not common or not named.isdisjoint(one.row)]
        if not found or self.misquotes(figure, sentence, found):
            return None
        return max(found[:200], key=lambda one: _fitness(one, figure, sentence, cited)).origin

    def _at(self, moment: Day | Clock) -> list[Mention]:
        found = list(self._moments.get(moment, ()))
        if isinstance(moment, Day) and not moment.year:
            found += self._moments.get(moment._replace(year=-1), ())
        elif isinstance(moment, Day) and (yearless := self._moments.get(moment._replace(year=0))):
            year = Decimal(moment.year)
            found += yearless if any(self._worth([Probe(year, year, NAME)], common=False)) else ()
        return found

    def _worth(self, wanted: Iterable[Probe], common: bool) -> Iterator[Mention]:
        if not self._sorted:
            self._values.sort(key=_VALUE)
            self._sorted = True
        for probe in wanted:
            for index in range(bisect_left(self._values, probe.low, key=_VALUE), len(self._values)):
                value, unit, mention = self._values[index]
                if value > probe.high:
                    break
                # Nobody rounds a year or an order's number.
                if units_agree(probe, unit, common) and (unit not in (NAME, DAY_OF_MONTH) or _is_point(probe)):
                    yield mention

    def _rows_named(self, sentence: str) -> set[str]:
        words = row_name(sentence)
        names = (name for word in set(words.split()) for name in self._rows.get(word, ()))
        return {name for name in names if f" {name} " in f" {words} "}

    def misquotes(self, figure: Figure, sentence: str, found: Iterable[Mention] = ()) -> bool:
        """Whether the sentence copies a source word for word, and that source has another figure in this place."""
        rivals = (rival for anchor in _anchors(sentence, figure) for rival in self._by_neighbours.get(anchor, ()))
        closest = max((_overlap(rival, figure, sentence) for rival in rivals), default=0)
        return closest >= QUOTED and all(
            mention.origin.kind not in ("calculation", "question")
            and _overlap(mention, figure, sentence) < closest - _MARGIN
            for mention in found
        )


def meanings(figure: Figure) -> list[object]:
    return [*figure.moments, *(reading.value for reading in figure.readings)]


_PUNCTUATION = str.maketrans(dict.fromkeys(".,;:!?¡¿()[]*_`|\"'«»“”’\n", " "))


def row_name(text: str) -> str:
    return " ".join(lowered(text).translate(_PUNCTUATION).split())


def _is_point(probe: Probe) -> bool:
    return probe.high - probe.low < Decimal("1e-9")


def _anchors(text: str, figure: Figure) -> list[str]:
    before, after = text[max(0, figure.start - _ANCHOR) : figure.start], text[figure.end : figure.end + _ANCHOR]
    return [anchor for anchor in (f"{before}\0", f"\0{after}") if len(anchor) > _ANCHOR]


def _overlap(mention: Mention, figure: Figure, sentence: str) -> int:
    if not mention.text:
        return 0
    places = ((mention.text, mention.start, mention.end), (sentence, figure.start, figure.end))
    before = _alike(*(text[max(0, start - _REACH) : start][::-1] for text, start, _ in places))
    return before + _alike(*(text[end : end + _REACH] for text, _, end in places))


def _alike(one: str, other: str) -> int:
    """How many characters they start with in common."""
    return sum(takewhile(bool, map(eq, one, other)))


def _fitness(mention: Mention, figure: Figure, sentence: str, cited: Collection[str]) -> tuple[bool, bool, bool, int]:
    origin = mention.origin
    looked_up = origin.kind in ("source", "tool")
    return origin.kind == "calculation", origin.source_id in cited, looked_up, _overlap(mention, figure, sentence)
