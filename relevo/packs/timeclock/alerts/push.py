"""The daily push, for those who have switched push on."""

from datetime import datetime, timedelta

from sqlalchemy import select

from relevo.identity.rights import load_actor
from relevo.identity.tables import Person
from relevo.notices.browsers import is_current
from relevo.notices.service import Channel, Words, notify
from relevo.notices.tables import Notice, PushSubscription
from relevo.packs.switching import organisations_with
from relevo.packs.timeclock.access import USE, employed_since
from relevo.packs.timeclock.alerts.rules import Push, push_due
from relevo.packs.timeclock.insights.scope import each_record
from relevo.packs.timeclock.tables import Employee
from relevo.runtime import Runtime

BATCH = 200
_SUBJECT = Words(en="Time clock", es="Control horario")
# A locked screen shows these, so they hold no figure and say nothing of what the person did or failed to do.
_MESSAGES: dict[Push, tuple[Words, str]] = {
    "reminder": (Words(en="Have a look at today's clockings.", es="Echa un vistazo a tus fichajes de hoy."), "clock"),
    "overtime": (Words(en="Have a look at today's hours.", es="Echa un vistazo a tus horas de hoy."), "week"),
    "summary": (Words(en="Your day's summary is ready.", es="Ya tienes el resumen de tu jornada."), "week"),
}


async def push_batch(runtime: Runtime, after: int, now: datetime) -> int | None:
    """Serves the employees whose ids follow `after`, and returns the last of them, or None when there are no more."""
    today = now.date()
    async with runtime.work(atomic=False) as work:
        subscribed = select(PushSubscription.person_id).where(is_current()).correlate(None)
        found = await work.db.execute(
            select(Employee.id, Person.id)
            .join(Person)
            .where(Employee.organisation_id.in_(await organisations_with(work, "timeclock")), Employee.id > after)
            .where(Person.is_active, Person.id.in_(subscribed), employed_since(today - timedelta(1)))
            .order_by(Employee.id)
            .limit(BATCH)
        )
        people = dict(found.all())
        due = [
            (people[id], f"timeclock-day:{push[0]}", push[1])
            async for id, record in each_record(work, list(people), today, today, now, year=False)
            if (push := push_due(record))
        ]
        earlier = select(Notice.person_id, Notice.key).where(Notice.person_id.in_(people.values()))
        sent = {(id, key) for id, key in await work.db.execute(earlier.where(Notice.key.in_({one[1] for one in due})))}
    for person_id, key, kind in due:
        if (person_id, key) not in sent:
            await _send(runtime, person_id, key, kind)
    return max(people) if len(people) == BATCH else None


async def _send(runtime: Runtime, person_id: int, key: str, push: Push) -> None:
    body, tab = _MESSAGES[push]
    async with runtime.work() as work:
        if (person := await load_actor(work, person_id)).can(USE):
            link, channels = f"/panel/timeclock/{tab}", [Channel.PUSH]
            await notify(work, person.organisation_id, [person_id], key, _SUBJECT, body, link=link, channels=channels)
