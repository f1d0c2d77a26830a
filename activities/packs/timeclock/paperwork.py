from uuid import UUID

from temporalio import activity

from activities.conversions import Failure
from infra.temporal import Subject
from relevo.packs.timeclock.knowledge import loads
from relevo.packs.timeclock.reports import service as reports
from relevo.runtime import Runtime


class PaperworkActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def load_law(self, load: Subject) -> None:
        await loads.run_load(self._runtime, UUID(load.id))

    @activity.defn
    async def fail_law_load(self, failure: Failure) -> None:
        async with self._runtime.work() as work:
            await loads.end_load(work, UUID(failure.id), failure=failure.reason())

    @activity.defn
    async def advance_report(self, report: Subject) -> bool:
        return await reports.advance(self._runtime, UUID(report.id))

    @activity.defn
    async def fail_report(self, failure: Failure) -> None:
        async with self._runtime.work() as work:
            await reports.fail_report(work, UUID(failure.id), failure.reason())
