"""The rules on how much is worked in a week, a month and a year."""

from collections.abc import Iterator
from datetime import date

from relevo.packs.timeclock.engine.findings import Finding, Status
from relevo.packs.timeclock.engine.limits import COMPLEMENTARY_FROM_SECONDS, Limits
from relevo.packs.timeclock.engine.localtime import ONE_DAY, clock_change, months_after
from relevo.packs.timeclock.engine.outlook import overtime_year, read_from
from relevo.packs.timeclock.engine.record import DayTotals, Record, Week
from relevo.packs.timeclock.engine.terms import Contract

NEAR_CAP_PERCENT = 80


def weekly_hours(record: Record, first: date, last: date) -> list[Finding]:
    found = []
    longest = (0, record.terms.limits_on(last).weekly_seconds)
    for week in record.weeks(first, last):
        if not week.worked_seconds and not week.incomplete:
            continue
        monday, sunday = week.days[0].day, week.days[6].day
        worked, limit = week.worked_seconds - week.emergency_seconds, _weekly_limit(record, week)
        if worked > limit:
            change = clock_change_at_work(record, week)
            found.append(Finding("weekly_hours", "warning", "week_long", monday, sunday, worked, limit, change))
        elif week.incomplete:
            found.append(Finding("weekly_hours", "unknown", "week_unknown", monday, sunday, worked, limit))
        else:
            longest = max(longest, (worked, limit))
    found += _long_years(record, first, last)
    return found or [Finding("weekly_hours", "ok", "week_ok", first, last, *longest)]


def clock_change_at_work(record: Record, week: Week) -> int:
    zone, shifts = record.terms.zone, [shift for day in week.days for shift in day.shifts]
    if not shifts or not clock_change(shifts[0].first, shifts[-1].last, zone):
        return 0
    return sum(clock_change(shift.first, shift.last, zone) for shift in shifts)


