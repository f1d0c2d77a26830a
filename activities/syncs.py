from uuid import UUID

from temporalio import activity

from activities.conversions import Failure
from infra.temporal import Subject
from relevo.runtime import Runtime
from relevo.syncs import run


class SyncActivities:
    """Those that return a boolean say whether to call them again."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def look_for_changes(self, sync: Subject) -> None:
        await run.look(self._runtime, UUID(sync.id))

    @activity.defn
    async def load_changes(self, sync: Subject) -> bool:
        return await run.load_some(self._runtime, UUID(sync.id))

    @activity.defn
    async def settle_changes(self, sync: Subject) -> bool:
        return await run.settle(self._runtime, UUID(sync.id))

    @activity.defn
    async def retire_removed(self, sync: Subject) -> bool:
        return await run.retire_some(self._runtime, UUID(sync.id))

    @activity.defn
    async def end_sync(self, sync: Subject) -> None:
        async with self._runtime.work() as work:
            await run.end(work, UUID(sync.id), None)

    @activity.defn
    async def fail_sync(self, failure: Failure) -> None:
        async with self._runtime.work() as work:
            await run.end(work, UUID(failure.id), failure.reason())
