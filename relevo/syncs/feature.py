from datetime import datetime, timedelta

from sqlalchemy import select

from infra.errors import RelevoError
from relevo.documents.reasons import reason_of
from relevo.feature import Feature
from relevo.outbox.service import is_lost
from relevo.runtime import Work
from relevo.syncs import run
from relevo.syncs.service import start_run
from relevo.syncs.tables import Sync

# Without it, a sync that falls due seconds after housekeeping would wait a whole round more.
_EARLY = timedelta(minutes=1)
_INTERRUPTED = RelevoError(
    "The run was interrupted. The next one goes on from there.", es="Se interrumpió. La próxima vez sigue desde ahí."
)


async def start_due(work: Work, now: datetime) -> int:
    """Riding on housekeeping leaves the schedule in Postgres alone, so no backup or restore can lose it."""
    due = select(Sync).where(Sync.run_id.is_(None), Sync.next_run_at <= now + _EARLY)
    syncs = (await work.db.scalars(due.limit(100).with_for_update(skip_locked=True))).all()
    for sync in syncs:
        await start_run(work, sync, now)
    return len(syncs)


async def end_lost(work: Work, _now: datetime) -> int:
    """A run whose workflow was terminated, or lost with Temporal's data, would keep all later ones from starting."""
    running = select(Sync).where(Sync.run_id.is_not(None)).with_for_update(skip_locked=True)
    lost = [sync.id for sync in await work.db.scalars(running) if sync.run_id and await is_lost(work, sync.run_id)]
    for id_ in lost:
        await run.end(work, id_, reason_of(_INTERRUPTED))
    return len(lost)


SYNCS = Feature(expiries={"lost syncs": end_lost, "due syncs": start_due})
