import asyncio
from datetime import UTC, datetime, timedelta
from uuid import UUID

from sqlalchemy import func, select, update
from temporalio.api.workflowservice.v1 import ListScheduleMatchingTimesRequest
from temporalio.service import RPCError

from api.schedules import keep_schedules
from api.worker import running
from infra.temporal import Queue
from relevo import housekeeping
from relevo.agents.feature import SCHEDULES
from relevo.agents.runs import start_if_due
from relevo.agents.scheduling import next_runs
from relevo.agents.tables import Agent, AgentRun
from relevo.identity.tables import Organisation
from tests.agents.desk import Desk

NOTICE = [{"notify": "Hello"}]


async def temporal_times(runtime, agent, start, end):
    """To the minute. None if Temporal has no schedule for it."""
    await runtime.settled()
    client, id = await runtime.temporal(), f"{runtime.settings.installation}-agent-{agent}"
    request = ListScheduleMatchingTimesRequest(namespace=client.namespace, schedule_id=id)
    request.start_time.FromDatetime(start)
    request.end_time.FromDatetime(end)
    try:
        await client.get_schedule_handle(id).describe()
    except RPCError:
        return None
    times = (await client.workflow_service.list_schedule_matching_times(request)).start_time
    return [moment.ToDatetime(UTC).replace(second=0) for moment in times]


async def test_temporal_follows_postgres_through_clock_changes_outages_and_deactivation(runtime, people, desk):
    owner, now = await people.add("agents.manage"), datetime.now(UTC)
    theirs = Desk(await desk.api.acting_as(owner))
    agent = await theirs.save(name="night", steps=NOTICE, schedule="daily 02:30")
    start = datetime(now.year + 1, 1, 1, 12, tzinfo=UTC)

    async def agrees(schedule, zone):
        """Returns the times at which Temporal fires with no run owed."""
        expected = next_runs(schedule, zone, start, 360)
        end = expected[-1] + timedelta(minutes=1)
        # An update reaches the schedule a moment after Temporal has taken it.
        async with asyncio.timeout(20):
            while not (times := set(await temporal_times(runtime, agent, start, end))) >= set(expected):
                await asyncio.sleep(0.1)
        return sorted(times - set(expected))

    async def cancel_last():
        run = (await theirs.runs(agent))[0]["id"]
        await theirs.api.graphql(f'mutation {{ cancelAgentRun(id: "{run}") {{ id }} }}')

    for zone in ("Europe/Madrid", "America/New_York"):
        async with runtime.work() as work:
            await work.db.execute(update(Organisation).values(time_zone=zone))
        await housekeeping.expire(runtime, SCHEDULES, now)
        assert await agrees("daily 02:30", zone) == []
    await theirs.save(agent, name="night", steps=NOTICE, schedule="daily 00:30", time_zone="America/Havana")
    (twice,) = await agrees("daily 00:30", "America/Havana")

    # Three days' times arrive at once, and then one more while that run is still under way.
    for days in (3, 3, 3, 4):
        async with runtime.work() as work:
            await start_if_due(work, UUID(agent), now + timedelta(days=days))
    assert len(await theirs.runs(agent)) == 1
    await cancel_last()
    assert await housekeeping.expire(runtime, "overdue agents", now + timedelta(days=4)) == 0
    assert await housekeeping.expire(runtime, "overdue agents", now + timedelta(days=30)) == 1
    assert [one["status"] for one in await theirs.runs(agent)] == ["running", "failed"]

    for moment, started in ((twice - timedelta(hours=1), 3), (twice, 3), (twice + timedelta(hours=1), 4)):
        await cancel_last()
        async with runtime.work() as work:
            await start_if_due(work, UUID(agent), moment)
        assert len(await theirs.runs(agent)) == started

    await theirs.api.graphql(f'mutation {{ pauseAgent(id: "{agent}") {{ id }} }}')
    assert await temporal_times(runtime, agent, start, start) is None
    await theirs.api.graphql(f'mutation {{ pauseAgent(id: "{agent}", paused: false) {{ id }} }}')
    await runtime.settled()
    await (await runtime.temporal()).get_schedule_handle(f"{runtime.settings.installation}-agent-{agent}").delete()
    async with asyncio.timeout(20):
        # Temporal's list lags behind a deletion.
        while await temporal_times(runtime, agent, start, start) is None:
            await keep_schedules(runtime)

    await people.change(owner, is_active=False)
    await housekeeping.expire(runtime, SCHEDULES, now)
    assert await temporal_times(runtime, agent, start, start) is None
    assert await housekeeping.expire(runtime, "overdue agents", now + timedelta(days=60)) == 0


async def test_runs_that_fall_due_together_wait_in_line_and_all_finish(runtime, desk):
    agents = [await desk.save(name=f"a{number}", steps=NOTICE, schedule="monthly 1 00:00") for number in range(5)]
    async with runtime.work() as work:
        await work.db.execute(update(Agent).values(next_run_at=(now := datetime.now(UTC))))
        for agent in agents:
            await start_if_due(work, UUID(agent), now)
        assert await work.db.scalar(select(func.count(AgentRun.started_at))) == 2
    for expiry in ("lost agent runs", "lost turns"):
        assert await housekeeping.expire(runtime, expiry, now + timedelta(hours=1)) == 0
    async with running(runtime, [Queue.AGENTS], drain=0):
        ended = [await desk.ended((await desk.runs(agent))[0]["id"]) for agent in agents]
    assert [story["status"] for story in ended] == ["delivered"] * 5
