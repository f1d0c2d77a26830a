"""What the assistant says when its chat opens."""

from dataclasses import dataclass
from datetime import datetime

from relevo.identity.actor import Actor
from relevo.notices.inbox import count_unread
from relevo.packs.timeclock import engine
from relevo.packs.timeclock.absences.service import patterns_are_on, patterns_in
from relevo.packs.timeclock.access import own_employee
from relevo.packs.timeclock.alerts.rules import Alert, alerts_of
from relevo.packs.timeclock.insights.attendance import attendance_of
from relevo.packs.timeclock.insights.scope import Person, scope_of
from relevo.packs.timeclock.insights.wording import Voice
from relevo.packs.timeclock.record.loading import load_record
from relevo.runtime import Work


@dataclass(frozen=True)
class Opening:
    today_seconds: int | None
    week: engine.Projection
    alerts: list[Alert]


async def opening_for(work: Work, actor: Actor, now: datetime) -> Opening | None:
    """None for someone whose time is not recorded."""
    if (employee := await own_employee(work, actor)) is None:
        return None
    say, scope = Voice(actor.language), await scope_of(work, actor, Person(employee.id), "week", now)
    record = await load_record(work, employee.id, scope.first, scope.last, now, year=False)
    alerts = alerts_of(record, say)
    if unread := await count_unread(work, actor):
        count = say.count(unread, "unread notice|unread notices", "aviso sin leer|avisos sin leer")
        alerts.append(Alert("unread", "unknown", say(f"You have {count}.", f"Tienes {count}.")))
    if await patterns_are_on(work, actor.organisation_id):
        [(_, pattern)] = await patterns_in(work, actor, scope)
        if pattern.level in ("medium", "high"):
            strongest = max(pattern.signals, key=lambda signal: signal.points).explanation
            text = say(f"Your record shows a pattern. {strongest}", f"Tu registro muestra un patrón. {strongest}")
            alerts.append(Alert("pattern", "unknown", text))
    return Opening(attendance_of(record).worked_seconds, engine.project_week(record), alerts)
