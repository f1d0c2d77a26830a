"""The rules for those whom the statute protects further: night workers and minors."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import accumulate

from relevo.packs.timeclock.engine.daily_rules import missed_breaks
from relevo.packs.timeclock.engine.findings import Finding, Rule, Status
from relevo.packs.timeclock.engine.hours_rules import clock_change_at_work
from relevo.packs.timeclock.engine.limits import MINOR_BREAK_AFTER_SECONDS, MINOR_BREAK_SECONDS, MINOR_DAILY_SECONDS
from relevo.packs.timeclock.engine.localtime import HOUR, ONE_DAY, clock_change, night_seconds
from relevo.packs.timeclock.engine.record import Record, Week
from relevo.packs.timeclock.engine.weekly_rest import minors_weekly_rest

REFERENCE_DAYS = 15
NIGHT_SHARE_SECONDS = 3 * HOUR
# Fewer nights than this in the reference period are occasional, not what a person "normally" does.
USUAL_NIGHTS = 3
_BACK = timedelta(days=REFERENCE_DAYS - 1)


def night_work(record: Record, first: date, last: date) -> list[Finding]:
    terms, days = record.terms, record.worked(first, last)
    night = sum(day.night_seconds for day in days)
    found: list[Finding] = []
    habitual: set[date] = set()
    if any(day.night_seconds for day in record.worked(first - _BACK, last)) or any(
        contract.night_worker for contract in terms.contracts
    ):
        found, habitual = _night_averages(record, first, last)
        for week in record.weeks(first, last):
            if week.net_extra_seconds and any(day.day in habitual for day in week.days):
                found.append(_forbidden_overtime(record, week, "night_work", "night_overtime"))
    for day in days:
        if not day.complete and (day.day in habitual or night_seconds(day.first, day.last + 1, terms.zone)):
            found.append(Finding("night_work", "unknown", "night_unknown", day.day, day.day))
    if found:
        return found
    limit = terms.limits_on(last).night_average_seconds
    long_night = any(day.night_seconds >= NIGHT_SHARE_SECONDS and day.worked_seconds > limit for day in days)
    if long_night and not habitual and record.first_day > last - _BACK:
        return [Finding("night_work", "unknown", "night_unseen", first, last, night)]
    return [Finding("night_work", "ok", "night_ok" if night else "night_none", first, last, night)]


def _night_averages(record: Record, first: date, last: date) -> tuple[list[Finding], set[date]]:
    """The worst 15 days of each spell over the limit, and the dates on which the person was a night worker."""
    days = record.days(first - _BACK, last)
    worked = [0, *accumulate(day.worked_seconds - day.emergency_seconds for day in days)]
    night = [0, *accumulate(day.night_seconds for day in days)]
    present = [0, *accumulate(day.worked_seconds > 0 for day in days)]
    nights = [0, *accumulate(day.night_seconds >= NIGHT_SHARE_SECONDS for day in days)]
    found: list[Finding] = []
    habitual = set()
    in_spell = False
    for end, day in enumerate(days[REFERENCE_DAYS - 1 :], REFERENCE_DAYS):
        if not day.shifts:
            continue
        start = end - REFERENCE_DAYS
        total, count, at_night = worked[end] - worked[start], present[end] - present[start], nights[end] - nights[start]
        usual = at_night >= USUAL_NIGHTS and (2 * at_night > count or 3 * (night[end] - night[start]) >= total)
        declared = day.plan.contract.night_worker if day.plan.contract else None
        limit = record.terms.limits_on(day.day).night_average_seconds
        # A contract can make a night worker of someone, but can't unmake one who does work nights.
        if usual or declared:
            habitual.add(day.day)
        if not (usual or declared) or total <= limit * count:
            in_spell = False
            continue
        began = max(days[start].day, record.first_day)
        if total > limit * REFERENCE_DAYS:
            finding = Finding(
                "night_work", "violation", "night_over", began, day.day, -(-total // REFERENCE_DAYS), limit
            )
        else:
            finding = Finding("night_work", "warning", "night_long", began, day.day, -(-total // count), limit)
        if not in_spell:
            found.append(finding)
        found[-1] = max(finding, found[-1], key=lambda each: (each.status == "violation", each.measured_seconds))
        in_spell = True
    return [_with_clock_change(record, finding) for finding in found], habitual


def _with_clock_change(record: Record, finding: Finding) -> Finding:
    days = record.worked(finding.first, finding.last)
    return replace(finding, clock_change=sum(clock_change(day.first, day.last, record.terms.zone) for day in days))


def _forbidden_overtime(record: Record, week: Week, rule: Rule, cause: str) -> Finding:
    """Only a warning without a contract to prove it, or when the hour that clocks went back explains it."""
    change = clock_change_at_work(record, week)
    status: Status = "violation" if week.contracted and week.net_extra_seconds > max(0, -change) else "warning"
    monday, sunday = week.days[0].day, week.days[6].day
    return Finding(rule, status, cause, monday, sunday, week.net_extra_seconds, 0, change)


def minor(record: Record, first: date, last: date) -> list[Finding]:
    adult_on = record.terms.turns(18)
    if adult_on is None:
        return [Finding("minor", "unknown", "age_unknown", first, last)]
    if adult_on <= first:
        return [Finding("minor", "ok", "adult", first, last)]
    last = min(last, adult_on - ONE_DAY)
    found = [*_minors_days(record, first, last), *minors_weekly_rest(record, first, last)]
    for week in record.weeks(first, last):
        extra = [day for day in week.days if day.day < adult_on and day.overtime_seconds != 0]
        if week.net_extra_seconds and extra:
            found.append(_forbidden_overtime(record, week, "minor", "minor_overtime"))
    return found or [Finding("minor", "ok", "minor_ok", first, last)]


def _minors_days(record: Record, first: date, last: date) -> Iterator[Finding]:
    days = record.worked(first, last)
    if children := [day.day for day in days if day.day < (record.terms.turns(16) or first)]:
        yield Finding("minor", "violation", "minor_under_16", children[0], children[-1])
    for day in days:
        span = day.day, day.day
        if day.worked_seconds > MINOR_DAILY_SECONDS:
            change = clock_change(day.first, day.last, record.terms.zone)
            yield Finding("minor", "violation", "minor_day", *span, day.worked_seconds, MINOR_DAILY_SECONDS, change)
        if day.night_seconds:
            yield Finding("minor", "violation", "minor_night", *span, day.night_seconds, 0)
        for missed in missed_breaks(record, day, MINOR_BREAK_AFTER_SECONDS, MINOR_BREAK_SECONDS):
            yield replace(
                missed, rule="minor", cause=missed.cause if missed.status == "warning" else f"minor_{missed.cause}"
            )
        if not day.complete:
            yield Finding("minor", "unknown", "minor_unknown", *span)
