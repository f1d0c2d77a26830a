from dataclasses import dataclass
from uuid import UUID

from temporalio import activity

from activities.conversions import Failure
from infra.temporal import Subject
from relevo.packs.memoir.analysis import run
from relevo.runtime import Runtime


@dataclass(frozen=True)
class OnePass:
    run_id: str
    number: int


class AnalysisActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def next_analysis_passes(self, analysis: Subject) -> list[int]:
        async with self._runtime.work(atomic=False) as work:
            return await run.next_passes(work, UUID(analysis.id))

    @activity.defn
    async def make_analysis_pass(self, one: OnePass) -> None:
        await run.make_pass(self._runtime, UUID(one.run_id), one.number)

    @activity.defn
    async def end_analysis(self, analysis: Subject) -> None:
        async with self._runtime.work() as work:
            await run.end(work, UUID(analysis.id), None)

    @activity.defn
    async def fail_analysis(self, failure: Failure) -> None:
        async with self._runtime.work() as work:
            await run.end(work, UUID(failure.id), failure.reason())
