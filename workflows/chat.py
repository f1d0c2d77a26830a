import asyncio
from datetime import timedelta
from uuid import UUID

from temporalio import workflow
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.chat import ChatActivities, Step, StepCall, TurnFailure
    from activities.interceptor import explained
    from infra.temporal import Subject
    from workflows.conversing import converse
    from workflows.policies import PATIENT, TIRELESS

MAX_TOOL_ROUNDS = 8


@workflow.defn
class ChatTurn:
    @workflow.run
    async def run(self, subject: Subject) -> None:
        turn_id = UUID(subject.id)
        try:
            await converse(Step(turn_id, 0), _call, MAX_TOOL_ROUNDS)
        except (ActivityError, asyncio.CancelledError) as error:
            await workflow.execute_activity_method(
                ChatActivities.fail_turn,
                TurnFailure(turn_id, *explained(error)),
                start_to_close_timeout=timedelta(seconds=30),
                retry_policy=TIRELESS,
            )
            raise


async def _call(call: StepCall) -> None:
    # Local, which saves two trips to the server. After a crash all of a step's calls are tried again,
    # and those that finished find their stored result.
    await workflow.execute_local_activity_method(
        ChatActivities.run_call, call, start_to_close_timeout=timedelta(seconds=90), retry_policy=PATIENT
    )
