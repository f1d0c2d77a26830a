"""Hours worked in a period, against the contract, and where the week and the year are heading."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from relevo.packs.timeclock import engine
from relevo.packs.timeclock.engine import Projection, Record, Totals, YearProjection
from relevo.packs.timeclock.engine.localtime import clock_change
from relevo.packs.timeclock.insights.scope import Member, Scope, leave_in, records_in
from relevo.packs.timeclock.tables import LeaveKind
from relevo.runtime import Work


@dataclass(frozen=True)
class Hours:
    member: Member
    # Its days are kept only for one person.
    totals: Totals
    is_working: bool
    leave_days: int
    leave: LeaveKind | None
    # Seconds by which clocks went forward during the shifts; negative when they went back.
    clock_change: int
    # Of this week, when the period includes today.
    week: Projection | None
    year: YearProjection | None

    @property
    def percent(self) -> int | None:
        return percent_of(self.totals.worked_seconds, self.totals.expected_seconds)

    @property
    def is_over(self) -> bool:
        expected = self.totals.expected_seconds
        return expected is not None and self.totals.worked_seconds > expected

    @property
    def passes_cap(self) -> bool:
        """Whether the year's overtime is over its cap, or will be at this pace."""
        year = self.year and self.year.overtime
        return bool(year and max(year.counted_seconds, year.projected_seconds or 0) > year.cap_seconds)


@dataclass(frozen=True)
class TeamHours:
    people: list[Hours]
    worked_seconds: int
    # The mean is over those who worked, so that someone on leave does not pull it down.
    people_who_worked: int
    mean_seconds: int | None
    # Of those with a contract.
    overtime_seconds: int
    complementary_seconds: int
    without_contract: int
    incomplete: int


def percent_of(worked: int, expected: int | None) -> int | None:
    return (200 * worked + expected) // (2 * expected) if expected else None


async def hours_in(work: Work, scope: Scope, *, year: bool) -> TeamHours:
    leave = await leave_in(work, scope)
    people = [
        _hours(member, record, scope, leave.get(member.id), year)
        async for member, record in records_in(work, scope, year=year)
    ]
    totals = [person.totals for person in people]
    worked, workers = sum(one.worked_seconds for one in totals), sum(one.worked_seconds > 0 for one in totals)
    return TeamHours(
        people,
        worked,
        workers,
        mean_seconds=worked // workers if workers else None,
        overtime_seconds=_known(one.overtime_seconds for one in totals),
        complementary_seconds=_known(one.complementary_seconds for one in totals),
        without_contract=sum(one.overtime_seconds is None for one in totals),
        incomplete=sum(one.incomplete for one in totals),
    )


def _known(values: Iterable[int | None]) -> int:
    return sum(filter(None, values))


def _hours(member: Member, record: Record, scope: Scope, leave: LeaveKind | None, year: bool) -> Hours:
    totals = engine.totals(record, scope.first, scope.last)
    shifts = totals.shifts
    whole = [shift for shift in shifts if scope.is_person and not shift.problem]
    return Hours(
        member,
        totals if scope.is_person else replace(totals, days=()),
        is_working=bool(shifts and shifts[-1].live),
        leave_days=sum(day.plan.off == "leave" for day in totals.days),
        leave=leave,
        clock_change=sum(clock_change(shift.first, shift.last, record.terms.zone) for shift in whole),
        week=engine.project_week(record) if scope.first <= record.today <= scope.last else None,
        year=engine.project_year(record, min(scope.last, record.today).year) if year else None,
    )
