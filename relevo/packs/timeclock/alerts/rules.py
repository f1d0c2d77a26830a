"""What is worth telling someone now about their own record."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import Literal

from relevo.packs.timeclock import engine
from relevo.packs.timeclock.engine import HOUR, MINUTE, Record, Status, duration
from relevo.packs.timeclock.insights.attendance import Presence, attendance_of, planned_span
from relevo.packs.timeclock.insights.wording import Voice

NEAR_WEEK_PERCENT = 90
BREAK_CAUSES = ("break_due", "break_missing", "break_short", "minor_break_missing", "minor_break_short")
# A push waits this long after a shift should have begun or ended, and is pointless after the other.
GRACE_SECONDS = 15 * MINUTE
STALE_SECONDS = 2 * HOUR
# Stands in for the schedule of someone whose contract fixes only the week's hours.
USUAL_DAY = (time(11), time(19))

Kind = Literal["clocking", "long_day", "week", "rest", "break", "unread", "pattern"]
Push = Literal["reminder", "overtime", "summary"]


@dataclass(frozen=True)
class Alert:
    kind: Kind
    status: Status
    text: str


def alerts_of(record: Record, say: Voice) -> list[Alert]:
    """The five that the record alone decides."""
    now, alerts = attendance_of(record), []
    if now.unclosed_day:
        day = say.day(now.unclosed_day)
        text = say(f"Your shift of {day} has no clock-out.", f"A tu turno del {day} le falta la salida.")
        alerts.append(Alert("clocking", "warning", text))
    if now.presence is Presence.MISSING:
        text = say(
            f"You were due at {now.clock} and have not clocked in.", f"Entrabas a las {now.clock} y no has fichado."
        )
        alerts.append(Alert("clocking", "warning", text))
    for finding in engine.check(record, now.day, now.day):
        if finding.cause in ("day_long", "day_too_long", "minor_day"):
            alerts.append(Alert("long_day", finding.status, finding.text(say.language)))
        elif finding.cause == "rest_short":
            alerts.append(Alert("rest", finding.status, finding.text(say.language)))
        elif finding.cause in BREAK_CAUSES:
            alerts.append(Alert("break", finding.status, finding.text(say.language)))
    return alerts + _week(record, say)


def _week(record: Record, say: Voice) -> list[Alert]:
    week = engine.project_week(record)
    limit = (
        record.terms.limits_on(record.today).weekly_seconds if week.expected_seconds is None else week.expected_seconds
    )
    worked, planned = duration(week.worked_seconds), duration(limit)
    if week.worked_seconds > limit:
        text = say(
            f"This week you have {worked}, over its {planned}.", f"Esta semana llevas {worked}, más de sus {planned}."
        )
    # Near the limit is how every ordinary week ends. It is news only if what is left would pass it.
    elif week.worked_seconds * 100 >= limit * NEAR_WEEK_PERCENT and (week.projected_seconds or limit + 1) > limit > 0:
        text = say(
            f"This week you have {worked}, close to its {planned}.",
            f"Esta semana llevas {worked}, cerca de sus {planned}.",
        )
    else:
        return []
    return [Alert("week", "warning", text)]


def push_due(record: Record) -> tuple[date, Push] | None:
    """With the working day that it is about. It comes around the start or the end of the person's own shift."""
    for day in (record.today, record.today - timedelta(1)):
        [totals] = record.days(day, day)
        span = planned_span(record, day)
        if not span and totals.plan.slots is None and (totals.expected_seconds or totals.shifts):
            span = (
                engine.instant(day, USUAL_DAY[0], record.terms.zone),
                engine.instant(day, USUAL_DAY[1], record.terms.zone),
            )
        if not span:
            continue
        since_start, since_end = (record.now - edge - GRACE_SECONDS for edge in span)
        if not totals.shifts:
            if 0 <= since_start < STALE_SECONDS:
                return day, "reminder"
        elif 0 <= since_end < STALE_SECONDS:
            if (totals.overtime_seconds or 0) + (totals.complementary_seconds or 0) >= GRACE_SECONDS:
                return day, "overtime"
            if not totals.shifts[-1].live:
                return day, "reminder" if totals.incomplete else "summary"
    return None
