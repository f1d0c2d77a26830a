from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.packs.timeclock.routines import Cursor, RoutineActivities
    from workflows.policies import HEARTBEAT, PATIENT

T = TypeVar("T")
START = Cursor()


@workflow.defn
class WriteWeeklySummaries:
    @workflow.run
    async def run(self, cursor: Cursor = START) -> None:
        """All are stored before any is indexed, and their vectors follow in a workflow that nothing waits for."""
        await _through_everyone(RoutineActivities.write_weekly_summaries, cursor)
        while await _step(RoutineActivities.index_weekly_summaries, cursor):
            pass


@workflow.defn
class PushDailyHours:
    @workflow.run
    async def run(self, cursor: Cursor = START) -> None:
        await _through_everyone(RoutineActivities.push_daily_hours, cursor)


async def _through_everyone(
    batch: Callable[[RoutineActivities, Cursor], Awaitable[int | None]], cursor: Cursor
) -> None:
    while (after := await _step(batch, cursor)) is not None:
        cursor = Cursor(cursor.id, after)
        if workflow.info().is_continue_as_new_suggested():
            workflow.continue_as_new(cursor)


async def _step(step: Callable[[RoutineActivities, Cursor], Awaitable[T]], cursor: Cursor) -> T:
    return await workflow.execute_activity_method(
        step, cursor, start_to_close_timeout=timedelta(minutes=10), heartbeat_timeout=HEARTBEAT, retry_policy=PATIENT
    )
