"""Instants are whole seconds since 1970. These functions are the only bridge to a workplace's calendar."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

from infra.errors import Invalid
from infra.text import visible

MINUTE = 60
HOUR = 3600
DAY = 86400
DEFAULT_ZONE = "Europe/Madrid"
ONE_DAY = timedelta(days=1)
_EPOCH = date(1970, 1, 1).toordinal()


def zone_named(name: str) -> ZoneInfo:
    try:
        # "localtime" would be the host's zone.
        if name != "localtime":
            return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        if known := [zone for zone in available_timezones() if zone.lower() == name.strip().lower()]:
            return ZoneInfo(known[0])
    raise Invalid(
        f"“{visible(name[:60])}” is not a time zone. Write one like Europe/Madrid or Atlantic/Canary.",
        es=f"«{visible(name[:60])}» no es una zona horaria. Escribe una como Europe/Madrid o Atlantic/Canary.",
    )


def instant(day: date, clock: time, zone: ZoneInfo) -> int:
    return int(datetime.combine(day, clock, zone).timestamp())


def local(at: int, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(at, zone)


def midnight(day: date, zone: ZoneInfo) -> int:
    return _marks(day.toordinal(), zone)[0]


def day_of(at: int, zone: ZoneInfo) -> date:
    return datetime.fromtimestamp(at, zone).date()


def monday_of(day: date) -> date:
    return date.fromordinal(day.toordinal() - day.weekday())


def months_after(day: date, months: int) -> date:
    """The same day of the month, or the month's last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def days_between(first: date, last: date, step: int = 1) -> Iterator[date]:
    return map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1, step))


def night_seconds(start: int, end: int, zone: ZoneInfo) -> int:
    """How much of the span lies between 22:00 and 06:00."""
    ordinal = start // DAY + _EPOCH
    _, dawn, dusk, _ = _marks(ordinal, zone)
    if dawn <= start and end <= dusk:
        return 0
    total = 0
    for each in range(ordinal - 2, end // DAY + _EPOCH + 2):
        _, _, dusk, dawn = _marks(each, zone)
        if dusk < end and start < dawn:
            total += min(end, dawn) - max(start, dusk)
    return total


def clock_change(start: int, end: int, zone: ZoneInfo) -> int:
    """The seconds by which clocks went forward between two instants; negative when they went back."""
    before, after = local(start, zone).utcoffset(), local(end, zone).utcoffset()
    return 0 if before is None or after is None else int((after - before).total_seconds())


@lru_cache(maxsize=16384)
def _marks(ordinal: int, zone: ZoneInfo) -> tuple[int, int, int, int]:
    """A date's 00:00, 06:00 and 22:00, and the next one's 06:00."""
    day = date.fromordinal(ordinal)
    start, dawn, dusk = (instant(day, time(hour), zone) for hour in (0, 6, 22))
    return start, dawn, dusk, instant(day + ONE_DAY, time(6), zone)
