"""When an agent runs: a schedule as people write it, and the moments that it stands for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice, pairwise, product
from zoneinfo import ZoneInfo

from infra.text import folded
from relevo.sqltools.problems import Mistake

SHORTEST_MINUTES = 5
_DAY_MINUTES = 24 * 60
# The longest wait for a 29 February.
_LOOK_AHEAD_DAYS = 8 * 366
_EPOCH = datetime.fromtimestamp(0, UTC)
_EXAMPLES = "daily 08:00; weekdays 08:00, 16:30; mon, thu 09:00; monthly 1 07:00; every 15 minutes; 0 8 * * 1-5"

_WEEK = (
    "sunday domingo",
    "monday lunes",
    "tuesday martes",
    "wednesday miercoles",
    "thursday jueves",
    "friday viernes",
    "saturday sabado",
)
_WEEKDAYS = {
    spelling: str(number)
    for number, names in enumerate(_WEEK)
    for name in names.split()
    for spelling in (name, f"{name}s", name[:3])
}
_WEEKDAYS |= dict.fromkeys(["daily", "day", "days", "diario", "diariamente", "dia", "dias"], "*")
_WEEKDAYS |= dict.fromkeys(["weekday", "weekdays", "laborable", "laborables"], "1-5")
_WEEKDAYS |= dict.fromkeys(["weekend", "weekends"], "0,6")
_YEAR = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTHS = {name: str(number) for number, name in enumerate(_YEAR, 1)}
_FILLER = re.compile(r"\b(at|on|and|every|each|weekly|a las?|a(?= diario)|y|cada|todos|los|el)\b|,")
_TIME = re.compile(r"(?<![\d:])(\d\d?)(?:[:.h](\d\d)(?::00)?|(?= ?[ap]m)) ?([ap]m)?(?![\d:])")


@dataclass(frozen=True)
class Calendar:
    """A moment matches if every field does. Sunday is 0."""

    minutes: tuple[int, ...]
    hours: tuple[int, ...]
    days: tuple[int, ...]
    months: tuple[int, ...]
    weekdays: tuple[int, ...]

    def has(self, day: date) -> bool:
        return day.day in self.days and day.month in self.months and day.isoweekday() % 7 in self.weekdays


@dataclass(frozen=True)
class Timetable:
    """Times on the wall clock, or else a fixed interval, which clock changes don't touch."""

    calendars: tuple[Calendar, ...] = ()
    every: timedelta | None = None

    def times_on(self, day: date) -> list[datetime]:
        found = {clock for one in self.calendars if one.has(day) for clock in product(one.hours, one.minutes)}
        return [datetime.combine(day, time(*clock)) for clock in sorted(found)]

    def after(self, moment: datetime, zone: ZoneInfo) -> Iterator[datetime]:
        """In UTC, each once."""
        if self.every:
            first = (moment - _EPOCH) // self.every + 1
            yield from (_EPOCH + self.every * count for count in range(first, first + _LOOK_AHEAD_DAYS))
            return
        yesterday = moment.astimezone(zone).date() - timedelta(days=1)
        for ahead in range(_LOOK_AHEAD_DAYS):
            walls = self.times_on(yesterday + timedelta(days=ahead))
            for due in sorted({_moment(wall, zone) for wall in walls}):
                if due > moment:
                    yield (moment := due)

    def moved(self, zone: ZoneInfo, year: int) -> list[datetime]:
        """What the wall clock shows when a time that it skips, in this year or the next, comes instead."""
        walls = [wall for day in _days_around_changes(zone, year) for wall in self.times_on(day)]
        shown = {_moment(wall, zone).astimezone(zone).replace(tzinfo=None) for wall in walls}
        return sorted(shown - set(walls))


def _moment(wall: datetime, zone: ZoneInfo) -> datetime:
    """A time that the clock skips moves on by as much. One that it repeats is the second, as Temporal has it."""
    return max(wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))


@lru_cache(maxsize=200)
def _days_around_changes(zone: ZoneInfo, year: int) -> list[date]:
    noons = (datetime(year, 1, 1, 12, tzinfo=zone) + timedelta(days=ahead) for ahead in range(2 * 366))
    return [noon.date() for pair in pairwise(noons) if pair[0].utcoffset() != pair[1].utcoffset() for noon in pair]


