"""What housekeeping does for chat."""

from datetime import datetime, timedelta
from uuid import UUID

from sqlalchemy import delete, select, text, tuple_

from relevo.chat.tables import Turn, TurnEvent, TurnStatus
from relevo.chat.turns import fail_turn
from relevo.outbox.service import is_lost
from relevo.runtime import Work

EVENTS_KEPT = timedelta(days=7)
SUSPICIOUSLY_LONG = timedelta(minutes=5)


async def expire_events(work: Work, now: datetime) -> int:
    """A turn's last event stays, and holds its whole reply."""
    old = (
        select(TurnEvent.turn_id, TurnEvent.number)
        .join(Turn)
        .where(TurnEvent.created_at < now - EVENTS_KEPT, text("kind NOT IN ('done', 'error')"))
        .where(Turn.ended_at < now - EVENTS_KEPT)
        .limit(10_000)
    )
    expired = delete(TurnEvent).where(tuple_(TurnEvent.turn_id, TurnEvent.number).in_(old))
    return len((await work.db.scalars(expired.returning(TurnEvent.number))).all())


async def fail_lost_turns(work: Work, now: datetime) -> int:
    """A turn whose workflow was terminated, or lost with Temporal's data, would block its conversation for ever."""
    # An agent's run may wait in line with no workflow, and has an expiry of its own.
    slow = select(Turn.id).where(
        Turn.status == TurnStatus.RUNNING, Turn.created_at < now - SUSPICIOUSLY_LONG, Turn.remit.is_(None)
    )
    lost: list[UUID] = [turn_id for turn_id in await work.db.scalars(slow) if await is_lost(work, turn_id)]
    for turn_id in lost:
        await fail_turn(
            work,
            turn_id,
            "internal",
            "This answer was interrupted and could not be resumed. Ask again.",
            "Esta respuesta se interrumpió y no pudo reanudarse. Vuelve a preguntar.",
        )
    return len(lost)
