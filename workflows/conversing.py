"""The loop of model calls and tool calls, which a chat turn and an agent's run share."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.chat import ChatActivities, Step, StepCall
    from workflows.policies import PATIENT, crowd_heartbeat

MODEL_ATTEMPTS = 3
# A person who would have to wait longer for the provider gets the next model, or the passages.
LONGEST_WAIT_SECONDS = 30


async def converse(step: Step, call: Callable[[StepCall], Awaitable[None]], max_rounds: int) -> None:
    rounds, failures = 0, 0
    while True:
        outcome = await workflow.execute_activity_method(
            ChatActivities.take_step,
            step,
            start_to_close_timeout=timedelta(minutes=30),
            heartbeat_timeout=crowd_heartbeat(),
            retry_policy=PATIENT,
        )
        if outcome.calls:
            rounds, failures = rounds + 1, 0
            await asyncio.gather(*(call(StepCall(step.turn_id, step.number, i)) for i in range(outcome.calls)))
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
        step = replace(step, number=step.number + 1, may_call_tools=rounds < max_rounds)