@lru_cache(maxsize=2_000)
def read_timetable(written: str) -> Timetable:
    text = folded(written).removeprefix("cron").lstrip(": ")
    if interval := re.fullmatch(r"hourly|(?:every|cada) (\d{1,6})? ?(m|min|minut[eo]s?|h|hours?|horas?)", text):
        minutes = int(interval[1] or 1) * (1 if (interval[2] or "h")[0] == "m" else 60)
        if not SHORTEST_MINUTES <= minutes <= _DAY_MINUTES:
            raise Mistake(
                f"An interval is {SHORTEST_MINUTES} minutes to 24 hours.",
                f"Un intervalo va de {SHORTEST_MINUTES} minutos a 24 horas.",
            )
        return Timetable(every=timedelta(minutes=minutes))
    is_cron = len(text.split()) == 5 and not _TIME.search(text)
    try:
        table = Timetable(tuple(_cron(*text.split()) if is_cron else _worded(text)))
    except Mistake:
        raise
    except ValueError:
        raise Mistake(
            f"“{written[:60]}” is not a schedule. Write one like these: {_EXAMPLES}.",
            f"«{written[:60]}» no es un horario. Escribe uno como estos: {_EXAMPLES}.",
        ) from None
    clocks = sorted({60 * hour + minute for one in table.calendars for hour, minute in product(one.hours, one.minutes)})
    if any(late - early < SHORTEST_MINUTES for early, late in pairwise([*clocks, clocks[0] + _DAY_MINUTES])):
        raise Mistake(
            f"Runs are at least {SHORTEST_MINUTES} minutes apart.",
            f"Entre dos ejecuciones pasan al menos {SHORTEST_MINUTES} minutos.",
        )
    if not any(islice(table.after(_EPOCH, ZoneInfo("UTC")), 1)):
        raise Mistake("No such day ever comes.", "Ese día no llega nunca.")
    return table


def _cron(minute: str, hour: str, day: str, month: str, weekday: str) -> list[Calendar]:
    """As cron has it, naming both the day of the month and the day of the week means either."""
    either = [(day, "*"), ("*", weekday)] if "*" not in day + weekday else [(day, weekday)]
    return [
        Calendar(
            _field(minute, 0, 59),
            _field(hour, 0, 23),
            _field(days, 1, 31),
            _field(_numbered(month, _MONTHS), 1, 12),
            tuple(sorted({number % 7 for number in _field(_numbered(weekdays, _WEEKDAYS), 0, 7)})),
        )
        for days, weekdays in either
    ]


def _worded(text: str) -> list[Calendar]:
    times = _TIME.findall(text)
    words = re.sub(r" +(?:to|a|-) +", "-", _FILLER.sub(" ", _TIME.sub(" ", text))).split()
    if not times or not words or any(half and not 1 <= int(hour) <= 12 for hour, _, half in times):
        raise ValueError(text)
    if words[0] in ("monthly", "mensual"):
        days, weekdays = ",".join(words[1:]), "*"
        if max(_field(days, 1, 31)) > 28:
            raise Mistake(
                "Choose a day up to 28, which every month has.", "Elige un día hasta el 28, que todo mes tiene."
            )
    elif any(map(str.isdigit, "".join(words))):
        raise ValueError(text)
    else:
        days, weekdays = "*", ",".join(words)
    clocks = [(int(hour) % 12 + 12 * (half == "pm") if half else hour, minute or "0") for hour, minute, half in times]
    return [one for hour, minute in clocks for one in _cron(minute, str(hour), days, "*", weekdays)]


def _numbered(field: str, names: dict[str, str]) -> str:
    return re.sub(r"[a-z]+", lambda name: names.get(name[0], name[0]), field)


def _field(written: str, least: int, most: int) -> tuple[int, ...]:
    found: set[int] = set()
    for part in written.split(","):
        if not (parts := re.fullmatch(r"(?:\*|([0-9]{1,2})(?:-([0-9]{1,2}))?)(?:/([0-9]{1,2}))?", part)):
            raise ValueError(part)
        first = int(parts[1] or least)
        last = int(parts[2] or (most if parts[3] or not parts[1] else first))
        # Friday to Sunday.
        last = 7 if (most, last) == (7, 0) and first else last
        if not least <= first <= last <= most:
            raise ValueError(part)
        found.update(range(first, last + 1, int(parts[3] or 1)))
    return tuple(sorted(found))
