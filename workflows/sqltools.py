from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.interceptor import explained
    from activities.sqltools import Failed, ToolActivities
    from infra.temporal import Subject
    from workflows.policies import HEARTBEAT, TIRELESS

# All the checks read one snapshot, so they are one activity.
CHECKS = timedelta(minutes=30)
# Outlasts a restart. Someone is waiting, and after a longer outage can publish again.
BRIEFLY = RetryPolicy(maximum_interval=timedelta(seconds=8), maximum_attempts=10)
# A source that is down for its nightly backup is no reason to flag a tool.
FOR_AN_HOUR = RetryPolicy(initial_interval=timedelta(minutes=2), maximum_attempts=6)


@workflow.defn
class PublishTool:
    @workflow.run
    async def run(self, version: Subject) -> None:
        try:
            await workflow.execute_activity_method(
                ToolActivities.check_tool_version,
                version,
                start_to_close_timeout=CHECKS,
                heartbeat_timeout=HEARTBEAT,
                retry_policy=BRIEFLY,
            )
        except ActivityError as error:
            await workflow.execute_activity_method(
                ToolActivities.fail_tool_version,
                Failed(version.id, *explained(error)[1:]),
                start_to_close_timeout=timedelta(seconds=30),
                retry_policy=TIRELESS,
            )


@workflow.defn
class RecheckTools:
    @workflow.run
    async def run(self, source: Subject) -> None:
        """One tool after another, so that the source is never asked for much at once."""
        versions = await workflow.execute_activity_method(
            ToolActivities.list_due_versions,
            source,
            start_to_close_timeout=timedelta(seconds=30),
            retry_policy=TIRELESS,
        )
        patience = FOR_AN_HOUR
        for version in versions:
            try:
                await workflow.execute_activity_method(
                    ToolActivities.recheck_tool_version,
                    Subject(version),
                    start_to_close_timeout=CHECKS,
                    heartbeat_timeout=HEARTBEAT,
                    retry_policy=patience,
                )
            except ActivityError as error:
                patience = RetryPolicy(maximum_attempts=1)
                await workflow.execute_activity_method(
                    ToolActivities.flag_tool_version,
                    Failed(version, *explained(error)[1:]),
                    start_to_close_timeout=timedelta(seconds=30),
                    retry_policy=TIRELESS,
                )
