"""Where a worker is now, and where the week and the year are heading."""

from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal

from relevo.packs.timeclock.engine.localtime import ONE_DAY, monday_of, months_after
from relevo.packs.timeclock.engine.record import DayTotals, Record, totals
from relevo.packs.timeclock.engine.shifts import Shift
from relevo.packs.timeclock.engine.terms import LedgerEntry

# A pace taken over fewer days says nothing about a year.
PACE_FROM_DAYS = 28


@dataclass(frozen=True, slots=True)
class State:
    status: Literal["working", "paused", "out", "unknown"]
    # The shift's start, the pause's start, the clock-out, or the last clocking of a shift that was never closed.
    since: int | None
    shift: Shift | None


@dataclass(frozen=True, slots=True)
class Projection:
    first: date
    last: date
    worked_seconds: int
    # None, here and below, when no contract is known.
    expected_seconds: int | None
    # What the schedule still holds, the rest of today included.
    remaining_seconds: int | None
    projected_seconds: int | None
    # Shifts whose hours are unknown, and so left out.
    incomplete: int


@dataclass(frozen=True, slots=True)
class OvertimeYear:
    """A calendar year's overtime up to a date, against its cap (art. 35.2)."""

    overtime_seconds: int
    repaid_seconds: int
    emergency_seconds: int
    counted_seconds: int
    # In proportion to the part of the year under a full-time contract.
    cap_seconds: int
    # What would count by the year's end at the pace so far. None in the first four weeks.
    projected_seconds: int | None


@dataclass(frozen=True, slots=True)
class YearProjection:
    hours: Projection
    # None when some of the work has no contract.
    overtime: OvertimeYear | None


def state(record: Record) -> State:
    if not record.workdays:
        return State("out", None, None)
    shift = record.workdays[-1].shifts[-1]
    if shift.live:
        return State(shift.live, shift.pauses[-1][0] if shift.live == "paused" else shift.first, shift)
    return State("unknown" if shift.end is None else "out", shift.last, shift)


def project_week(record: Record, day: date | None = None) -> Projection:
    """For the week of `day`, or else this one."""
    monday = monday_of(day or record.today)
    return _projection(record, monday, monday + ONE_DAY * 6)


def project_year(record: Record, year: int | None = None) -> YearProjection | None:
    """None when the record was not read from the year's start."""
    first, last = date(year or record.today.year, 1, 1), date(year or record.today.year, 12, 31)
    if not read_from(record, first):
        return None
    return YearProjection(_projection(record, first, last), overtime_year(record, max(first, min(last, record.today))))


def read_from(record: Record, first: date) -> bool:
    """Whether the record holds all the work since that date."""
    return record.first_day <= max(first, min((each.start for each in record.terms.contracts), default=first))


def overtime_year(record: Record, last: date) -> OvertimeYear | None:
    first = date(last.year, 1, 1)
    overtime = emergency = elapsed = 0
    for day in record.days(first, last):
        if day.overtime_seconds is None:
            return None
        overtime += day.overtime_seconds
        emergency += day.emergency_seconds
        elapsed += day.plan.contract is not None and not day.plan.contract.part_time
    ledger = [entry for entry in record.terms.ledger or () if first <= entry.day <= last]
    repaid = min(overtime - emergency, sum(entry.seconds for entry in ledger if _repaid_in_time(entry, record.today)))
    counted = overtime - emergency - repaid
    end = date(last.year, 12, 31)
    full_time = elapsed + _full_time_days(record, last + ONE_DAY, end)
    cap = record.terms.limits_on(last).overtime_cap_seconds * full_time // ((end - first).days + 1)
    projected = counted * full_time // elapsed if elapsed >= PACE_FROM_DAYS else None
    return OvertimeYear(overtime, repaid, emergency, counted, cap, projected)


def _full_time_days(record: Record, first: date, last: date) -> int:
    edges = {first, last + ONE_DAY}
    for each in record.terms.contracts:
        edges |= {each.start, min(each.end or last, last) + ONE_DAY}
    inside = sorted(edge for edge in edges if first <= edge <= last + ONE_DAY)
    spans = [(record.terms.contract_on(start), (end - start).days) for start, end in pairwise(inside)]
    return sum(days for contract, days in spans if contract and not contract.part_time)


def _repaid_in_time(entry: LedgerEntry, today: date) -> bool:
    return entry.kind == "repaid" and (entry.rested_on or entry.day) <= min(months_after(entry.day, 4), today)


def _projection(record: Record, first: date, last: date) -> Projection:
    period = totals(record, first, last)
    worked = period.worked_seconds
    if period.expected_seconds is None:
        return Projection(first, last, worked, None, None, None, period.incomplete)
    remaining = sum(_still_to_work(record, day) for day in period.days if day.day >= record.today - ONE_DAY)
    return Projection(first, last, worked, period.expected_seconds, remaining, worked + remaining, period.incomplete)


def _still_to_work(record: Record, day: DayTotals) -> int:
    short = max(0, (day.expected_seconds or 0) - day.worked_seconds)
    if day.day > record.today or any(shift.live for shift in day.shifts):
        return short
    if day.plan.slots is None:
        return short if day.day == record.today and not day.shifts else 0
    spans = [slot.span(day.day, record.terms.zone) for slot in day.plan.slots]
    return min(short, sum(max(0, end - max(start, record.now)) for start, end in spans))
