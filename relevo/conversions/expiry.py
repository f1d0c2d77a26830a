"""What housekeeping does for conversions."""

from datetime import datetime

from sqlalchemy import delete, select

from infra.errors import RelevoError
from relevo.conversions import turns
from relevo.conversions.tables import FILES, Conversion, Stage
from relevo.documents.reasons import reason_of
from relevo.outbox.service import is_lost
from relevo.runtime import Work


async def expire_conversions(work: Work, now: datetime) -> int:
    old = select(Conversion.id).where(Conversion.expires_at <= now).limit(200).with_for_update(skip_locked=True)
    ids = (await work.db.scalars(delete(Conversion).where(Conversion.id.in_(old)).returning(Conversion.id))).all()
    await work.runtime.storage.delete(*(f"{FILES}{id_}" for id_ in ids))
    return len(ids)


async def fail_lost_conversions(work: Work, _now: datetime) -> int:
    """One whose workflow was terminated, or lost with Temporal's data, would hold its person's turn for ever."""
    interrupted = RelevoError(
        "The conversion was interrupted and could not be resumed. Load the file again.",
        es="La conversión se interrumpió y no pudo reanudarse. Vuelve a cargar el archivo.",
    )
    for id_ in (await work.db.scalars(select(Conversion.id).where(Conversion.stage == Stage.CONVERTING))).all():
        if await is_lost(work, id_):
            await turns.fail(work, id_, reason_of(interrupted))
            return 1
    return 0
