from dataclasses import dataclass

from temporalio import activity

from infra.errors import RelevoError
from infra.temporal import Subject
from relevo.runtime import Runtime
from relevo.sqltools import publishing, rechecks


@dataclass(frozen=True)
class Failed:
    version_id: str
    reason: str
    reason_es: str


class ToolActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def check_tool_version(self, version: Subject) -> None:
        await publishing.check_version(self._runtime, version.id)

    @activity.defn
    async def fail_tool_version(self, failed: Failed) -> None:
        async with self._runtime.work() as work:
            await publishing.fail_version(work, failed.version_id, RelevoError(failed.reason, es=failed.reason_es))

    @activity.defn
    async def list_due_versions(self, source: Subject) -> list[str]:
        async with self._runtime.work(atomic=False) as work:
            return await rechecks.versions_in_use(work, source.id)

    @activity.defn
    async def recheck_tool_version(self, version: Subject) -> None:
        await rechecks.recheck(self._runtime, version.id)

    @activity.defn
    async def flag_tool_version(self, failed: Failed) -> None:
        async with self._runtime.work() as work:
            await rechecks.flag(work, failed.version_id, RelevoError(failed.reason, es=failed.reason_es))
