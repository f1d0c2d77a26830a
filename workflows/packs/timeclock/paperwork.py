import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta

from temporalio import workflow
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.conversions import Failure
    from activities.interceptor import explained
    from activities.packs.timeclock.paperwork import PaperworkActivities
    from infra.temporal import Subject
    from workflows.policies import HEARTBEAT, PATIENT, TIRELESS


@workflow.defn
class LoadLaw:
    @workflow.run
    async def run(self, load: Subject) -> None:
        await _until_done(PaperworkActivities.load_law, PaperworkActivities.fail_law_load, load)


@workflow.defn
class MakeReport:
    @workflow.run
    async def run(self, report: Subject) -> None:
        """A step for each volume, so a worker that dies costs only the one that it was writing."""
        await _until_done(PaperworkActivities.advance_report, PaperworkActivities.fail_report, report)


async def _until_done(
    step: Callable[[PaperworkActivities, Subject], Awaitable[bool | None]],
    fail: Callable[[PaperworkActivities, Failure], Awaitable[None]],
    subject: Subject,
) -> None:
    try:
        while await workflow.execute_activity_method(
            step,
            subject,
            start_to_close_timeout=timedelta(minutes=30),
            heartbeat_timeout=HEARTBEAT,
            retry_policy=PATIENT,
        ):
            pass
    except (ActivityError, asyncio.CancelledError) as error:
        await workflow.execute_activity_method(
            fail,
            Failure(subject.id, *explained(error)),
            start_to_close_timeout=timedelta(seconds=30),
            retry_policy=TIRELESS,
        )
        raise
