"""The weekly rest, judged by the runs of work that lie between rests long enough to be one."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from relevo.packs.timeclock.engine.findings import Finding, Status
from relevo.packs.timeclock.engine.limits import MINOR_WEEKLY_REST_SECONDS
from relevo.packs.timeclock.engine.localtime import DAY, ONE_DAY, clock_change, midnight, monday_of
from relevo.packs.timeclock.engine.record import MARGIN, Record
from relevo.packs.timeclock.engine.shifts import WorkDay

WEEK = 7 * DAY


@dataclass(frozen=True, slots=True)
class _Rest:
    start: int
    end: int
    # What it lasted for certain: less than its span where a clocking is missing.
    sure: int
    # Whether the record shows both of its ends.
    closed: bool


@dataclass(frozen=True, slots=True)
class _Run:
    first: WorkDay
    last: WorkDay
    longest_rest: int
    before: _Rest
    after: _Rest


def weekly_rest(record: Record, first: date, last: date) -> list[Finding]:
    runs = list(_runs(record, first, last, None))
    judged = [
        _judged(record, run, runs[max(0, position - 4) : position + 5])
        for position, run in enumerate(runs)
        if run.first.day <= last and first <= run.last.day
    ]
    found = [finding for finding in judged if finding]
    # Every record ends somewhere. That is worth saying only when nothing else was seen.
    if len(found) < len(judged):
        found = [finding for finding in found if finding.cause != "weekly_rest_unseen"]
    limit = record.terms.limits_on(last).weekly_rest_seconds
    return found or [Finding("weekly_rest", "ok", "weekly_rest_ok", first, last, None, limit)]


def minors_weekly_rest(record: Record, first: date, last: date) -> Iterator[Finding]:
    """Two days in every week, which are not accumulated. Moving them from one week to the next is only a warning."""
    zone, limit = record.terms.zone, MINOR_WEEKLY_REST_SECONDS
    for run in _runs(record, first, last, limit):
        if run.first.day <= last and first <= run.last.day and run.last.last - run.first.first > WEEK - limit:
            monday = monday_of(run.first.day + ONE_DAY * 6)
            status: Status = "violation" if run.last.last > midnight(monday + ONE_DAY * 6, zone) else "warning"
            rest = run.longest_rest
            yield Finding("minor", status, "minor_weekly_rest", run.first.day, run.last.day, rest, limit)


def _runs(record: Record, first: date, last: date, least: int | None) -> Iterator[_Run]:
    positions = record.positions(first - MARGIN, last + MARGIN)
    days = record.workdays
    if not positions:
        return
    start, before, longest = days[positions[0]], _rest_before(record, positions[0]), 0
    for position in positions:
        day = days[position]
        if position != positions[-1]:
            gap = days[position + 1].first - day.last
            if gap < (least or record.terms.limits_on(day.day).weekly_rest_seconds):
                longest = max(longest, gap)
                continue
        after = _rest_before(record, position + 1)
        yield _Run(start, day, longest, before, after)
        start, before, longest = days[min(position + 1, len(days) - 1)], after, 0


def _rest_before(record: Record, position: int) -> _Rest:
    days = record.workdays
    before, after = days[position - 1] if position else None, days[position] if position < len(days) else None
    start, end = before.last if before else record.since, after.first if after else record.until
    missing = bool(before and before.shifts[-1].end is None) + bool(after and after.shifts[0].start is None)
    doubt = missing * record.terms.limits_on(days[position - 1].day).longest_day_seconds
    return _Rest(start, end, end - start - doubt, bool(before and after))


def _judged(record: Record, run: _Run, around: list[_Run]) -> Finding | None:
    limits = record.terms.limits_on(run.first.day)
    weekly, daily = limits.weekly_rest_seconds, limits.daily_rest_seconds
    start, end = run.first.first, run.last.last

    def finding(status: Status, cause: str, measured: int | None, limit: int, change: int = 0) -> Finding:
        return Finding("weekly_rest", status, cause, run.first.day, run.last.day, measured, limit, change)

    if end - start > 2 * (WEEK - weekly):
        return finding("violation", "weekly_rest_missing", run.longest_rest, weekly)
    accumulated = end - start > WEEK
    due = 2 * weekly if accumulated else weekly
    rests = [run.before, run.after]
    if not accumulated:
        # With days off here and there, the week's rest need not touch this run.
        rests += [each.before for each in around if end - WEEK <= each.before.end <= start]
        rests += [each.after for each in around if end <= each.after.start <= start + WEEK]
    best = max(rests, key=lambda rest: rest.sure)
    if best.sure >= due + daily:
        return None
    if not run.after.closed and accumulated and best.sure < due:
        return finding("warning", "weekly_rest_due", run.longest_rest, due)
    if not run.after.closed or (not accumulated and record.until < start + WEEK):
        return finding("unknown", "weekly_rest_unseen", None, due)
    if any(rest.sure < rest.end - rest.start >= due for rest in rests):
        return finding("unknown", "weekly_rest_unknown", None, due)
    change = clock_change(best.start, best.end, record.terms.zone)
    if best.sure >= due:
        return finding("warning", "weekly_rest_overlaps", best.sure, due + daily, change)
    # The rests on both sides may hold it between them, depending on where the employer's fortnight begins.
    short = run.before.closed and run.before.sure + run.after.sure < 3 * weekly
    return finding("violation" if short else "warning", "weekly_rest_short", best.sure, due, change)
