"""One person's days, shift by shift."""

from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from relevo.packs.timeclock import engine
from relevo.packs.timeclock.engine import Finding, Projection, Totals
from relevo.packs.timeclock.insights.compliance import worst_first
from relevo.packs.timeclock.insights.scope import Scope
from relevo.packs.timeclock.record.checks import check_days
from relevo.packs.timeclock.record.loading import load_record
from relevo.runtime import Work

# Findings that tell of the year or of the person's file, and would read the same in every week.
_STANDING = ("age_unknown", "contract_unknown")


@dataclass(frozen=True)
class Timeline:
    zone: ZoneInfo
    totals: Totals
    # Of the week in which the period starts.
    week: Projection
    findings: list[Finding]


async def timeline_of(work: Work, scope: Scope) -> Timeline:
    record = await load_record(work, scope.members[0].id, scope.first, scope.last, scope.now, year=False)
    totals = engine.totals(record, scope.first, scope.last)
    findings = problems_in(record, scope.first, scope.last)
    return Timeline(record.terms.zone, totals, engine.project_week(record, scope.first), findings)


def week_around(day: date | None) -> str:
    """As a period's words. With no day, this week."""
    if day is None:
        return "week"
    check_days(day)
    return f"{engine.monday_of(day)} to {engine.monday_of(day) + timedelta(6)}"


def problems_in(record: engine.Record, first: date, last: date) -> list[Finding]:
    """What went wrong on those days, the worst first. It needs no more than a record read with `year=False`."""
    found = engine.check(record, first, last) if first <= record.today else []
    return worst_first(
        [one for one in found if one.status != "ok" and one.rule != "overtime_cap" and one.cause not in _STANDING]
    )


def wall_minute(at: int, day: date, zone: ZoneInfo) -> int:
    """Minutes from that day's midnight by the wall clock: over 1440 on the next date."""
    moment = engine.local(at, zone)
    return (moment.date() - day).days * 1440 + moment.hour * 60 + moment.minute
