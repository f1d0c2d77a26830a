import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

from temporalio import workflow
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.conversions import Failure
    from activities.interceptor import explained
    from activities.syncs import SyncActivities
    from infra.temporal import Subject
    from workflows.policies import HEARTBEAT, PATIENT, TIRELESS

T = TypeVar("T")

LONGEST_PAUSE_SECONDS = 15


@workflow.defn
class RunSync:
    @workflow.run
    async def run(self, sync: Subject) -> None:
        """Retiring comes last, so that a file that was only moved never leaves the search."""
        try:
            await _step(SyncActivities.look_for_changes, sync)
            while await _step(SyncActivities.load_changes, sync):
                pass
            pause = 0.3
            while await _step(SyncActivities.settle_changes, sync):
                await workflow.sleep(pause := min(pause * 1.3, LONGEST_PAUSE_SECONDS))
            while await _step(SyncActivities.retire_removed, sync):
                pass
            await _step(SyncActivities.end_sync, sync)
        except (ActivityError, asyncio.CancelledError) as error:
            await workflow.execute_activity_method(
                SyncActivities.fail_sync,
                Failure(sync.id, *explained(error)),
                start_to_close_timeout=timedelta(seconds=30),
                retry_policy=TIRELESS,
            )
            raise


async def _step(step: Callable[[SyncActivities, Subject], Awaitable[T]], sync: Subject) -> T:
    if workflow.info().is_continue_as_new_suggested():
        workflow.continue_as_new(sync)
    return await workflow.execute_activity_method(
        step, sync, start_to_close_timeout=timedelta(hours=1), heartbeat_timeout=HEARTBEAT, retry_policy=PATIENT
    )
