"""Dates as arguments. Each one stands for a stretch of time: a year, a month, a day or a single moment."""

import calendar
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from relevo.sqltools.problems import Mistake

FORMS = "YYYY-MM-DD, YYYY-MM, YYYY, today, today-7, this_month, last_month, month-3, this_year or last_year"
_NAMED = {"this_month": "month-0", "last_month": "month-1", "this_year": "year-0", "last_year": "year-1"}
_ANY_DAY = date(2000, 1, 1)


@dataclass(frozen=True)
class Days:
    first: date
    last: date


def checked(text: str) -> str:
    read(text, _ANY_DAY)
    return text


def read(text: str, today: date) -> Days | datetime:
    """Day-first and month-first dates are refused, because 01/02 could be either."""
    text = text.strip().lower()
    try:
        if moved := re.fullmatch(r"(?:today|hoy) ?(?:([+-]) ?(\d{1,5}))?", text):
            day = today + timedelta(days=int(moved[1] + moved[2]) if moved[1] else 0)
            return Days(day, day)
        text = _NAMED.get(text.replace(" ", "_"), text)
        if moved := re.fullmatch(r"(month|year) ?([+-]) ?(\d{1,4})", text):
            steps = int(moved[2] + moved[3])
            year, month = divmod(today.year * 12 + today.month - 1 + steps, 12)
            text = f"{year:04}-{month + 1}" if moved[1] == "month" else f"{today.year + steps:04}"
        if parts := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text):
            year, month = int(parts[1]), int(parts[2] or 12)
            last = date(year, month, int(parts[3] or calendar.monthrange(year, month)[1]))
            return Days(last if parts[3] else date(year, month if parts[2] else 1, 1), last)
        if re.match(r"\d{4}-\d\d-\d\d[t ]\d\d", text):
            return datetime.fromisoformat(text.upper())
    except ValueError:
        pass
    raise Mistake(
        f"“{text[:40]}” is not a date with its year first. Write {FORMS}.",
        f"«{text[:40]}» no es una fecha con el año delante. Escribe {FORMS.replace(' or ', ' o ')}.",
    )


def as_days(stretch: Days | datetime, zone: ZoneInfo) -> Days:
    if isinstance(stretch, Days):
        return stretch
    day = _on_the_wall(stretch, zone).date()
    return Days(day, day)


def as_moments(stretch: Days | datetime, zone: ZoneInfo, *, in_utc: bool) -> tuple[datetime, datetime]:
    """Its first moment and the first one after it, in UTC or as the source's clocks show them. Neither has a zone."""
    if isinstance(stretch, datetime):
        moment = _in_utc(stretch, zone) if in_utc else _on_the_wall(stretch, zone)
        return moment, _moved(moment, timedelta(microseconds=1))
    start = datetime.combine(stretch.first, time())
    end = _moved(datetime.combine(stretch.last, time()), timedelta(days=1))
    return (_in_utc(start, zone), _in_utc(end, zone)) if in_utc else (start, end)


def _in_utc(moment: datetime, zone: ZoneInfo) -> datetime:
    offset = moment.replace(tzinfo=moment.tzinfo or zone).utcoffset() or timedelta()
    return _moved(moment.replace(tzinfo=None), -offset)


def _on_the_wall(moment: datetime, zone: ZoneInfo) -> datetime:
    if moment.tzinfo is None or moment.year in (1, 9999):
        return moment.replace(tzinfo=None)
    return moment.astimezone(UTC).astimezone(zone).replace(tzinfo=None)


def _moved(moment: datetime, by: timedelta) -> datetime:
    try:
        return moment + by
    except OverflowError:
        return datetime.combine(date.max, time.max) if by > timedelta() else datetime.combine(date.min, time.min)
