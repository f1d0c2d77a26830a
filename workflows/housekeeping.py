from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

with workflow.unsafe.imports_passed_through():
    from activities.housekeeping import HousekeepingActivities
    from workflows.policies import HEARTBEAT, PATIENT


@workflow.defn
class Housekeeping:
    @workflow.run
    async def run(self) -> dict[str, int]:
        """Returns how much each expiry removed. One that fails doesn't hold up the others."""
        names = await workflow.execute_activity_method(
            HousekeepingActivities.list_expiries,
            start_to_close_timeout=timedelta(seconds=10),
            retry_policy=PATIENT,
        )
        removed: dict[str, int] = {}
        failed: list[str] = []
        for name in names:
            try:
                removed[name] = await workflow.execute_activity_method(
                    HousekeepingActivities.expire,
                    name,
                    start_to_close_timeout=timedelta(minutes=10),
                    heartbeat_timeout=HEARTBEAT,
                    retry_policy=RetryPolicy(maximum_attempts=2),
                )
            except ActivityError:
                failed.append(name)
        if failed:
            raise ApplicationError(f"These expiries failed, and the next run tries again: {', '.join(failed)}")
        return removed
