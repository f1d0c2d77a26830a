"""For housekeeping and the administrators' page of work: that an analysis runs, and nothing of its subject."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import func, select

from infra.errors import Language, RelevoError
from relevo.actions.preview import Words
from relevo.documents.reasons import reason_of
from relevo.identity.actor import Actor
from relevo.jobs.kind import JobKind, Rows, cancelled, job_rows
from relevo.outbox.service import is_lost
from relevo.packs.memoir.analysis.run import end
from relevo.packs.memoir.analysis.tables import Report, Status
from relevo.runtime import Work

_INTERRUPTED = RelevoError(
    "The analysis was interrupted. Resume it: what was finished is kept.",
    es="El análisis se interrumpió. Reanúdalo: lo ya hecho se conserva.",
)


async def end_lost(work: Work, _now: datetime) -> int:
    running = await work.db.scalars(select(Report.run_id).where(Report.status == Status.RUNNING))
    lost = [run_id for run_id in running.all() if await is_lost(work, run_id)]
    for run_id in lost:
        await end(work, run_id, reason_of(_INTERRUPTED))
    return len(lost)


def _rows(organisation_id: int, language: Language) -> Rows:
    return job_rows(
        id=Report.run_id,
        at=func.coalesce(Report.ended_at, Report.created_at),
        failed=Report.status == Status.FAILED,
        reason=Report.failure[language].astext,
        person_id=Report.person_id,
    ).where(Report.organisation_id == organisation_id, Report.status.in_([Status.RUNNING, Status.FAILED]))


async def _cancel(work: Work, _: Actor, id: str) -> None:
    await end(work, UUID(id), reason_of(cancelled()))


ANALYSES = JobKind("memoir_analysis", Words(en="Memoir analysis", es="Análisis de memorias"), _rows, _cancel)
