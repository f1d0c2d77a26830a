"""Runs the engine on a file alone, with no more terms than its own columns give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from relevo.packs.timeclock.engine import HOUR, Contract, Finding, Record, Shift, Terms, check, day_of, midnight
from relevo.packs.timeclock.engine.localtime import DAY, ONE_DAY
from relevo.packs.timeclock.reading.clockings import Clockings, Employee

# Where no column says which it is. Agreements set full-time weeks from here to 40 hours.
FULL_TIME_FROM_SECONDS = 35 * HOUR


@dataclass(frozen=True, slots=True)
class Checked:
    name: str
    worked_seconds: int
    shifts: Sequence[Shift]
    findings: Sequence[Finding]


def check_clockings(clockings: Clockings, zone: ZoneInfo, clock: int, as_of: int | None = None) -> Iterator[Checked]:
    """The file is taken as the whole record from its first date to its last, or to `as_of`."""
    employees = clockings.employees
    earliest = min((each.events[0][0] for each in employees if each.events), default=clock)
    latest = max((each.events[-1][0] for each in employees if each.events), default=clock)
    # A file that runs into the future is a plan or a test: all of it is checked, and no shift is live.
    now = as_of if as_of is not None else clock if latest <= clock else latest + 2 * DAY
    since = midnight(day_of(min(earliest, now), zone), zone)
    until = as_of if as_of is not None else midnight(day_of(latest, zone) + ONE_DAY, zone)
    for employee in employees:
        record = Record(employee.events, _terms(employee, zone), now, since, until)
        days = record.workdays
        first, last = (days[0].day, days[-1].day) if days else (record.first_day, record.first_day)
        shifts = [shift for day in days for shift in day.shifts]
        yield Checked(employee.name, sum(day.worked_seconds for day in days), shifts, check(record, first, last))


def _terms(employee: Employee, zone: ZoneInfo) -> Terms:
    if (weekly := employee.weekly_seconds) is None:
        return Terms(zone, employee.birth_date)
    part_time = weekly < FULL_TIME_FROM_SECONDS if employee.part_time is None else employee.part_time
    contract = Contract(date.min, None, weekly, part_time, permanent=None, complementary_percent=None)
    return Terms(zone, employee.birth_date, [contract])
