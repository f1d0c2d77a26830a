"""Finds the figures in a text: numbers with their units, durations, dates and times."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from relevo.guard import lexicon
from relevo.guard.lexicon import ARTICLES, CLOSE, GAP, MONTHS, NUMBERS, OPEN, SCALES, UNITS, any_of, lowered
from relevo.guard.moments import Clock, Day, Found, read_moments
from relevo.guard.numerals import Amount, read_digits, read_words

# Beside the lexicon's measures, a number can be bare, count some other thing, point to a part of a text, or name one.
BARE, THING, REFERENCE, NAME = "", "thing", "reference", "name"
DAY_OF_MONTH = "day of month"


class Reading(NamedTuple):
    value: Decimal
    step: Decimal
    unit: str


@dataclass(slots=True)
class Figure:
    """It is true if any one of its readings or moments is."""

    start: int
    end: int
    readings: list[Reading]
    moments: tuple[Day | Clock, ...] = ()


# The words that a reply's figure can start with, months apart.
OPENING_WORDS = frozenset({*NUMBERS, *SCALES, "primero", "media hora", "half an hour"}).difference(
    ("un", "una", "one"), lexicon.PLURAL_SCALES
)
_START = re.compile(rf"\d|{OPEN}{any_of({*OPENING_WORDS, *ARTICLES, *MONTHS})}{CLOSE}")
_NOT_PROSE = re.compile(r"https?://[^\s)>\]|]+|(?<=\]\()[^\s)]+|<!-- page: \d+ -->")
_REST_OF_CODE = re.compile(r"[^\W_]*(?:(?:[-–_/]|[.,:](?=\d))[^\W_]+)*")
_IN_CODE = re.compile(r"(?:(?<=[^\W\d_][-_])|(?<=[^\W_]))(?<!eur)(?<!usd)")
_OUTLINE = re.compile(r"\d{1,3}(?:\.\d{1,2}){2,}(?!\d)")
_ORDINAL = re.compile(rf"\.?(?:[ºª](?!c)|er{CLOSE})")
_SUBPART = re.compile(r"[.,]\d")
_WHOLE = re.compile(r"\d+")
_UNIT_WORDS = rf"{any_of(w for w in UNITS if w[-1].isalnum())}{CLOSE}|{any_of(w for w in UNITS if not w[-1].isalnum())}"
_QUALIFIER = (
    r"de |primer[oa]s |últim[oa]s |(?:working|business|calendar|natural|full|straight|consecutive|more|extra|us) "
)
_UNIT = re.compile(rf"{GAP}-?(?:{_QUALIFIER})?({_UNIT_WORDS})")
_NEXT_WORD = re.compile(rf"{GAP}([^\W\d_]+)")
_POINTS = re.compile(rf"{GAP}(?:puntos|points){CLOSE}")
_TIMES = re.compile(rf"x{CLOSE}")
_CURRENCY_BEFORE = re.compile(rf"(?<!\d)(?<!\d )([€$£]|{OPEN}(?:eur|usd|gbp|mxn)) ?\Z")
_MINUS_BEFORE = re.compile(r"(?:(?<![^\s(\[|*_`:=~≈€$£])[-–]|−)\Z")
_REFERENCE_BEFORE = re.compile(rf"{OPEN}{any_of(lexicon.REFERENCES)}{GAP}\Z")
_DAY_BEFORE = re.compile(r"\b(?:d?el|al|d[ií]a|lunes|martes|miércoles|jueves|viernes|sábado|domingo|[a-z]{3,6}day) \Z")
_HALF_BEFORE = re.compile(r"(?:medio|media|half a) \Z")
_LIST_NUMBER = re.compile(r"(?<![^\n])[ >*#-]{0,12}\d{1,3}[.)]\Z")
_JOINER = re.compile(r" ?[-–] ?|,? (?:y|a|al|o|and|to|or) |, ")
_HALF_HOUR = re.compile(r"media hora|half an hour")
_AND_A_HALF = re.compile(r" y medi[ao]\b| and a half\b")
_SMALLER_PART = re.compile(rf"{GAP}(?:,|y |and |con )?{GAP}(?=[^\W_])")
_MINUTE_MARK = re.compile(rf" ?m{CLOSE}|(?<=h\d\d)")
_SECONDS = lexicon.CONVERTIBLE[0]
_SPANISH = re.compile(r"\b(?:el|la|los|las|de|del|en|que|y|son|hay|por|con|es|días|años|meses|horas)\b")
_IDIOM = re.compile(
    r"mil (?:gracias|disculpas)|(?<=por )ciento|ten (?:en|a mano|cuidado|presente|por|el|la|l[oa]s|tus?|paciencia)\b"
)


def figures_in(text: str, *, as_evidence: bool = False) -> list[Figure]:
    """Evidence is read generously: "un mes" supports "1 mes", and "PED-1042" supports "pedido 1042"."""
    text = lowered(text)
    if "//" in text or "](" in text or "<!" in text:
        text = _NOT_PROSE.sub(lambda match: " " * len(match[0]), text)
    found: list[Figure] = []
    at = 0
    while match := _START.search(text, at):
        figures, at = _read(text, match, found[-1] if found else None, as_evidence)
        found += figures
    return found


def _read(text: str, match: re.Match[str], last: Figure | None, generous: bool) -> tuple[list[Figure], int]:
    start, word = match.start(), match[0]
    in_digits = word.isdecimal()
    if in_digits and _IN_CODE.match(text, start) and not (last and last.end == start - 1):
        return _code(text, start, generous)
    if moments := read_moments(text, start):
        return list(map(_moment, moments)), moments[-1].end
    joined = last if last and _JOINER.fullmatch(text, last.end, start) else None
    if in_digits:
        if _before(_REFERENCE_BEFORE, text, start) or (joined and _continues_references(text, joined, start)):
            return _references(text, start)
        if _OUTLINE.match(text, start):
            return _code(text, start, generous)
        if text[start - 1 : start] == "." and text[start - 2 : start - 1] in " (=<>":
            start -= 1
        amounts, end = read_digits(text, start)
        if _ORDINAL.match(text, end) or (
            text[end : end + 1].isalpha()
            and not (_UNIT.match(text, end) or _TIMES.match(text, end) or text[end] == "h")
        ):
            return _code(text, start, generous)
        if generous and text[end + 1 : end + 2] == " " and _before(_LIST_NUMBER, text, end + 1):
            return _references(text, start)
    elif half := _HALF_HOUR.match(text, start):
        return [Figure(start, half.end(), [Reading(Decimal(30), Decimal(1), "minute")])], half.end()
    elif _is_number(text, match, generous):
        amounts, end = read_words(text, start)
        if _before(_REFERENCE_BEFORE, text, start):
            return [Figure(start, end, [Reading(*amounts[0], REFERENCE)])], end
        if word in SCALES and _before(_HALF_BEFORE, text, start):
            amounts = [Amount(value / 2, step / 10) for value, step in amounts]
    else:
        return [], match.end()
    figure = _measured(text, start, end, amounts)
    if word in ARTICLES and figure.readings[0].unit not in lexicon.MEASURES and amounts[0].value == 1:
        return [], end
    if joined and joined.readings and (scale := SCALES.get(text[start:end].rpartition(" ")[2])):
        joined.readings += [Reading(value * scale, step * scale, unit) for value, step, unit in joined.readings]
    if generous and joined and joined.readings and joined.readings[0].unit == BARE:
        # "18 to 30 years" says "18 years".
        joined.readings += [one._replace(unit=figure.readings[0].unit) for one in joined.readings]
    return [figure], figure.end


def _continues_references(text: str, last: Figure, start: int) -> bool:
    """As the 35 does in "articles 34 and 35"."""
    if not last.readings or last.readings[0].unit != REFERENCE:
        return False
    return "," not in text[last.end : start] and not _UNIT.match(text, read_digits(text, start)[1])


def _is_number(text: str, match: re.Match[str], generous: bool) -> bool:
    word, start = match[0], match.start()
    if word == "once":
        return bool(_SPANISH.search(text, max(0, start - 40), start + 40))
    if word in ARTICLES:
        return generous
    return (word in NUMBERS or word in SCALES) and not _IDIOM.match(text, start)


def _before(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, at - 16), at)


def _code(text: str, start: int, generous: bool) -> tuple[list[Figure], int]:
    rest = _REST_OF_CODE.match(text, start)
    assert rest
    end = max(rest.end(), start + 1)
    numbers = _wholes(text, start, end, NAME) if generous else []
    return [number for number in numbers if number.end - number.start > 2], end


def _references(text: str, start: int) -> tuple[list[Figure], int]:
    """Article 34.3 is the third paragraph of article 34, and its source may never write the two together."""
    end = start
    while (number := _WHOLE.match(text, end)) and _SUBPART.match(text, end := number.end()):
        end += 1
    return _wholes(text, start, end, REFERENCE), end


def _wholes(text: str, start: int, end: int, unit: str) -> list[Figure]:
    numbers = _WHOLE.finditer(text, start, end)
    return [Figure(*number.span(), [Reading(Decimal(number[0]), Decimal(1), unit)]) for number in numbers]


def _moment(found: Found) -> Figure:
    first = found.meanings[0]
    # 7:30 may be a duration too.
    hours = [_in_hours(first.hour * 3600 + first.minute * 60, 60)] if isinstance(first, Clock) else []
    return Figure(found.start, found.end, hours, found.meanings)


def _in_hours(seconds: Decimal | int, step: Decimal | int) -> Reading:
    return Reading(Decimal(seconds) / 3600, Decimal(step) / 3600, "hour")


def _measured(text: str, start: int, end: int, amounts: list[Amount]) -> Figure:
    """The number with its sign and its unit."""
    unit, negative = BARE, False
    for _ in range(2):
        if not negative and _MINUS_BEFORE.search(text, max(0, start - 1), start):
            negative, start = True, start - 1
        if not unit and (currency := _CURRENCY_BEFORE.search(text, max(0, start - 4), start)):
            unit = UNITS[currency[1]]
            start = currency.start() if len(currency[1]) == 1 else start
    if half := _AND_A_HALF.match(text, end):
        amounts, end = _plus_half(amounts), half.end()
    if following := _UNIT.match(text, end):
        if unit and following[1] == "m":
            amounts = [Amount(value * 10**6, step * 10**6) for value, step in amounts]
        unit, end = unit or UNITS[following[1]], following.end()
        if half := _AND_A_HALF.match(text, end):
            amounts, end = _plus_half(amounts), half.end()
    elif text.startswith("h", end):
        unit, end = "hour", end + 1
    elif not unit and (word := _NEXT_WORD.match(text, end)) and word[1] not in lexicon.FUNCTION_WORDS:
        unit = THING
    readings = [Reading(value, step, unit) for value, step in amounts]
    if unit == THING and _POINTS.match(text, end):
        readings += [Reading(value, step, "percent") for value, step in amounts]
    if unit in (BARE, THING) and _before(_DAY_BEFORE, text, start):
        readings += [Reading(value, step, DAY_OF_MONTH) for value, step in amounts]
    if unit in _SECONDS:
        readings, end = _duration(text, end, readings)
    elif following and following[0].endswith("m") and unit == "metre":
        readings += [Reading(value * 10**6, step * 10**6, BARE) for value, step in amounts]
    return Figure(start, end, [one._replace(value=-one.value) for one in readings] if negative else readings)


def _plus_half(amounts: list[Amount]) -> list[Amount]:
    return [Amount(value + step / 2, step / 10) for value, step in amounts]


def _duration(text: str, end: int, readings: list[Reading]) -> tuple[list[Reading], int]:
    """Adds the minutes that follow hours, and the seconds that follow minutes."""
    value, _, unit = readings[0]
    seconds = value * _SECONDS[unit]
    while unit != "second" and (gap := _SMALLER_PART.match(text, end)):
        amounts, after = (read_digits if text[gap.end()].isdecimal() else read_words)(text, gap.end())
        named = _UNIT.match(text, after)
        mark = named if named and named[1] != "m" else _MINUTE_MARK.match(text, after)
        smaller = UNITS[mark[1]] if mark and mark is named else "minute"
        if not mark or after == gap.end() or _SECONDS.get(smaller, 3600) >= _SECONDS[unit] or amounts[0].value >= 60:
            break
        seconds, unit, end = seconds + amounts[0].value * _SECONDS[smaller], smaller, mark.end()
        step = amounts[0].step * _SECONDS[unit]
        readings = [Reading(seconds / _SECONDS[unit], amounts[0].step, unit), _in_hours(seconds, step)]
    return readings, end
