import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.conversions import Failure
    from activities.interceptor import explained
    from activities.packs.memoir.analysis import AnalysisActivities, OnePass
    from infra.temporal import Subject
    from workflows.policies import TIRELESS

T = TypeVar("T")
Argument = TypeVar("Argument")

PASSES_A_HISTORY = 100
# Longer than other work's: nobody is waiting, and a busy worker that is taken for dead costs a call.
HEARTBEAT = timedelta(seconds=15)
# A call that is cut short may be billed all the same, so it gives up sooner than other work: after about 6 minutes.
THRIFTY = RetryPolicy(maximum_interval=timedelta(minutes=1), maximum_attempts=12)


@workflow.defn
class AnalyseMemoir:
    @workflow.run
    async def run(self, analysis: Subject) -> None:
        """The plan and each finished pass are in Postgres, so it can go on from any point with only its id."""
        made = 0
        try:
            while numbers := await _step(AnalysisActivities.next_analysis_passes, analysis):
                passes = [_step(AnalysisActivities.make_analysis_pass, OnePass(analysis.id, n)) for n in numbers]
                # One that fails waits for those beside it, which are being paid for.
                for outcome in await asyncio.gather(*passes, return_exceptions=True):
                    if outcome is not None:
                        raise outcome
                if (made := made + len(numbers)) >= PASSES_A_HISTORY:
                    workflow.continue_as_new(analysis)
            await _step(AnalysisActivities.end_analysis, analysis, TIRELESS)
        except (ActivityError, asyncio.CancelledError) as error:
            await _step(AnalysisActivities.fail_analysis, Failure(analysis.id, *explained(error)), TIRELESS)
            raise


async def _step(
    step: Callable[[AnalysisActivities, Argument], Awaitable[T]], argument: Argument, retries: RetryPolicy = THRIFTY
) -> T:
    return await workflow.execute_activity_method(
        step, argument, start_to_close_timeout=timedelta(hours=1), heartbeat_timeout=HEARTBEAT, retry_policy=retries
    )
