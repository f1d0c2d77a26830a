"""Whose turn it is. The line is kept in Postgres, so a thousand waiting files cost Temporal nothing."""

from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import delete, func, select
from sqlalchemy.orm import aliased

from infra.signals import announcement
from infra.temporal import Queue
from relevo.conversions.tables import UNDER_WAY, Conversion, ConversionPage, Stage
from relevo.outbox.service import request_workflow
from relevo.runtime import Work


def topic(person_id: int) -> str:
    return f"conversions:{person_id}"


async def announce(work: Work, person_id: int) -> None:
    await work.db.execute(select(announcement(topic(person_id))))


async def start_next(work: Work, person_id: int) -> int:
    """Whatever adds or ends a conversion calls this last. Those that a person waits to review go first."""
    await work.db.flush()
    await work.db.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"conversions {person_id}"))))
    own = Conversion.person_id == person_id
    busy = await work.db.scalar(select(func.count()).where(own, Conversion.stage == Stage.CONVERTING)) or 0
    # Two states of one file are published in the order in which they came.
    other = aliased(Conversion)
    earlier = select(other.id).where(
        other.person_id == person_id,
        other.origin == Conversion.origin,
        other.sequence < Conversion.sequence,
        other.stage.in_(UNDER_WAY),
    )
    following = (
        await work.db.scalars(
            select(Conversion)
            .where(own, Conversion.stage == Stage.WAITING, ~earlier.exists())
            .order_by(Conversion.reviewed.desc(), Conversion.sequence)
            .limit(max(0, work.runtime.settings.conversions_at_once - busy))
            .with_for_update(of=Conversion, skip_locked=True)
        )
    ).all()
    for conversion in following:
        conversion.stage = Stage.CONVERTING
        await request_workflow(
            work, conversion.organisation_id, "ConvertFile", Queue.INGESTION, str(conversion.id), id=conversion.id
        )
    await announce(work, person_id)
    return len(following)


async def lock_converting(work: Work, id: UUID) -> Conversion | None:
    """None once it has been cancelled or has ended."""
    return await work.db.scalar(
        select(Conversion).where(Conversion.id == id, Conversion.stage == Stage.CONVERTING).with_for_update()
    )


async def end(work: Work, conversion: Conversion, stage: Stage) -> None:
    conversion.stage = stage
    conversion.expires_at = datetime.now(UTC) + timedelta(days=work.runtime.settings.conversion_days)
    if stage != Stage.REVIEW:
        conversion.markdown = None
        work.after_commit.append(lambda: work.runtime.storage.delete(conversion.key))
    await work.db.execute(delete(ConversionPage).where(ConversionPage.conversion_id == conversion.id))
    await start_next(work, conversion.person_id)


async def fail(work: Work, id: UUID, reason: dict[str, Any]) -> None:
    if conversion := await lock_converting(work, id):
        conversion.failure = reason
        await end(work, conversion, Stage.FAILED)
