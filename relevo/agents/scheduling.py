"""Keeps Temporal's Schedules in step with Postgres, which holds the truth."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING
from uuid import UUID
from zoneinfo import ZoneInfo

from sqlalchemy import case, func, select

from infra.errors import Unavailable
from infra.temporal import Queue, Subject
from relevo.agents.tables import Agent
from relevo.agents.timetable import read_timetable
from relevo.identity.tables import Organisation, Person
from relevo.runtime import Runtime, Work
from relevo.schedules import put_schedule, schedule_id

if TYPE_CHECKING:
    from temporalio.client import ScheduleRange, ScheduleSpec

log = logging.getLogger(__name__)

_PREFIX = "agent-"
# What `timed_by` should be. It is null with no schedule, while paused, and while the owner is deactivated.
_TIMING = case(
    (~Agent.is_paused & Person.is_active, func.coalesce(Agent.time_zone, Organisation.time_zone) + " " + Agent.schedule)
)
_WITH_TIMING = (
    select(Agent, _TIMING)
    .join(Person, Person.id == Agent.owner_id)
    .join(Organisation, Organisation.id == Agent.organisation_id)
    .with_for_update(of=Agent, key_share=True)
)


def next_runs(schedule: str, zone: str, after: datetime, count: int = 5) -> list[datetime]:
    return list(islice(read_timetable(schedule).after(after, ZoneInfo(zone)), count))


def coming_runs(timed_by: str | None, after: datetime, count: int = 5) -> list[datetime]:
    zone, _, schedule = (timed_by or "").partition(" ")
    return next_runs(schedule, zone, after, count) if schedule else []


async def retimed(work: Work, agent_id: UUID, now: datetime) -> Agent | None:
    """Locks the agent and brings its next run up to date. Temporal is told once this commits."""
    for agent, timing in await work.db.execute(_WITH_TIMING.where(Agent.id == agent_id)):
        if timing != agent.timed_by:
            agent.timed_by, agent.next_run_at = timing, next(iter(coming_runs(timing, now, 1)), None)
            tell_temporal(work, agent_id)
        return agent
    return None


def tell_temporal(work: Work, agent_id: UUID) -> None:
    work.after_commit.append(partial(_write, work.runtime, agent_id))


async def reconcile(work: Work, now: datetime) -> int:
    """Follows changes of zone and deactivations, and mends whatever Temporal lacks or has too much of."""
    stale = _WITH_TIMING.where(Agent.timed_by.is_distinct_from(_TIMING)).order_by(Agent.id).limit(100)
    if agents := (await work.db.scalars(stale)).all():
        for agent in agents:
            await retimed(work, agent.id, now)
        return len(agents)
    timed = await work.db.execute(select(Agent.id, Agent.timed_by).where(Agent.timed_by.is_not(None)))
    wanted = {id: _note(timed_by, now) for id, timed_by in timed}
    await work.release()
    found, prefix = {}, schedule_id(work.runtime, _PREFIX)
    async for listed in await (await work.runtime.temporal()).list_schedules():
        if listed.id.startswith(prefix):
            with suppress(ValueError):
                found[UUID(listed.id.removeprefix(prefix))] = (listed.schedule and listed.schedule.state.note) or ""
    for id in wanted.keys() | found.keys():
        if wanted.get(id) != found.get(id):
            await _write(work.runtime, id)
    return 0


def _note(timed_by: str | None, now: datetime) -> str:
    """With the year, because a schedule names the moved times of this one and the next."""
    return f"{timed_by} ({now.year})"


async def _write(runtime: Runtime, agent_id: UUID) -> None:
    from temporalio.service import RPCError, RPCStatusCode

    name, now = f"{_PREFIX}{agent_id}", datetime.now(UTC)
    try:
        async with runtime.work(atomic=False) as work:
            agent = await work.db.get(Agent, agent_id)
        if agent and agent.timed_by:
            spec = spec_of(agent.timed_by, agent.second, now.year)
            subject = Subject(str(agent_id))
            await put_schedule(runtime, name, spec, "AgentDue", Queue.AGENTS, [subject], _note(agent.timed_by, now))
        else:
            await (await runtime.temporal()).get_schedule_handle(schedule_id(runtime, name)).delete()
    except (RPCError, Unavailable) as error:
        if not (isinstance(error, RPCError) and error.status == RPCStatusCode.NOT_FOUND):
            log.warning("Temporal did not take the schedule of agent %s; housekeeping will try again", agent_id)


def spec_of(timed_by: str, second: int, year: int) -> "ScheduleSpec":
    """Temporal skips a time that the clock skips, so the moments that such times move to are named too."""

    from temporalio.client import ScheduleCalendarSpec, ScheduleIntervalSpec, ScheduleRange, ScheduleSpec

    def each(numbers: Iterable[int]) -> list["ScheduleRange"]:
        return [ScheduleRange(number) for number in numbers]

    zone, _, schedule = timed_by.partition(" ")
    table = read_timetable(schedule)
    if table.every:
        return ScheduleSpec(intervals=[ScheduleIntervalSpec(table.every, timedelta(seconds=second))])
    calendar = partial(ScheduleCalendarSpec, second=each([second]))
    usual = [
        calendar(
            minute=each(one.minutes),
            hour=each(one.hours),
            day_of_month=each(one.days),
            month=each(one.months),
            day_of_week=each(one.weekdays),
        )
        for one in table.calendars
    ]
    moved = [
        calendar(
            minute=each([wall.minute]),
            hour=each([wall.hour]),
            day_of_month=each([wall.day]),
            month=each([wall.month]),
            year=each([wall.year]),
        )
        for wall in table.moved(ZoneInfo(zone), year)
    ]
    return ScheduleSpec(calendars=[*usual, *moved], time_zone_name=zone)
