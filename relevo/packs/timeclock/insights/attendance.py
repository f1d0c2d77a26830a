"""Where each person is now, against their schedule."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from relevo.packs.timeclock import engine
from relevo.packs.timeclock.engine import Record
from relevo.packs.timeclock.insights.scope import Member, Scope, leave_in, records_in
from relevo.packs.timeclock.tables import LeaveKind
from relevo.runtime import Work


class Presence(StrEnum):
    """In the order in which a manager wants to see them."""

    MISSING = "missing"
    WORKING = "working"
    PAUSED = "paused"
    FINISHED = "finished"
    DUE_LATER = "due_later"
    # No clocking today, and no schedule to say whether one was due.
    UNKNOWN = "unknown"
    ON_LEAVE = "on_leave"
    OFF = "off"


@dataclass(frozen=True)
class Attendance:
    presence: Presence
    # The working day that this is about: yesterday's, while its night lasts.
    day: date
    # On the centre's clock: since when, or when they were or are due.
    clock: str | None
    # None when a clocking of that day is missing.
    worked_seconds: int | None
    # The day of their last shift, if it was never closed.
    unclosed_day: date | None


@dataclass(frozen=True)
class Seat:
    member: Member
    attendance: Attendance
    leave: LeaveKind | None
    week: engine.Projection


def planned_span(record: Record, day: date) -> tuple[int, int] | None:
    """From the start of the day's first stretch to the end of its last."""
    plan = engine.plan_on(record.terms, day)
    spans = [slot.span(day, record.terms.zone) for slot in plan.slots or ()] if plan.contract else []
    return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None


def attendance_of(record: Record) -> Attendance:
    state, yesterday = engine.state(record), record.today - timedelta(1)
    night = planned_span(record, yesterday)
    day = yesterday if night and record.now < night[1] else record.today
    if state.shift and state.shift.live:
        day = state.shift.day
    [totals], span = record.days(day, day), planned_span(record, day)
    at = None
    if state.status in ("working", "paused"):
        presence, at = Presence(state.status), state.since
    elif totals.shifts:
        presence, at = Presence.FINISHED, totals.shifts[-1].end
    elif span:
        presence, at = Presence.MISSING if span[0] <= record.now else Presence.DUE_LATER, span[0]
    elif totals.plan.off == "leave":
        presence = Presence.ON_LEAVE
    else:
        presence = Presence.OFF if totals.expected_seconds == 0 or totals.plan.off else Presence.UNKNOWN
    clock = f"{engine.local(at, record.terms.zone):%H:%M}" if at else None
    unclosed = state.shift.day if state.shift and state.status == "unknown" else None
    return Attendance(presence, day, clock, None if totals.incomplete else totals.worked_seconds, unclosed)


async def board_of(work: Work, scope: Scope) -> list[Seat]:
    """`scope` is today's. By presence, and then by name."""
    leave, seats = await leave_in(work, scope), []
    async for member, record in records_in(work, scope, year=False):
        now = attendance_of(record)
        kind = leave.get(member.id, LeaveKind.OTHER) if now.presence is Presence.ON_LEAVE else None
        seats.append(Seat(member, now, kind, engine.project_week(record)))
    order = list(Presence)
    return sorted(seats, key=lambda seat: order.index(seat.attendance.presence))
