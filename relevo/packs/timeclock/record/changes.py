"""The one place that hears of every write that changes how someone's days turn out."""

from collections.abc import Awaitable, Callable, Collection
from datetime import date

from relevo.packs.timeclock.summaries.marks import follow_change
from relevo.runtime import Work

# Takes the organisation, the employees, and the first and last days. A last day of None is "from then on".
Follower = Callable[[Work, int, Collection[int], date, date | None], Awaitable[object]]
# Whatever keeps something worked out from the record. Each runs in the transaction of the write.
FOLLOWERS: tuple[Follower, ...] = (follow_change,)


async def days_changed(
    work: Work, organisation_id: int, employee_ids: Collection[int], first: date, last: date | None
) -> None:
    """The days may lie in the future. A change with no date, such as a new birthday, starts at `EARLIEST`."""
    if employee_ids:
        await work.db.flush()
        for follow in FOLLOWERS:
            await follow(work, organisation_id, employee_ids, first, last)
