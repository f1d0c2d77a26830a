"""Four signals in someone's last 90 days. Fixed rules that describe the past: nothing here is learnt."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from typing import Literal

from relevo.packs.timeclock.engine import MINUTE, Record
from relevo.packs.timeclock.insights.attendance import planned_span
from relevo.packs.timeclock.insights.wording import Voice

WINDOW_DAYS = 90
RECENT_DAYS = 30
STREAK_WITHIN = 15
# With fewer scheduled days there is no score, and with fewer on either side no comparison.
FEWEST_DAYS = 20
FEWEST_TO_COMPARE = 8
LATE_AFTER_SECONDS = 5 * MINUTE
# A swapped shift is not hours of lateness.
LATEST_SECONDS = 120 * MINUTE

Name = Literal["weekday", "streak", "trend", "lateness"]
Level = Literal["low", "medium", "high", "unknown"]
MOST_POINTS: dict[Name, int] = {"weekday": 30, "streak": 25, "trend": 20, "lateness": 20}


@dataclass(frozen=True)
class DueDay:
    day: date
    absent: bool
    late_seconds: int = 0


@dataclass(frozen=True)
class Signal:
    name: Name
    points: int
    explanation: str


@dataclass(frozen=True)
class Pattern:
    due_days: int
    absent_days: int
    # Empty, with no score, when the record is too short.
    signals: Sequence[Signal]

    @property
    def score(self) -> int | None:
        return sum(signal.points for signal in self.signals) if self.signals else None

    @property
    def level(self) -> Level:
        score = self.score
        return "unknown" if score is None else "low" if score < 30 else "medium" if score < 60 else "high"


def due_days(record: Record) -> list[DueDay]:
    """Scheduled days that are over, since the first clocking seen. Leave of any kind and holidays are not due."""
    if not record.workdays:
        return []
    days = []
    first = max(record.today - timedelta(WINDOW_DAYS), record.workdays[0].day)
    for day in record.days(first, record.today - timedelta(1)):
        if (span := planned_span(record, day.day)) and span[1] <= record.now:
            late = (day.shifts[0].start or span[0]) - span[0] if day.shifts else 0
            days.append(DueDay(day.day, not day.shifts, late if LATE_AFTER_SECONDS < late <= LATEST_SECONDS else 0))
    return days


def pattern_of(days: Sequence[DueDay], today: date, say: Voice) -> Pattern:
    recent = [one for one in days if (today - one.day).days <= RECENT_DAYS]
    earlier = days[: len(days) - len(recent)]
    signals = [_weekday(days, say), _streak(days, say), _trend(recent, earlier, say), _lateness(recent, earlier, say)]
    return Pattern(len(days), _absent(days), signals if len(days) >= FEWEST_DAYS else ())


def _absent(days: Sequence[DueDay]) -> int:
    return sum(one.absent for one in days)


def _rate(days: Sequence[DueDay]) -> int:
    return 100 * _absent(days) // max(1, len(days))


def _signal(name: Name, points: int, explanation: str) -> Signal:
    return Signal(name, max(0, min(MOST_POINTS[name], points)), explanation)


def _weekday(days: Sequence[DueDay], say: Voice) -> Signal:
    """Three absences or more on one weekday, at twice the rate of the others."""
    by_weekday = [[one for one in days if one.day.weekday() == number] for number in range(7)]
    number = max(range(7), key=lambda each: (_absent(by_weekday[each]) >= 3, _rate(by_weekday[each])))
    same, others = by_weekday[number], [one for one in days if one.day.weekday() != number]
    if _absent(same) < 3 or _rate(same) < 2 * _rate(others):
        return _signal("weekday", 0, say("No weekday stands out.", "No destaca ningún día de la semana."))
    name, share = say.weekday(number), f"({_rate(same)} %)"
    explanation = say(
        f"No clockings on {_absent(same)} of {len(same)} {name}s {share}, against {_rate(others)} % on other days.",
        f"Sin fichajes {_absent(same)} de {len(same)} {name.removesuffix('s')}s {share}, frente al {_rate(others)} % "
        "los demás días.",
    )
    return _signal("weekday", (_rate(same) - _rate(others)) * 3 // 4, explanation)


def _streak(days: Sequence[DueDay], say: Voice) -> Signal:
    runs = [list(run) for absent, run in groupby(days[-STREAK_WITHIN:], lambda one: one.absent) if absent]
    run = max(reversed(runs), key=len, default=[])
    if len(run) < 2:
        return _signal("streak", 0, say("No recent absences in a row.", "Sin faltas seguidas recientes."))
    first, last = say.date(run[0].day), say.date(run[-1].day)
    explanation = say(
        f"No clockings on {len(run)} scheduled days in a row, from {first} to {last}.",
        f"Sin fichajes {len(run)} días previstos seguidos, del {first} al {last}.",
    )
    return _signal("streak", 5 * len(run), explanation)


def _trend(recent: Sequence[DueDay], earlier: Sequence[DueDay], say: Voice) -> Signal:
    if min(len(recent), len(earlier)) < FEWEST_TO_COMPARE:
        return _signal("trend", 0, _too_few(say))
    explanation = say(
        f"No clockings on {_rate(recent)} % of days due in the last {RECENT_DAYS}, and {_rate(earlier)} % before.",
        f"Sin fichajes el {_rate(recent)} % de los días previstos en los últimos {RECENT_DAYS}, y el "
        f"{_rate(earlier)} % antes.",
    )
    rise = _rate(recent) - _rate(earlier)
    return _signal("trend", rise if _absent(recent) >= 2 and rise >= 5 else 0, explanation)


def _lateness(recent: Sequence[DueDay], earlier: Sequence[DueDay], say: Voice) -> Signal:
    now, before = ([one.late_seconds for one in days if not one.absent] for days in (recent, earlier))
    if min(len(now), len(before)) < FEWEST_TO_COMPARE:
        return _signal("lateness", 0, _too_few(say))
    late = sum(map(bool, now))
    mean, mean_before = (sum(seconds) // len(seconds) // MINUTE for seconds in (now, before))
    explanation = say(
        f"Late on {late} of {len(now)} days worked in the last {RECENT_DAYS}: {mean} min a day on average, "
        f"and {mean_before} min before.",
        f"Con retraso {late} de {len(now)} días trabajados en los últimos {RECENT_DAYS}: {mean} min al día de media, "
        f"y {mean_before} min antes.",
    )
    return _signal("lateness", 2 * (mean - mean_before) if late >= 3 else 0, explanation)


def _too_few(say: Voice) -> str:
    return say("Too few days to compare.", "Hay pocos días para comparar.")
