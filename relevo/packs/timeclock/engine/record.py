"""A worker's paired record, and its totals. Every total is a sum over dates, so periods add up."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from operator import attrgetter
from zoneinfo import ZoneInfo

from relevo.packs.timeclock.engine.localtime import ONE_DAY, day_of, days_between, midnight, monday_of
from relevo.packs.timeclock.engine.shifts import Event, Shift, WorkDay, pair
from relevo.packs.timeclock.engine.terms import Plan, Terms, week_plan

# The longest reference period is 15 days, and the rest that opens it may be 4 more.
MARGIN = timedelta(days=21)


def reach(first: date, last: date, zone: ZoneInfo, *, year: bool = True) -> tuple[int, int]:
    """The instants between which to read clockings for a period: `since <= at < until`.

    The overtime cap and the year's projection need the year from its start. With `year=False` they are unknown.
    Read the rota, leave and holidays as far, and to the end of the year for its projection.
    """
    start = first.replace(month=1, day=1) if year else first.replace(day=1)
    return midnight(start - MARGIN, zone), midnight(last + MARGIN, zone)


@dataclass(slots=True)
class DayTotals:
    day: date
    plan: Plan
    shifts: Sequence[Shift] = ()
    worked_seconds: int = 0
    paused_seconds: int = 0
    night_seconds: int = 0
    # None when there is work and no contract to hold it against.
    overtime_seconds: int | None = 0
    complementary_seconds: int | None = 0
    # The part of the overtime that the ledger puts down to an emergency.
    emergency_seconds: int = 0
    # Shifts whose hours are unknown. With any, the figures above are the least that was worked.
    incomplete: int = 0

    @property
    def expected_seconds(self) -> int | None:
        return self.plan.expected_seconds


@dataclass(slots=True)
class Week:
    days: list[DayTotals]
    worked_seconds: int
    emergency_seconds: int
    # Extra hours that were no emergency's, and that no shorter day of the same week made up for.
    net_extra_seconds: int
    incomplete: int
    # Whether every day worked had a contract. If not, the extra hours are those above the legal week.
    contracted: bool


@dataclass(frozen=True, slots=True)
class Totals:
    first: date
    last: date
    days: Sequence[DayTotals]
    worked_seconds: int
    paused_seconds: int
    night_seconds: int
    # For the whole period, days to come included. None, here and below, when no contract is known.
    expected_seconds: int | None
    # Up to today, included.
    expected_so_far_seconds: int | None
    overtime_seconds: int | None
    complementary_seconds: int | None
    emergency_seconds: int
    days_worked: int
    incomplete: int

    @property
    def shifts(self) -> list[Shift]:
        return [shift for day in self.days for shift in day.shifts]


class Record:
    """`since` and `until` bound what was read, as `reach` gives them. Nothing is assumed outside them."""

    def __init__(
        self, events: Iterable[Event], terms: Terms, now: int, since: int | None = None, until: int | None = None
    ) -> None:
        self.terms = terms
        self.now = now
        self.today = day_of(now, terms.zone)
        self.since = since or 0
        self.until = now if until is None else min(now, until)
        self.first_day = day_of(self.since, terms.zone)
        # The first date that is not over, or was not read.
        self.open_day = day_of(self.until, terms.zone)
        self.workdays = pair(events, terms, now)
        self.emergencies = Counter[date]()
        for entry in terms.ledger or ():
            if entry.kind == "emergency":
                self.emergencies[entry.day] += entry.seconds
        self._weeks: dict[date, Week] = {}

    def positions(self, first: date, last: date) -> range:
        """Of the period's working days in `workdays`."""
        by_day = attrgetter("day")
        return range(bisect_left(self.workdays, first, key=by_day), bisect_right(self.workdays, last, key=by_day))

    def worked(self, first: date, last: date) -> list[WorkDay]:
        found = self.positions(first, last)
        return self.workdays[found.start : found.stop]

    def weeks(self, first: date, last: date) -> Iterator[Week]:
        """Each week that the period touches, whole, Monday to Sunday."""
        for monday in days_between(monday_of(first), last, 7):
            if monday not in self._weeks:
                self._weeks[monday] = self._week(monday)
            yield self._weeks[monday]

    def days(self, first: date, last: date) -> list[DayTotals]:
        return [day for week in self.weeks(first, last) for day in week.days if first <= day.day <= last]

    def _week(self, monday: date) -> Week:
        days = [DayTotals(plan.day, plan) for plan in week_plan(self.terms, monday)]
        for workday in self.worked(monday, monday + ONE_DAY * 6):
            day = days[workday.day.weekday()]
            day.shifts = [*day.shifts, *workday.shifts]
            day.worked_seconds += workday.worked_seconds
            day.night_seconds += workday.night_seconds
            for shift in workday.shifts:
                day.paused_seconds += shift.paused_seconds
                day.incomplete += shift.problem is not None
        return self._with_extra_hours(days)

    def _with_extra_hours(self, days: list[DayTotals]) -> Week:
        limits = self.terms.limits_on(days[0].day)
        # With no schedule, hours become extra on the day when the week's are used up.
        flexible = any(day.plan.slots is None for day in days)
        left = sum(day.plan.expected_seconds or 0 for day in days)
        worked = emergency = net = incomplete = 0
        contracted = True
        for day in days:
            plan, seconds = day.plan, day.worked_seconds
            worked += seconds
            incomplete += day.incomplete
            if plan.contract is None:
                if day.shifts or not self.terms.contracts:
                    day.overtime_seconds = day.complementary_seconds = None
                    contracted = False
                continue
            extra = seconds - (left if flexible else plan.expected_seconds or 0)
            left = max(0, left - seconds)
            if extra > limits.tolerance_seconds:
                day.emergency_seconds = urgent = min(extra, self.emergencies.get(day.day, 0))
                emergency += urgent
                net += extra - urgent
                if plan.contract.part_time:
                    day.overtime_seconds, day.complementary_seconds = urgent, extra - urgent
                else:
                    day.overtime_seconds = extra
            elif extra < 0 and not flexible and not day.incomplete and self.first_day <= day.day < self.open_day:
                net += extra
        if not contracted:
            emergency = sum(min(day.worked_seconds, self.emergencies.get(day.day, 0)) for day in days)
            net = worked - emergency - limits.weekly_seconds
        return Week(days, worked, emergency, max(0, net), incomplete, contracted)


def totals(record: Record, first: date, last: date) -> Totals:
    """Both dates are included. A working day counts whole under the date on which it began."""
    days = record.days(first, last)
    expected = _sum([day.plan.expected_seconds for day in days])
    return Totals(
        first,
        last,
        days,
        worked_seconds=sum(day.worked_seconds for day in days),
        paused_seconds=sum(day.paused_seconds for day in days),
        night_seconds=sum(day.night_seconds for day in days),
        expected_seconds=expected,
        expected_so_far_seconds=expected and _sum([day.expected_seconds for day in days if day.day <= record.today]),
        overtime_seconds=_sum([day.overtime_seconds for day in days]),
        complementary_seconds=_sum([day.complementary_seconds for day in days]),
        emergency_seconds=sum(day.emergency_seconds for day in days),
        days_worked=sum(bool(day.shifts) for day in days),
        incomplete=sum(day.incomplete for day in days),
    )


def _sum(values: list[int | None]) -> int | None:
    return None if None in values else sum(filter(None, values))
