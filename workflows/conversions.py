import asyncio
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.conversions import ConversionActivities, Failure, Part
    from activities.interceptor import explained
    from infra.temporal import Subject
    from workflows.policies import HEARTBEAT, PATIENT, TIRELESS

PARTS_AT_ONCE = 3
_STEP: dict[str, Any] = {
    "start_to_close_timeout": timedelta(hours=1),
    "heartbeat_timeout": HEARTBEAT,
    "retry_policy": PATIENT,
}


@workflow.defn
class ConvertFile:
    @workflow.run
    async def run(self, conversion: Subject) -> None:
        """Pages are stored as they are read, so a crash repeats only the parts in flight."""
        try:
            count = await workflow.execute_activity_method(ConversionActivities.begin_conversion, conversion, **_STEP)
            parts = (Part(conversion.id, number) for number in range(count))
            await asyncio.gather(*(_read(parts) for _ in range(PARTS_AT_ONCE)))
            await workflow.execute_activity_method(ConversionActivities.finish_conversion, conversion, **_STEP)
        except (ActivityError, asyncio.CancelledError) as error:
            await workflow.execute_activity_method(
                ConversionActivities.fail_conversion,
                Failure(conversion.id, *explained(error)),
                start_to_close_timeout=timedelta(seconds=30),
                retry_policy=TIRELESS,
            )
            raise


async def _read(parts: Iterator[Part]) -> None:
    for part in parts:
        await workflow.execute_activity_method(ConversionActivities.read_part, part, **_STEP)
