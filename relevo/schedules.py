"""Temporal Schedules: how each of Relevo's is made, whether it is a feature's or an agent's."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from infra.temporal import Queue, Subject
from relevo.outbox.service import WORKFLOW_TASK_TIMEOUT
from relevo.runtime import Runtime

if TYPE_CHECKING:
    from temporalio.client import ScheduleSpec

CATCH_UP = timedelta(days=7)


def schedule_id(runtime: Runtime, name: str) -> str:
    return f"{runtime.settings.installation}-{name}"


async def put_schedule(
    runtime: Runtime,
    name: str,
    spec: "ScheduleSpec",
    workflow: str,
    queue: Queue,
    subjects: Sequence[Subject] = (),
    note: str = "",
) -> None:
    """Creates or replaces it. After an outage of up to a week, it fires once for all the times that it missed."""
    from temporalio import client as temporal

    client, id = await runtime.temporal(), schedule_id(runtime, name)
    schedule = temporal.Schedule(
        action=temporal.ScheduleActionStartWorkflow(
            workflow, args=subjects, id=id, task_queue=queue.of(runtime.settings), task_timeout=WORKFLOW_TASK_TIMEOUT
        ),
        spec=spec,
        policy=temporal.SchedulePolicy(overlap=temporal.ScheduleOverlapPolicy.SKIP, catchup_window=CATCH_UP),
        state=temporal.ScheduleState(note=note),
    )

    def update(current: temporal.ScheduleUpdateInput) -> temporal.ScheduleUpdate | None:
        # An update makes Temporal forget the times that it has missed.
        return None if current.description.schedule.state.note == note else temporal.ScheduleUpdate(schedule)

    try:
        await client.create_schedule(id, schedule)
    except temporal.ScheduleAlreadyRunningError:
        await client.get_schedule_handle(id).update(update)
