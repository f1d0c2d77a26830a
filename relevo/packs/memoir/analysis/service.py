"""Starting, stopping, resuming and deleting an analysis."""

from datetime import timedelta
from uuid import UUID, uuid4

from sqlalchemy import func, insert, select

from infra.errors import Conflict, Forbidden, RateLimited
from infra.temporal import Queue
from relevo.documents.reasons import reason_of
from relevo.identity.actor import Actor
from relevo.identity.tallies import add_one
from relevo.outbox.service import request_workflow
from relevo.packs.memoir.analysis.access import Stopped, cleared_model
from relevo.packs.memoir.analysis.course import Course, Dated
from relevo.packs.memoir.analysis.preview import Preview, Subject, preview_analysis
from relevo.packs.memoir.analysis.reports import get_report, may_manage
from relevo.packs.memoir.analysis.run import end
from relevo.packs.memoir.analysis.tables import Pass, Report, ReportSource, Status
from relevo.packs.memoir.books import lock_book, roles_of
from relevo.packs.memoir.dates import Precision, When
from relevo.runtime import Work
from relevo.usage.metering import affordable_model

MAX_RUNNING = 2
MAX_A_DAY = 30


async def start_analysis(work: Work, actor: Actor, subject: Subject, stamp: str) -> UUID:
    """`stamp` is that of the preview that the person saw. With nothing to send, the report is done at once."""
    await lock_book(work, actor, subject.book_id)
    preview = await preview_analysis(work, actor, subject)
    if stamp != preview.stamp:
        raise Conflict(
            "What would be sent, or where, has changed since the preview. Look at it again.",
            es="Lo que se enviaría, o su destino, ha cambiado desde la vista previa. Vuelve a revisarla.",
        )
    if await add_one(work, f"memoir analyses {actor.id}", timedelta(days=1)) > MAX_A_DAY:
        raise RateLimited(
            f"You can start {MAX_A_DAY} analyses a day. Try again tomorrow.",
            es=f"Puedes iniciar {MAX_A_DAY} análisis al día. Inténtalo mañana.",
        )
    report = await _store(work, actor, subject, preview)
    if preview.steps and preview.provider:
        await affordable_model(work, actor)
        report.address, report.model = preview.provider.address, preview.model
        await _run(work, actor, report)
    return report.id


async def stop_analysis(work: Work, actor: Actor, report_id: UUID) -> None:
    report = await _managed(work, actor, report_id)
    await end(work, report.run_id, reason_of(Stopped("It was cancelled.", es="Se canceló.")))


async def resume_analysis(work: Work, actor: Actor, report_id: UUID) -> None:
    """The passes that had finished are not made again."""
    report = await _managed(work, actor, report_id)
    if report.person_id != actor.id:
        raise Forbidden("Only whoever started it can resume it.", es="Solo quien lo inició puede reanudarlo.")
    if report.status in (Status.STOPPED, Status.FAILED):
        try:
            await cleared_model(work, actor, report)
        except Stopped as reason:
            raise Conflict(str(reason), es=reason.es) from None
        await _run(work, actor, report)


async def delete_report(work: Work, actor: Actor, report_id: UUID) -> None:
    await work.db.delete(await _managed(work, actor, report_id))


async def _managed(work: Work, actor: Actor, report_id: UUID) -> Report:
    report = await get_report(work, actor, report_id, lock=True)
    if not may_manage(actor, report, await roles_of(work, actor)):
        raise Forbidden(
            "Only whoever started an analysis, or the book's owner, can do that.",
            es="Solo quien inició un análisis, o el propietario del libro, puede hacerlo.",
        )
    return report


async def _store(work: Work, actor: Actor, subject: Subject, preview: Preview) -> Report:
    dated = [
        Dated(When(entry.first_day, Precision(entry.precision)), [mention["name"] for mention in entry.people])
        for entry in preview.entries
    ]
    report = Report(
        id=uuid4(),
        organisation_id=actor.organisation_id,
        book_id=subject.book_id,
        person_id=actor.id,
        scope=subject.scope,
        period_id=subject.period_id,
        language=actor.language,
        status=Status.DONE,
        run_id=uuid4(),
        course=Course.of(dated).model_dump(mode="json"),
    )
    work.db.add(report)
    await work.db.flush()
    own = {"report_id": report.id, "organisation_id": actor.organisation_id}
    sources = [
        own | {"number": number, "entry_id": e.id, "sent": e.sent, "digest": e.digest, "intimacy": e.intimacy}
        for number, e in enumerate(preview.entries, 1)
    ]
    await work.db.execute(insert(ReportSource), sources)
    work.db.add_all(Pass(**own, number=n, step=step.model_dump(mode="json")) for n, step in enumerate(preview.steps))
    return report


async def _run(work: Work, actor: Actor, report: Report) -> None:
    running = select(func.count()).where(Report.person_id == actor.id, Report.status == Status.RUNNING)
    if (await work.db.scalar(running) or 0) >= MAX_RUNNING:
        raise RateLimited(
            f"You have {MAX_RUNNING} analyses running. Wait for one to end, or cancel it.",
            es=f"Tienes {MAX_RUNNING} análisis en curso. Espera a que acabe uno, o cancélalo.",
        )
    report.status, report.failure, report.ended_at, report.run_id = Status.RUNNING, None, None, uuid4()
    run = report.run_id
    await request_workflow(work, actor.organisation_id, "AnalyseMemoir", Queue.AGENTS, str(run), id=run)
