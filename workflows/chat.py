import asyncio
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from temporalio import workflow
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.chat import ChatActivities, Step, StepCall, TurnFailure
    from activities.interceptor import explained
    from infra.temporal import Subject
    from workflows.policies import HEARTBEAT, PATIENT, TIRELESS

MAX_TOOL_ROUNDS = 8
MODEL_ATTEMPTS = 3
# A person who would have to wait longer for the provider gets the next model, or the passages.
LONGEST_WAIT_SECONDS = 30


@workflow.defn
class ChatTurn:
    @workflow.run
    async def run(self, subject: Subject) -> None:
        turn_id = UUID(subject.id)
        try:
            await self._converse(turn_id)
        except (ActivityError, asyncio.CancelledError) as error:
            await workflow.execute_activity_method(
                ChatActivities.fail_turn,
                TurnFailure(turn_id, *explained(error)),
                start_to_close_timeout=timedelta(seconds=30),
                retry_policy=TIRELESS,
            )
            raise

    async def _converse(self, turn_id: UUID) -> None:
        step, rounds, failures = Step(turn_id, 0), 0, 0
        while True:
            outcome = await workflow.execute_activity_method(
                ChatActivities.take_step,
                step,
                start_to_close_timeout=timedelta(minutes=30),
                heartbeat_timeout=HEARTBEAT,
                retry_policy=PATIENT,
            )
            if outcome.calls:
                rounds, failures = rounds + 1, 0
                await asyncio.gather(*(self._call(StepCall(turn_id, step.number, i)) for i in range(outcome.calls)))
            elif not outcome.failure:
                return
            elif outcome.refused_tools and not step.without_tools:
                step = replace(step, without_tools=True)
            else:
                failures += 1
                wait = outcome.retry_after or 0.5 * failures
                if outcome.transient and failures < MODEL_ATTEMPTS and wait <= LONGEST_WAIT_SECONDS:
                    await workflow.sleep(wait)
                else:
                    # On to the next model of the chain, and after the last, to direct mode.
                    failures, why = 0, step.why or outcome.failure
                    step = replace(step, given_up=step.given_up + 1, why=why, without_tools=False)
            step = replace(step, number=step.number + 1, may_call_tools=rounds < MAX_TOOL_ROUNDS)

    async def _call(self, call: StepCall) -> None:
        # Local, which saves two trips to the server. After a crash all of a step's calls are tried again,
        # and those that finished find their stored result.
        await workflow.execute_local_activity_method(
            ChatActivities.run_call, call, start_to_close_timeout=timedelta(seconds=90), retry_policy=PATIENT
        )
