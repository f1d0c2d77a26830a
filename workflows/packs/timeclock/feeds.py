import asyncio
from datetime import timedelta

from temporalio import workflow
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.conversions import Failure
    from activities.interceptor import explained
    from activities.packs.timeclock.feeds import FeedActivities
    from infra.temporal import Subject
    from workflows.policies import HEARTBEAT, PATIENT, TIRELESS


@workflow.defn
class ImportClockings:
    @workflow.run
    async def run(self, feed: Subject) -> None:
        """One transaction imports and ends the run, so an attempt that dies leaves nothing half done."""
        try:
            await workflow.execute_activity_method(
                FeedActivities.run_clocking_feed,
                feed,
                start_to_close_timeout=timedelta(minutes=30),
                heartbeat_timeout=HEARTBEAT,
                retry_policy=PATIENT,
            )
        except (ActivityError, asyncio.CancelledError) as error:
            await workflow.execute_activity_method(
                FeedActivities.fail_clocking_feed,
                Failure(feed.id, *explained(error)),
                start_to_close_timeout=timedelta(seconds=30),
                retry_policy=TIRELESS,
            )
            raise
