"""The Temporal Schedules that must exist when a process starts: the features', and the agents'."""

from contextlib import suppress
from datetime import UTC, datetime

from temporalio.client import ScheduleSpec

from infra.errors import Unavailable
from infra.temporal import Queue
from relevo import housekeeping
from relevo.agents.feature import SCHEDULES
from relevo.runtime import Runtime
from relevo.schedules import put_schedule

HOUSEKEEPING = {"Housekeeping": "*/5 * * * *"}


async def keep_schedules(runtime: Runtime) -> None:
    for workflow, cron in (HOUSEKEEPING | runtime.catalogue.schedules).items():
        spec = ScheduleSpec(cron_expressions=[cron])
        await put_schedule(runtime, workflow.lower(), spec, workflow, Queue.BACKGROUND, note=cron)
    # A process outlasts a database that is down as it starts, and housekeeping does this again.
    with suppress(Unavailable):
        await housekeeping.expire(runtime, SCHEDULES, datetime.now(UTC))
