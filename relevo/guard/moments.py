"""Reads one date or one time of day."""

import re
from typing import NamedTuple

from relevo.guard.lexicon import CLOSE, MONTHS, NUMBERS, UNITS, any_of


class Day(NamedTuple):
    """Zero stands for a part that is not said."""

    year: int
    month: int
    day: int


class Clock(NamedTuple):
    hour: int
    minute: int


class Found(NamedTuple):
    start: int
    end: int
    # Any of these may be meant.
    meanings: tuple[Day | Clock, ...]


_DAY_WORDS = {word: day for word, day in NUMBERS.items() if 1 <= day <= 30} | {"primero": 1, "treinta y uno": 31}
_DAY_IN_DIGITS = rf"[0-3]?\d(?:st|nd|rd|th|\.?[º°])?{CLOSE}(?![:%]|[.,]\d)"
_DAY = rf"(?:{_DAY_IN_DIGITS}|{any_of(_DAY_WORDS)}{CLOSE})"
_UNTIL = r" ?[-–] ?| (?:al|a|y|y el|hasta el|to|and|through) "
_MONTH = rf"(?P<month>{any_of(MONTHS)}){CLOSE}"
_YEAR = r"(?P<year>[12]\d{3})(?!\d|[.,]\d)"
_OF_YEAR = rf"\.?(?:,? | del? | of | del año |[-/]){_YEAR}"
_EACH_DAY = re.compile(_DAY)
_DAY_FIRST = re.compile(rf"(?P<days>{_DAY}(?:(?:{_UNTIL}|, ){_DAY}){{0,6}})(?: de | of |[ /-]){_MONTH}(?:{_OF_YEAR})?")
_MONTH_FIRST = re.compile(rf"{_MONTH}\.? (?P<days>{_DAY_IN_DIGITS}(?:(?:{_UNTIL}){_DAY_IN_DIGITS})?)(?:{_OF_YEAR})?")
_MONTH_OF_YEAR = re.compile(_MONTH + _OF_YEAR)
_YEAR_FIRST = re.compile(r"([12]\d{3})(?:([-/.])(\d\d?)\2(\d\d?)|-(0[1-9]|1[0-2]))(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|\d\d)(?!\d|[.,]\d)")
_SHORT = re.compile(rf"(\d\d)/(\d\d|[12]\d{{3}})(?![\d/]| {any_of(UNITS)}{CLOSE})")
_HALF_DAY = r" ?(?P<half>[ap])\.? ?m\b| de la (?P<part>mañana|madrugada|tarde|noche)"
_CLOCK = re.compile(
    rf"t?(?P<hour>\d{{1,3}}|{any_of(word for word, hour in NUMBERS.items() if hour <= 12)})"
    r"(?::(?P<minute>[0-5]\d)(?::[0-5]\d(?:\.\d+)?(?:z|[+-]\d\d:\d\d(?!:))?)?(?!\d))?"
    rf"(?:{_HALF_DAY})?"
)
# Also a verb, an adverb and a noun.
_DOUBTFUL_MONTHS = ("may", "ago", "mar")


def read_moments(text: str, start: int) -> list[Found]:
    """Several for "3 to 7 March", or for a date with its time; none if no date or time starts here."""
    if named := _DAY_FIRST.match(text, start) or _MONTH_FIRST.match(text, start):
        return _named(named)
    if month := _MONTH_OF_YEAR.match(text, start):
        return [Found(start, month.end(), (Day(int(month["year"]), MONTHS[month["month"]], 0),))]
    if date := _in_digits(text, start):
        return [date, *(_clock(text, date.end) if text.startswith("t", date.end) else ())]
    return _clock(text, start)


def _named(match: re.Match[str]) -> list[Found]:
    if match["month"] in _DOUBTFUL_MONTHS and not match["days"][0].isdecimal() and not match["year"]:
        return []
    year, month = int(match["year"] or 0), MONTHS[match["month"]]
    days = list(_EACH_DAY.finditer(match.string, *match.span("days")))
    numbers = [_DAY_WORDS.get(day[0]) or int(re.sub(r"\D", "", day[0])) for day in days]
    if not all(1 <= number <= 31 for number in numbers):
        return []
    return [
        Found(
            match.start() if day is days[0] else day.start(),
            match.end() if day is days[-1] else day.end(),
            (Day(year, month, number),),
        )
        for day, number in zip(days, numbers, strict=True)
    ]


def _in_digits(text: str, start: int) -> Found | None:
    if match := _YEAR_FIRST.match(text, start):
        days = [Day(int(match[1]), int(match[3] or match[5]), int(match[4] or 0))]
    elif (match := _YEAR_LAST.match(text, start)) and (match[2] != "." or len(match[4]) == 4 or len(match[0]) == 8):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        years = [year] if year > 99 else [2000 + year, 1900 + year]
        days = [day for year in years for day in (Day(year, second, first), Day(year, first, second))]
    elif match := _SHORT.match(text, start):
        first, second = int(match[1]), int(match[2])
        days = [Day(second, first, 0)] if second > 99 else [Day(0, second, first), Day(0, first, second)]
    else:
        return None
    real = tuple(day for day in days if 1 <= day.month <= 12 and day.day <= 31)
    return Found(start, match.end(), real) if real else None


def _clock(text: str, start: int) -> list[Found]:
    match = _CLOCK.match(text, start)
    if not match or not (match["minute"] or match["half"] or match["part"]):
        return []
    hour = NUMBERS[match["hour"]] if match["hour"].isalpha() else int(match["hour"])
    if hour <= 12 and (match["half"] or match["part"]):
        late = match["half"] == "p" or match["part"] == "tarde" or (match["part"] == "noche" and 6 <= hour < 12)
        hour = hour % 12 + 12 * late
    return [Found(match.start("hour"), match.end(), (Clock(hour, int(match["minute"] or 0)),))]
