"""When a figure in a reply and a value in the evidence are the same."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from relevo.guard.figures import BARE, DAY_OF_MONTH, NAME, REFERENCE, THING, Figure, Reading
from relevo.guard.lexicon import CONVERTIBLE, GAP, HEDGES, MEASURES, OPEN, any_of

# The unit of a value in a tool's result, which only its column's name could tell.
FIELD = "field"

_HEDGE = re.compile(rf"(?:{OPEN}|(?=[~≈]))({any_of(HEDGES)}){GAP}\Z")
_FAMILIES = {unit: family for family in CONVERTIBLE for unit in family}
# A third of an hour has no exact decimal.
_SLACK = Decimal("1e-20")


class Probe(NamedTuple):
    """A range of values that would bear a reading out."""

    low: Decimal
    high: Decimal
    unit: str
    # The one unit that the evidence must have, when the reading was converted to it.
    only: str | None = None


def is_common(figure: Figure) -> bool:
    """Whether it is likely to be in any long text by chance: two significant digits at most, or a year."""
    if not figure.readings or figure.moments:
        return False
    value = abs(figure.readings[0].value)
    return len(value.normalize().as_tuple().digits) <= 2 or is_year(figure.readings[0])


def probes(figure: Figure, sentence: str, *, rounded: bool) -> Iterator[Probe]:
    """For the exact value or, with `rounded`, for all that honestly round to it. `sentence` is in lower case."""
    hedge = _HEDGE.search(sentence, max(0, figure.start - 24), figure.start) if rounded else None
    for reading in figure.readings:
        value, unit = reading.value, reading.unit
        below, above = _leeway(reading, HEDGES[hedge[1]] if hedge else None) if rounded else (_SLACK, _SLACK)
        # "Fell by 5" is -5, but -5 is never 5.
        ranges = [(value - below, value + above), (-value - above, -value + below)]
        for low, high in ranges if value > 0 else ranges[:1]:
            yield Probe(low, high, unit)
            if unit == "percent":
                yield Probe(low / 100, high / 100, unit, FIELD)
            for other, size in _FAMILIES.get(unit, {}).items():
                if other != unit:
                    own = _FAMILIES[unit][unit]
                    yield Probe(low * own / size, high * own / size, unit, other)


def units_agree(probe: Probe, found: str, common: bool) -> bool:
    """Two different measures never do. A common number must also count the same sort of thing."""
    said = probe.unit
    if probe.only is not None:
        return found == probe.only
    if DAY_OF_MONTH in (said, found):
        return said == found
    if found in (said, BARE, FIELD):
        return True
    if found in (NAME, REFERENCE):
        return said not in MEASURES and (found == NAME or not common)
    if found == THING:
        return said == BARE or not common
    return said == BARE or (said not in MEASURES and not common)


def is_year(reading: Reading) -> bool:
    return reading.unit not in MEASURES and reading.step == 1 and 1000 < reading.value < 2100


def _leeway(reading: Reading, hedge: str | None) -> tuple[Decimal, Decimal]:
    """How far below and above the stated value the true one may be."""
    value, step = abs(reading.value), reading.step
    if reading.unit == REFERENCE:
        return _SLACK, _SLACK
    if hedge is None:
        # A bare 3 is not taken for 2.6.
        half = step / 2 if value >= 10 * step or step != 1 or reading.unit == "percent" else _SLACK
        return half, half
    last_digit = Decimal(1).scaleb(int(value.normalize().as_tuple().exponent))
    reach = max(step, min(last_digit, value / 5))
    if hedge == "about":
        return reach / 2, reach / 2
    return (_SLACK, reach - _SLACK) if hedge == "above" else (reach - _SLACK, _SLACK)
