"""The worker's side. Each step names a run, and does nothing if its report has ended, gone or been resumed since."""

import asyncio
from datetime import UTC, datetime
from typing import Any, cast
from uuid import UUID

from sqlalchemy import ColumnElement, func, select, update

from infra.errors import Language, Unauthenticated
from infra.signals import announcement
from relevo.identity.rights import load_actor
from relevo.identity.tables import Person
from relevo.packs.memoir.analysis import prompts
from relevo.packs.memoir.analysis.access import DIGEST, Stopped, cleared_model, no_longer_seen
from relevo.packs.memoir.analysis.claims import Answer, Notes, kept
from relevo.packs.memoir.analysis.plan import Step, answer_tokens
from relevo.packs.memoir.analysis.reports import topic_of
from relevo.packs.memoir.analysis.tables import Pass, Report, ReportSource, Status
from relevo.packs.memoir.tables import Entry
from relevo.runtime import Runtime, Work
from relevo.usage.metering import extract_with

# Calls at one time, which is also the most that a killed worker can waste.
AT_ONCE = 4


async def next_passes(work: Work, run_id: UUID) -> list[int]:
    """Some that need nothing from each other, or none when all are done."""
    round_ = Pass.step["round"].as_integer()
    pending = select(Pass.number, round_).join(Report).where(_running(run_id), Pass.notes.is_(None))
    rows = (await work.db.execute(pending.order_by(Pass.number).limit(AT_ONCE))).all()
    return [number for number, its_round in rows if its_round == rows[0][1]]


async def make_pass(runtime: Runtime, run_id: UUID, number: int) -> None:
    async with runtime.work(atomic=False) as work:
        pending = select(Report, Pass).join(Pass).where(_running(run_id), Pass.number == number, Pass.notes.is_(None))
        if (row := (await work.db.execute(pending)).first()) is None:
            return
        report, step = row[0], Step.model_validate(row[1].step)
        asking = await _asking(work, report, step)
        # After the entries are read, so that none is sent as it became once it was hidden.
        try:
            actor = await load_actor(work, report.person_id)
        except Unauthenticated:
            raise no_longer_seen() from None
        model = await cleared_model(work, actor, report)
    notes, paid = Notes(), {}
    if asking.given:
        longest = answer_tokens(model.endpoint.window)
        answer, usage = await extract_with(runtime, actor, model, Answer, asking.messages, "analysis", longest)
        notes = await asyncio.to_thread(kept, answer, asking.given, datetime.now(UTC))
        paid = {"input_tokens": usage.input, "output_tokens": usage.output, "cost": model.cost(usage)}
    notes.skipped = sorted({part.source for part in step.parts} - asking.given.keys())
    # Also if the analysis has been stopped meanwhile: the call is paid for, and resuming will use it.
    async with runtime.work() as work:
        unmade = update(Pass).where(Pass.report_id == report.id, Pass.number == number, Pass.notes.is_(None))
        await work.db.execute(unmade.values(notes=notes.model_dump(), **paid))
        await work.db.execute(select(announcement(topic_of(report.id))))


async def end(work: Work, run_id: UUID, failure: dict[str, Any] | None) -> None:
    status = Status.DONE if failure is None else Status.STOPPED if failure["code"] == Stopped.code else Status.FAILED
    ending = update(Report).where(_running(run_id)).values(status=status, failure=failure, ended_at=func.now())
    if report_id := await work.db.scalar(ending.returning(Report.id)):
        await work.db.execute(select(announcement(topic_of(report_id))))


def _running(run_id: UUID) -> ColumnElement[bool]:
    return (Report.run_id == run_id) & (Report.status == Status.RUNNING)


async def _asking(work: Work, report: Report, step: Step) -> prompts.Asking:
    language = cast(Language, report.language)
    if step.parts:
        wanted = ReportSource.number.in_([part.source for part in step.parts])
        return prompts.reading(step, await _entries(work, report, wanted & (ReportSource.digest == DIGEST)), language)
    merged = select(Pass.notes).where(Pass.report_id == report.id, Pass.number.in_(step.merges)).order_by(Pass.number)
    claims = [claim for notes in await work.db.scalars(merged) for claim in Notes.model_validate(notes).claims]
    entries = await _entries(work, report, ReportSource.number.in_({n for claim in claims for n in claim.sources}))
    return prompts.merging(step, claims, entries, language)


async def _entries(work: Work, report: Report, which: ColumnElement[bool]) -> dict[int, prompts.Authored]:
    rows = await work.db.execute(
        select(ReportSource.number, Entry, Person.name)
        .join(Entry, Entry.id == ReportSource.entry_id)
        .join(Person, Person.id == Entry.author_id)
        .where(ReportSource.report_id == report.id, which)
    )
    return {number: prompts.Authored(entry, author) for number, entry, author in rows}
