"""All the rules over one period."""

from datetime import date
from operator import attrgetter

from relevo.packs.timeclock.engine.daily_rules import breaks, daily_hours, daily_rest, incomplete_record
from relevo.packs.timeclock.engine.findings import Finding
from relevo.packs.timeclock.engine.hours_rules import overtime_cap, part_time, weekly_hours
from relevo.packs.timeclock.engine.protected_rules import minor, night_work
from relevo.packs.timeclock.engine.record import Record
from relevo.packs.timeclock.engine.weekly_rest import weekly_rest

_CHECKS = (
    daily_rest,
    breaks,
    daily_hours,
    weekly_hours,
    weekly_rest,
    overtime_cap,
    night_work,
    minor,
    part_time,
    incomplete_record,
)


def check(record: Record, first: date, last: date) -> list[Finding]:
    """Every rule appears, in the order of `RULES`: with each thing found, by date, or else with one `ok`."""
    last = max(first, min(last, record.today))
    return [finding for rule in _CHECKS for finding in sorted(rule(record, first, last), key=attrgetter("first"))]
