"""What every activity gets: heartbeats, and Relevo's errors in Temporal's terms."""

import asyncio
import logging
from datetime import timedelta
from typing import Any

from temporalio import activity
from temporalio.exceptions import ActivityError, ApplicationError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from infra.errors import RelevoError, Unavailable, masked
from infra.telemetry import metrics
from infra.telemetry.logs import identify

BEATS_PER_TIMEOUT = 3
# An error that nobody foresaw may be a passing one, but is more likely a fault that repeats.
UNKNOWN_ERROR_ATTEMPTS = 5

log = logging.getLogger(__name__)
# One for each activity of this process that beats.
hearts: set[asyncio.Task[None]] = set()


class ActivityRules(Interceptor):
    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Activity(next)


class _Activity(ActivityInboundInterceptor):
    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        """An activity with a heartbeat time-out beats by itself for as long as its event loop runs.

        A failure becomes an ApplicationError whose type is the code and whose one detail is the Spanish
        message. An unknown error's own text stays out of the history, because it may quote people's.
        """
        info = activity.info()
        identify(workflow_id=info.workflow_id, activity=info.activity_type)
        beating = asyncio.create_task(_beat(info.heartbeat_timeout)) if info.heartbeat_timeout else None
        if beating:
            hearts.add(beating)
            beating.add_done_callback(hearts.discard)
        try:
            with metrics.timed(metrics.ACTIVITIES, info.activity_type):
                return await super().execute_activity(input)
        except Exception as failure:
            if isinstance(failure, RelevoError):
                retry = isinstance(failure, Unavailable)
            else:
                log.exception("The activity %s failed", info.activity_type)
                retry = info.attempt < UNKNOWN_ERROR_ATTEMPTS
            error = masked(failure)
            raise ApplicationError(str(error), error.es, type=error.code, non_retryable=not retry) from None
        finally:
            if beating:
                beating.cancel()


def explained(failure: BaseException) -> tuple[str, str, str]:
    """For a workflow: the code, and the English and Spanish messages, of an activity's failure."""
    cause = failure.__cause__ if isinstance(failure, ActivityError) else failure
    if isinstance(cause, ApplicationError) and cause.type and cause.details:
        return cause.type, cause.message, str(cause.details[0])
    error = masked(failure)
    return error.code, str(error), error.es


async def _beat(allowed: timedelta) -> None:
    while True:
        await asyncio.sleep(allowed.total_seconds() / BEATS_PER_TIMEOUT)
        activity.heartbeat()
