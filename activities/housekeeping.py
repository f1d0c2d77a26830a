from datetime import UTC, datetime

from temporalio import activity

from relevo import housekeeping
from relevo.runtime import Runtime


class HousekeepingActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def list_expiries(self) -> list[str]:
        return list(self._runtime.catalogue.expiries)

    @activity.defn
    async def expire(self, name: str) -> int:
        return await housekeeping.expire(self._runtime, name, datetime.now(UTC))
