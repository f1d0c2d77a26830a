"""The rules that look at one working day, or at two in a row."""

from collections.abc import Iterator
from datetime import date

from relevo.packs.timeclock.engine.findings import Finding
from relevo.packs.timeclock.engine.localtime import clock_change
from relevo.packs.timeclock.engine.record import Record
from relevo.packs.timeclock.engine.shifts import WorkDay


def daily_rest(record: Record, first: date, last: date) -> list[Finding]:
    """A rest belongs to the day that ends it."""
    terms, days, found = record.terms, record.workdays, []
    positions = record.positions(first, last)
    shortest: tuple[int, int] | None = None
    for position in positions:
        if position == 0:
            continue
        before, after = days[position - 1], days[position]
        rest, limit = after.first - before.last, terms.limits_on(after.day).daily_rest_seconds
        if before.shifts[-1].end is None or after.shifts[0].start is None:
            found.append(Finding("daily_rest", "unknown", "rest_unknown", before.day, after.day, None, limit))
        elif rest < limit:
            change = clock_change(before.last, after.first, terms.zone)
            found.append(Finding("daily_rest", "violation", "rest_short", before.day, after.day, rest, limit, change))
        elif shortest is None or rest < shortest[0]:
            shortest = rest, position
    if found:
        return found
    limit = terms.limits_on(last).daily_rest_seconds
    if shortest:
        change = clock_change(days[shortest[1] - 1].last, days[shortest[1]].first, terms.zone)
        return [Finding("daily_rest", "ok", "rest_ok", first, last, shortest[0], limit, change)]
    if positions and (not days[0].complete or days[0].first - record.since < limit):
        return [Finding("daily_rest", "unknown", "rest_unseen", first, last, None, limit)]
    return [Finding("daily_rest", "ok", "rest_none", first, last, None, limit)]


def breaks(record: Record, first: date, last: date) -> list[Finding]:
    found: list[Finding] = []
    for day in record.worked(first, last):
        limits = record.terms.limits_on(day.day)
        if day.worked_seconds > limits.break_after_seconds:
            found += missed_breaks(record, day, limits.break_after_seconds, limits.break_seconds)
        if not day.complete:
            found.append(Finding("break", "unknown", "break_unknown", day.day, day.day))
    limit = record.terms.limits_on(last).break_after_seconds
    return found or [Finding("break", "ok", "break_ok", first, last, None, limit)]


def missed_breaks(record: Record, day: WorkDay, after: int, least: int) -> Iterator[Finding]:
    """A continuous stretch of over `after` seconds needs one unbroken pause of `least`."""
    for start, end, worked, pause in _stretches(day, max(least, record.terms.limits_on(day.day).splitting_gap_seconds)):
        if worked <= after or pause >= least:
            continue
        change = clock_change(start, end, record.terms.zone)
        if day.shifts[-1].live and end == day.last:
            yield Finding("break", "warning", "break_due", day.day, day.day, worked, after, change)
        elif pause:
            yield Finding("break", "violation", "break_short", day.day, day.day, pause, least, change)
        else:
            yield Finding("break", "violation", "break_missing", day.day, day.day, worked, after, change)


def _stretches(day: WorkDay, splitting_gap: int) -> list[tuple[int, int, int, int]]:
    """Each continuous part's start, end, time worked and longest pause. Clocking out and in again is a pause too."""
    stretches = []
    start = end = worked = longest = 0
    for shift in day.shifts:
        if shift.problem:
            continue
        begin, paid = shift.first, False
        for stop, resume in (*shift.pauses, (shift.last, shift.last)):
            gap = begin - end
            if not start or gap >= splitting_gap:
                if start:
                    stretches.append((start, end, worked, longest))
                start, worked, longest = begin, 0, 0
            else:
                longest = max(longest, gap)
                worked += gap * paid
            worked += stop - begin
            begin, end, paid = resume, stop, day.pauses_are_work
    return [*stretches, (start, end, worked, longest)]


def daily_hours(record: Record, first: date, last: date) -> list[Finding]:
    """The limit is on ordinary hours, so a longer day is a violation only for those who may do no overtime."""
    terms, found = record.terms, []
    longest: WorkDay | None = None
    for day in record.worked(first, last):
        limit, worked = terms.limits_on(day.day).daily_seconds, day.worked_seconds
        if worked > limit and worked - record.emergencies[day.day] > limit:
            contract, adult_on = terms.contract_on(day.day), terms.turns(18)
            change = clock_change(day.first, day.last, terms.zone)
            if (contract and (contract.part_time or contract.night_worker)) or (adult_on and day.day < adult_on):
                found.append(
                    Finding("daily_hours", "violation", "day_too_long", day.day, day.day, worked, limit, change)
                )
            else:
                found.append(Finding("daily_hours", "warning", "day_long", day.day, day.day, worked, limit, change))
        elif not day.complete:
            found.append(Finding("daily_hours", "unknown", "day_unknown", day.day, day.day, None, limit))
        elif longest is None or worked > longest.worked_seconds:
            longest = day
    limit = terms.limits_on(longest.day if longest else last).daily_seconds
    worked = longest.worked_seconds - record.emergencies[longest.day] if longest else 0
    change = clock_change(longest.first, longest.last, terms.zone) if longest else 0
    return found or [Finding("daily_hours", "ok", "day_ok", first, last, max(0, worked), limit, change)]


def incomplete_record(record: Record, first: date, last: date) -> list[Finding]:
    found = []
    for day in record.days(first, last):
        if day.incomplete:
            problems = [shift.problem for shift in day.shifts if shift.problem]
            found += [Finding("incomplete_record", "unknown", problem, day.day, day.day) for problem in problems]
        elif not day.shifts and day.plan.slots and day.plan.contract and record.first_day <= day.day:
            ends = max(slot.span(day.day, record.terms.zone)[1] for slot in day.plan.slots)
            if ends <= record.until:
                planned = day.expected_seconds
                found.append(Finding("incomplete_record", "unknown", "no_clockings", day.day, day.day, None, planned))
    return found or [Finding("incomplete_record", "ok", "record_ok", first, last)]
