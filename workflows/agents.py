import asyncio
from datetime import timedelta
from typing import Any
from uuid import UUID

from temporalio import workflow
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.agents import BUSY, AgentActivities, FixedStep, Plan, RunFailure
    from activities.chat import Step, StepCall
    from activities.interceptor import explained
    from infra.temporal import Subject
    from workflows.conversing import converse
    from workflows.policies import HEARTBEAT, PATIENT, TIRELESS

_STEP: dict[str, Any] = {
    "start_to_close_timeout": timedelta(minutes=5),
    "heartbeat_timeout": HEARTBEAT,
    "retry_policy": PATIENT,
}


@workflow.defn
class AgentDue:
    """What an agent's schedule starts. Postgres decides whether a run is owed, and starts it like any other."""

    @workflow.run
    async def run(self, agent: Subject) -> None:
        await workflow.execute_activity_method(AgentActivities.start_due_run, agent, **_STEP)


@workflow.defn
class AgentRun:
    @workflow.run
    async def run(self, subject: Subject) -> None:
        run_id = UUID(subject.id)
        try:
            plan = await workflow.execute_activity_method(AgentActivities.begin_run, run_id, **_STEP)
            working = asyncio.create_task(_work(run_id, plan))
            if not await _ends_in_time(working, timedelta(minutes=plan.minutes)):
                return await _fail(_out_of_time(run_id, plan.minutes))
            working.result()
            await workflow.execute_activity_method(AgentActivities.finish_run, run_id, **_STEP)
        except (ActivityError, asyncio.CancelledError) as error:
            await _fail(RunFailure(run_id, *explained(error)))
            raise


async def _work(run_id: UUID, plan: Plan) -> None:
    for index in range(plan.fixed_steps):
        step = FixedStep(run_id, index)
        if not await workflow.execute_activity_method(AgentActivities.take_fixed_step, step, **_STEP):
            return
    if plan.rounds:
        await converse(Step(run_id, plan.fixed_steps), _call, plan.rounds)


async def _ends_in_time(working: "asyncio.Task[None]", limit: timedelta) -> bool:
    """One that takes a while is waiting for a model or a source, so the next in line may start beside it."""
    await workflow.wait([working], timeout=min(limit, BUSY).total_seconds())
    if not working.done() and limit > BUSY:
        await workflow.execute_activity_method(AgentActivities.make_way, **_STEP)
        await workflow.wait([working], timeout=(limit - BUSY).total_seconds())
    return working.done()


async def _call(call: StepCall) -> None:
    # Not local as in a chat: nobody is waiting, and this way each call takes one of the queue's slots.
    await workflow.execute_activity_method(AgentActivities.run_call, call, **_STEP)


async def _fail(failure: RunFailure) -> None:
    await workflow.execute_activity_method(
        AgentActivities.fail_run, failure, start_to_close_timeout=timedelta(seconds=30), retry_policy=TIRELESS
    )


def _out_of_time(run_id: UUID, minutes: float) -> RunFailure:
    return RunFailure(
        run_id,
        "over_limit",
        f"The run reached its time limit of {minutes:g} min. Narrow its work, or raise limits.minutes.",
        f"La ejecución llegó a su límite de {minutes:g} min. Acota su trabajo o sube limits.minutes.",
    )
