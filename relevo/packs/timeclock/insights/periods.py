"""Periods as people and models name them, in Spanish or English."""

import re
from calendar import monthrange
from datetime import date, timedelta
from itertools import pairwise

from infra.errors import Invalid
from infra.text import folded
from relevo.packs.timeclock.engine import monday_of
from relevo.packs.timeclock.record.checks import check_days

LONGEST_DAYS = 366
_MONTHS = (
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "january february march april may june july august september october november december",
)
WEEKDAYS = {
    "es": ("lunes", "martes", "miércoles", "jueves", "viernes", "sábado", "domingo"),
    "en": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
}
_MONTH_NUMBERS = {name: number for names in _MONTHS for number, name in enumerate(names.split(), 1)}
_WEEKDAY_NUMBERS = {folded(name): number for names in WEEKDAYS.values() for number, name in enumerate(names)}
_COUNT_WORDS = ("un|una|a|one", "dos|two", "tres|three", "cuatro|four", "cinco|five", "seis|six")
_COUNTS = {word: number for number, words in enumerate(_COUNT_WORDS, 1) for word in words.split("|")}
_COUNT = rf"\d{{1,3}}|{'|'.join(_COUNTS)}"
_UNIT = r"dias?|days?|semanas?|weeks?|mes|meses|months?"
# "May I see…" names no month.
_MONTH = "|".join(_MONTH_NUMBERS).replace("|may|", r"|may(?! i\b)|")
_NTH = r"(\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?:del? |of )?(\d{4}))?"
_DAYS = re.compile(
    rf"\b(?:(\d{{4}})-(\d\d?)-(\d\d?)(?:t[\d:]+z?)?|(\d\d?)[/.-](\d\d?)[/.-](\d{{4}}|\d\d)|(\d\d?)/(\d\d?)"
    rf"|(?:{_NTH}(?: ?- ?| (?:al?|y el|to|and) ))?{_NTH} (?:de |of )?({_MONTH}){_YEAR}|({_MONTH}) {_NTH}{_YEAR})\b"
)
_NAMED = re.compile(
    rf"\b(?:(?:ultim[oa]s|last|past) (?P<latest>(?:{_COUNT}) (?:{_UNIT}))"
    rf"|hace (?P<ago>(?:{_COUNT}) (?:{_UNIT}))|(?P<ago_>(?:{_COUNT}) (?:{_UNIT})) ago"
    r"|(?P<unread>trimestre|semestre|quincena|fin de semana|quarter|fortnight|weekend)"
    r"|(?P<last_week>semana (?:pasada|anterior)|(?:last|previous) week|(?:ultima|pasada) semana)"
    r"|(?P<next_week>semana (?:que viene|proxima)|next week|proxima semana)"
    r"|(?P<last_month>mes (?:pasado|anterior)|(?:last|previous) month|(?:ultimo|pasado) mes)"
    r"|(?P<next_month>mes (?:que viene|proximo)|next month|proximo mes)"
    r"|(?P<last_year>ano (?:pasado|anterior)|(?:last|previous) year)"
    r"|(?P<before_yesterday>anteayer|antes de ayer|day before yesterday)|(?P<yesterday>ayer|anoche|yesterday)"
    rf"|(?P<month_name>{_MONTH})(?:,? (?:del? |of )?(?P<its_year>\d{{4}}))?"
    r"|(?P<year_number>20\d\d)(?:-(?P<month_number>0[1-9]|1[0-2]))?"
    rf"|(?P<weekday>{'|'.join(_WEEKDAY_NUMBERS)})(?P<of_last_week> (?:de la semana pasada|(?:of )?last week))?"
    r"|(?P<today>hoy|today|ahora|now)|(?P<week>semana(?:l|les)?|week(?:ly)?)"
    r"|(?P<month>mes|mensual(?:es)?|month(?:ly)?)|(?P<year>ano|anual(?:es)?|year(?:ly)?))\b"
)
_VAGUE = ("today", "week", "month", "year")
_UNTIL = re.compile(r" (al?|hasta|y|to|until|and|-)( el| la)? ")


def period_words(question: str) -> str | None:
    """The part of a question that names its period, for `read_period`."""
    text = folded(question)
    if not (ends := _ends(text)):
        return None
    since = re.search(r"\b(desde( el)?|since) $", text[: ends[0].start()])
    return text[(since or ends[0]).start() : ends[-1].end()][:200]


