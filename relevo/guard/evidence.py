"""An index of the values that a reply may state, each with where it comes from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from operator import itemgetter

from relevo.guard.figures import DAY_OF_MONTH, NAME, Figure, figures_in
from relevo.guard.lexicon import lowered
from relevo.guard.matching import Probe, is_common, probes, units_agree
from relevo.guard.mentions import Mention
from relevo.guard.moments import Clock, Day
from relevo.guard.prose import Prose
from relevo.guard.tables import Table

_VALUE = itemgetter(0)


class Evidence:
    def __init__(self) -> None:
        self._values: list[tuple[Decimal, str, Mention]] = []
        self._sorted = True
        self._moments: dict[Day | Clock, list[Mention]] = defaultdict(list)
        self._texts: list[str] = []
        self.prose = Prose()
        self.tables: list[Table] = []
        self.today = Day(0, 0, 0)
        self.looked_up_a_day = False

    def add_text(self, text: str, place: Mention, echoes: Collection[object] = ()) -> None:
        """Leaves out the values and moments in `echoes`."""
        low = lowered(text)
        self._texts.append(text)
        for figure in figures_in(text, as_evidence=True):
            if echoes and any(said in echoes for said in meanings(figure)):
                continue
            mention = Mention(place.origin, place.part, place.cell, low, figure)
            for reading in figure.readings:
                self.add_value(reading.value, reading.unit, mention)
            for moment in figure.moments:
                self.add_moment(moment, mention)
            if place.origin.source_id:
                self.prose.add(mention)

    def add_value(self, value: Decimal, unit: str, mention: Mention) -> None:
        self._values.append((value, unit, mention))
        self._sorted = False

    def add_moment(self, moment: Day | Clock, mention: Mention) -> None:
        if isinstance(moment, Day) and moment.day:
            mention = mention._replace(day=moment)
            self.looked_up_a_day |= mention.origin.is_looked_up
            self.add_value(Decimal(moment.day), DAY_OF_MONTH, mention)
        self._moments[moment].append(mention)
        if isinstance(moment, Day) and moment.year:
            self.add_value(Decimal(moment.year), NAME, mention)
            if moment.day:
                self._moments[Day(moment.year, moment.month, 0)].append(mention)
                self._moments[Day(-1, moment.month, moment.day)].append(mention)

    def contains(self, text: str) -> bool:
        return any(text in known for known in self._texts)

    def mentions(self, figure: Figure, sentence: str, *, rounded: bool = False) -> list[Mention]:
        """Every place that has this very value or, with `rounded`, one that rounds to it."""
        found = [] if rounded else [mention for moment in figure.moments for mention in self._at(moment)]
        return [*found, *self._worth(probes(figure, sentence, rounded=rounded), is_common(figure))]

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


def meanings(figure: Figure) -> list[object]:
    return [*figure.moments, *(reading.value for reading in figure.readings)]


def _is_point(probe: Probe) -> bool:
    return probe.high - probe.low < Decimal("1e-9")
