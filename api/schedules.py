"""The installation's own Temporal Schedules: those that the features declare."""

from contextlib import suppress
from datetime import timedelta

from temporalio.client import (
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleOverlapPolicy,
    SchedulePolicy,
    ScheduleSpec,
)

from infra.temporal import Queue
from relevo.runtime import Runtime

HOUSEKEEPING = {"Housekeeping": "*/5 * * * *"}


async def keep_schedules(runtime: Runtime) -> None:
    """After an outage of up to a week, each runs once for all the times that it missed."""
    temporal, queue = await runtime.temporal(), Queue.BACKGROUND.of(runtime.settings)
    for workflow, cron in (HOUSEKEEPING | runtime.catalogue.schedules).items():
        name = f"{runtime.settings.installation}-{workflow.lower()}"
        schedule = Schedule(
            action=ScheduleActionStartWorkflow(workflow, id=name, task_queue=queue),
            spec=ScheduleSpec(cron_expressions=[cron]),
            policy=SchedulePolicy(overlap=ScheduleOverlapPolicy.SKIP, catchup_window=timedelta(days=7)),
        )
        with suppress(ScheduleAlreadyRunningError):
            await temporal.create_schedule(name, schedule)