def read_period(words: str, today: date) -> tuple[date, date]:
    """Both days are included. A month or a day with no year is the latest that has begun."""
    text = folded(words.replace("_", " "))
    try:
        days: list[date] = []
        for end in _ends(text):
            # The end of a range is read as seen from a year after its start.
            is_undated = end.re is _DAYS or end.lastgroup == "month_name"
            seen_from = days[0] + timedelta(364) if days and is_undated else today
            days += _days(end, seen_from) if end.re is _DAYS else _named(end, seen_from)
        if days and text.startswith(("desde ", "since ")) and not _UNTIL.search(text):
            days.append(today)
    except (ValueError, OverflowError, KeyError):
        days = []
    if not days:
        raise Invalid(
            f"“{words[:60]}” can't be read as a period. Say today, last week, month, March 2026 or 2026-03-05.",
            es=f"«{words[:60]}» no se entiende como periodo. Di hoy, semana pasada, mes, marzo de 2026 o 05/03/2026.",
        )
    check_days(days[0], days[-1], longest=LONGEST_DAYS)
    return days[0], days[-1]


def _ends(text: str) -> list[re.Match[str]]:
    """The one or two places that name a time. Of two that are no range, the more precise."""
    days = list(_DAYS.finditer(text))
    named = [
        one for one in _NAMED.finditer(text) if not any(d.start() < one.end() and one.start() < d.end() for d in days)
    ]
    for first, last in pairwise(sorted(days + named, key=re.Match.start)):
        if _UNTIL.fullmatch(text, first.end(), last.start()):
            return [first, last]
    return days[:2] or sorted(named, key=lambda one: one.lastgroup in _VAGUE)[:1]


def _days(match: re.Match[str], today: date) -> list[date]:
    iso, numeric, short = match.groups()[:3], match.groups()[3:6], match.groups()[6:8]
    if iso[0]:
        return [date(*map(int, iso))]
    if numeric[0]:
        return [date(int(numeric[2]) % 2000 + 2000, int(numeric[1]), int(numeric[0]))]
    if short[0]:
        month, year, numbers = int(short[1]), None, [short[0]]
    else:
        month, year = _MONTH_NUMBERS[match[11] or match[13]], match[12] or match[15]
        numbers = [number for number in (match[9], match[10], match[14]) if number]
    latest = today.year - ((month, int(numbers[0])) > (today.month, today.day))
    return [date(int(year or latest), month, int(number)) for number in numbers]


def _named(match: re.Match[str], today: date) -> tuple[date, date]:
    monday = monday_of(today)
    if amount := match["latest"] or match["ago"] or match["ago_"]:
        number, unit = amount.split()
        count, length = _COUNTS.get(number) or int(number), {"d": 1, "s": 7, "w": 7, "m": 30}[unit[0]]
        if match["latest"]:
            return today - timedelta(count * length - 1), today
        if length == 30:
            return _month(today.year, today.month - count)
        day = (monday if length == 7 else today) - timedelta(count * length)
        return day, day + timedelta(length - 1)
    if name := match["month_name"]:
        month = _MONTH_NUMBERS[name]
        return _month(int(match["its_year"] or today.year - (month > today.month)), month)
    if year := match["year_number"]:
        return _month(int(year), int(match["month_number"])) if match["month_number"] else _year(int(year))
    if name := match["weekday"]:
        day = monday + timedelta(_WEEKDAY_NUMBERS[name])
        day -= timedelta(7 if match["of_last_week"] or day > today else 0)
        return day, day
    return {
        "today": (today, today),
        "yesterday": (today - timedelta(1), today - timedelta(1)),
        "before_yesterday": (today - timedelta(2), today - timedelta(2)),
        "week": (monday, monday + timedelta(6)),
        "last_week": (monday - timedelta(7), monday - timedelta(1)),
        "month": _month(today.year, today.month),
        "last_month": _month(today.year, today.month - 1),
        "next_month": _month(today.year, today.month + 1),
        "next_week": (monday + timedelta(7), monday + timedelta(13)),
        "year": _year(today.year),
        "last_year": _year(today.year - 1),
    }[match.lastgroup or ""]


def _month(year: int, month: int) -> tuple[date, date]:
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    return date(year, month, 1), date(year, month, monthrange(year, month)[1])


def _year(year: int) -> tuple[date, date]:
    return date(year, 1, 1), date(year, 12, 31)