def _weekly_limit(record: Record, week: Week) -> int:
    """The contract's hours, by the day when it changes within the week, and never above the legal week."""
    legal = record.terms.limits_on(week.days[0].day).weekly_seconds
    hours = [day.plan.contract.weekly_seconds for day in week.days[:5] if day.plan.contract]
    return min(legal, sum(hours) // len(hours)) if hours else legal


def _long_years(record: Record, first: date, last: date) -> Iterator[Finding]:
    """Only a finished year can break the average. A part of it that the record lacks could only raise it."""
    for year in range(first.year, last.year + 1):
        start, end = date(year, 1, 1), date(year, 12, 31)
        if end <= last and end < record.today:
            limits = record.terms.limits_on(end)
            worked = sum(day.worked_seconds for day in record.worked(start, end))
            urgent = sum(seconds for day, seconds in record.emergencies.items() if day.year == year)
            average = (worked - urgent - limits.overtime_cap_seconds) * 7 // ((end - start).days + 1)
            if average > limits.weekly_seconds:
                yield Finding("weekly_hours", "violation", "year_long", start, end, average, limits.weekly_seconds)


def overtime_cap(record: Record, first: date, last: date) -> list[Finding]:
    """One finding for each calendar year that the period touches, counted from that year's start."""
    return [_year_cap(record, min(last, date(year, 12, 31))) for year in range(first.year, last.year + 1)]


def _year_cap(record: Record, last: date) -> Finding:
    first, limits = date(last.year, 1, 1), record.terms.limits_on(last)

    def finding(status: Status, cause: str, measured: int | None, limit: int | None) -> Finding:
        return Finding("overtime_cap", status, cause, first, last, measured, limit)

    seen_from = min(last, max(first, record.first_day))
    # A week across the new year is counted in the year of its Thursday.
    net = sum(week.net_extra_seconds for week in record.weeks(seen_from, last) if week.days[3].day.year == last.year)
    year = overtime_year(record, last) if record.terms.contracts else None
    if year is None:
        if net > limits.overtime_cap_seconds:
            return finding("warning", "cap_perhaps_over", net, limits.overtime_cap_seconds)
        return finding("unknown", "cap_no_contract", None, limits.overtime_cap_seconds)
    counted, cap = year.counted_seconds, year.cap_seconds
    if counted > cap:
        if record.terms.ledger is not None and net - year.repaid_seconds > cap:
            return finding("violation", "cap_over", counted, cap)
        return finding("warning", "cap_perhaps_over", counted, cap)
    if not cap and (contract := record.terms.contract_on(last)) and contract.part_time:
        return finding("ok", "cap_part_time", None, None)
    if counted and counted * 100 >= cap * NEAR_CAP_PERCENT:
        return finding("warning", "cap_near", counted, cap)
    hidden = sum(
        limits.longest_day_seconds - (day.expected_seconds or 0)
        for day in record.days(seen_from, last)
        if day.incomplete
    )
    if not read_from(record, first) or counted + hidden > cap:
        return finding("unknown", "cap_unseen", counted, cap)
    return finding("ok", "cap_ok", counted, cap)


def part_time(record: Record, first: date, last: date) -> list[Finding]:
    """Hours are totalled by calendar month (art. 12.4.c). A single week above its share is a warning."""
    terms = record.terms
    found: list[Finding] = []
    if any(contract.part_time for contract in terms.contracts):
        for months in range(first.year * 12 + first.month - 1, last.year * 12 + last.month):
            year, month = months // 12, months % 12 + 1
            found += _part_time_month(record, date(year, month, 1), last)
    if not terms.contracts or any(terms.contract_on(day.day) is None for day in record.worked(first, last)):
        found.append(Finding("part_time", "unknown", "contract_unknown", first, last))
    found = [finding for finding in found if finding.first <= last and first <= finding.last]
    # A week across two months is found in both.
    problems = [finding for finding in dict.fromkeys(found) if finding.status != "ok"]
    return problems or found[-1:] or [Finding("part_time", "ok", "full_time", first, last)]


def _part_time_month(record: Record, first: date, until: date) -> Iterator[Finding]:
    """The hours up to `until`, against the whole month's allowance."""
    last = months_after(first, 1) - ONE_DAY
    extra = surely = at_most = incomplete = 0
    long_weeks = []
    days: list[DayTotals] = []
    for week in record.weeks(first, last):
        left, share = week.net_extra_seconds, 0
        for day in week.days:
            if not (contract := day.plan.contract) or not contract.part_time:
                continue
            least, most = _allowance(contract, record.terms.limits_on(day.day))
            share += most
            counted = min(left, day.complementary_seconds or 0)
            left -= counted
            if first <= day.day <= last:
                surely, at_most = surely + least, at_most + most
            if first <= day.day <= min(last, until):
                days.append(day)
                extra, incomplete = extra + counted, incomplete + day.incomplete
        if (used := week.net_extra_seconds - left) > share // 7 and week.days[0].day <= until:
            monday, sunday = week.days[0].day, week.days[6].day
            long_weeks.append(Finding("part_time", "warning", "part_time_week", monday, sunday, used, share // 7))
    if not days:
        return
    span = days[0].day, days[-1].day
    if extra > at_most // 7:
        yield Finding("part_time", "violation", "part_time_over", *span, extra, at_most // 7)
        return
    yield from long_weeks
    if extra > surely // 7:
        yield Finding("part_time", "unknown", "part_time_no_pact", *span, extra, at_most // 7)
    elif incomplete:
        yield Finding("part_time", "unknown", "part_time_unknown", *span, extra, at_most // 7)
    else:
        yield Finding("part_time", "ok", "part_time_ok" if extra else "part_time_kept", *span, extra, surely // 7)


def _allowance(contract: Contract, limits: Limits) -> tuple[int, int]:
    """A week's complementary seconds: those surely allowed, and the most that what is unknown could allow."""
    if contract.weekly_seconds < COMPLEMENTARY_FROM_SECONDS:
        return 0, 0
    pact, most_pact = contract.complementary_percent, limits.complementary_percent
    least = min(pact or 0, most_pact) + limits.voluntary_percent * (contract.permanent is True)
    most = (most_pact if pact is None else min(pact, most_pact)) + limits.voluntary_percent * (
        contract.permanent is not False
    )
    to_full_time = max(0, limits.weekly_seconds - contract.weekly_seconds)
    return min(to_full_time, contract.weekly_seconds * least // 100), min(
        to_full_time, contract.weekly_seconds * most // 100
    )
