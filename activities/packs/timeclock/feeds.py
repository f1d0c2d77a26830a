from uuid import UUID

from temporalio import activity

from activities.conversions import Failure
from infra.temporal import Subject
from relevo.packs.timeclock.record import feeds
from relevo.runtime import Runtime


class FeedActivities:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def run_clocking_feed(self, feed: Subject) -> None:
        await feeds.run_feed(self._runtime, UUID(feed.id))

    @activity.defn
    async def fail_clocking_feed(self, failure: Failure) -> None:
        async with self._runtime.work() as work:
            await feeds.end_run(work, UUID(failure.id), 0, failure.reason())
