from dataclasses import dataclass
from datetime import UTC, datetime

from temporalio import activity

from relevo.packs.timeclock.alerts.push import push_batch
from relevo.packs.timeclock.summaries.corpus import index_lot
from relevo.packs.timeclock.summaries.writing import write_batch
from relevo.runtime import Runtime


@dataclass(frozen=True)
class Cursor:
    """The outbox's `Subject` reads as one that is at the start."""

    # The organisation's, or empty for all that use the pack.
    id: str = ""
    # The last employee served.
    after: int = 0


class RoutineActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def write_weekly_summaries(self, cursor: Cursor) -> int | None:
        async with self._runtime.work() as work:
            return await write_batch(work, int(cursor.id) if cursor.id else None, cursor.after, datetime.now(UTC))

    @activity.defn
    async def index_weekly_summaries(self, cursor: Cursor) -> bool:
        async with self._runtime.work() as work:
            return await index_lot(work, int(cursor.id) if cursor.id else None)

    @activity.defn
    async def push_daily_hours(self, cursor: Cursor) -> int | None:
        return await push_batch(self._runtime, cursor.after, datetime.now(UTC))
