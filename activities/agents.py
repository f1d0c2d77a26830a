from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from temporalio import activity

from activities.chat import ChatActivities
from infra.temporal import Subject
from relevo.agents import line, runs, steps
from relevo.agents.line import BUSY as BUSY
from relevo.agents.steps import Plan as Plan


@dataclass(frozen=True)
class FixedStep:
    run_id: UUID
    index: int


@dataclass(frozen=True)
class RunFailure:
    run_id: UUID
    code: str
    en: str
    es: str


class AgentActivities(ChatActivities):
    """With a chat turn's, which a run takes on its own queue."""

    @activity.defn
    async def start_due_run(self, agent: Subject) -> None:
        async with self._runtime.work() as work:
            await runs.start_if_due(work, UUID(agent.id), datetime.now(UTC))

    @activity.defn
    async def make_way(self) -> None:
        async with self._runtime.work() as work:
            await line.start_next(work, datetime.now(UTC))

    @activity.defn
    async def begin_run(self, run_id: UUID) -> Plan:
        async with self._runtime.work() as work:
            return await steps.begin(work, run_id)

    @activity.defn
    async def take_fixed_step(self, step: FixedStep) -> bool:
        return await steps.take_fixed_step(self._runtime, step.run_id, step.index)

    @activity.defn
    async def finish_run(self, run_id: UUID) -> None:
        await steps.finish(self._runtime, run_id)

    @activity.defn
    async def fail_run(self, failure: RunFailure) -> None:
        async with self._runtime.work() as work:
            await runs.fail(work, failure.run_id, {"code": failure.code, "en": failure.en, "es": failure.es})
