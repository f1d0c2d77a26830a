"""Reading reports. One that draws on an entry hidden from the actor is neither found nor listed."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from statistics import fmean
from typing import Any
from uuid import UUID

from sqlalchemy import BigInteger, case, cast, func, select

from infra.errors import NotFound
from relevo.documents.following import follow
from relevo.identity.actor import Actor
from relevo.identity.tables import Person
from relevo.packs.memoir.analysis.access import DIGEST, readable_by
from relevo.packs.memoir.analysis.claims import Claim, Notes
from relevo.packs.memoir.analysis.course import Course
from relevo.packs.memoir.analysis.tables import Pass, Report, ReportSource, Scope, Status
from relevo.packs.memoir.books import roles_of
from relevo.packs.memoir.dates import Precision, When
from relevo.packs.memoir.tables import Book, Entry, Period, Role
from relevo.packs.memoir.visibility import MEMOIR_USE, period_seen_by
from relevo.paging import Page, page_of
from relevo.runtime import Runtime, Work


@dataclass(frozen=True)
class Summary:
    id: UUID
    book_id: UUID
    scope: Scope
    # Of the book, the period or the entry. Empty if it has none that the actor sees.
    title: str
    started_by: str
    created_at: datetime
    status: Status
    reason: str | None
    address: str | None
    model: str | None
    entries: int
    entries_sent: int
    calls: int
    calls_done: int
    tokens: int
    cost: Decimal
    can_manage: bool
    can_resume: bool


@dataclass(frozen=True)
class Citation:
    id: UUID
    when: When
    title: str
    author: str


@dataclass(frozen=True)
class Reading:
    summary: Summary
    course: Course
    # Empty until it is done.
    claims: list[Claim]
    # For each of the course's spans, the mean of the moods that the model read in it.
    moods: list[float | None]
    # By the number that a claim, a person or a silence has for it.
    citations: dict[int, Citation]
    dropped: int
    skipped: int
    edited_since: int


def topic_of(report_id: UUID) -> str:
    return f"memoir-report:{report_id}"


def may_manage(actor: Actor, report: Report, roles: Mapping[UUID, Role]) -> bool:
    return report.person_id == actor.id or roles.get(report.book_id) == Role.OWNER


async def get_report(work: Work, actor: Actor, report_id: UUID, *, lock: bool = False) -> Report:
    actor.require(MEMOIR_USE)
    seen = select(Report).where(Report.id == report_id, readable_by(actor)).execution_options(populate_existing=True)
    if report := await work.db.scalar(seen.with_for_update(of=Report) if lock else seen):
        return report
    raise NotFound(
        "There is no such report, or you can no longer see all the entries that it drew on.",
        es="No existe ese informe, o ya no puedes ver todas las entradas en las que se basó.",
    )


async def get_summary(work: Work, actor: Actor, report_id: UUID) -> Summary:
    return (await _summaries(work, actor, [await get_report(work, actor, report_id)]))[0]


async def list_reports(work: Work, actor: Actor, book_id: UUID, first: int, after: str | None) -> Page[Summary]:
    await roles_of(work, actor, book_id)
    seen = select(Report).where(Report.book_id == book_id, readable_by(actor))
    page = await page_of(work, seen, [Report.created_at, Report.id], first, after, descending=True)
    return Page(await _summaries(work, actor, page.items), page.cursors, page.has_more)


def follow_report(runtime: Runtime, actor: Actor, report_id: UUID) -> AsyncGenerator[list[Summary], None]:
    """Yields one at a time, until it has ended."""

    async def read(work: Work, current: Actor) -> list[Summary]:
        return [await get_summary(work, current, report_id)]

    return follow(runtime, actor, topic_of(report_id), read, lambda one: one.status == Status.RUNNING)


async def read_report(work: Work, actor: Actor, report_id: UUID) -> Reading:
    report = await get_report(work, actor, report_id)
    (summary,), course = await _summaries(work, actor, [report]), Course.model_validate(report.course)
    made = select(Pass).where(Pass.report_id == report.id).order_by(Pass.number)
    passes = (await work.db.scalars(made)).all() if report.status == Status.DONE else []
    notes = [Notes.model_validate(one.notes) for one in passes]
    claims = notes[-1].claims if notes else []
    felt = defaultdict(list)
    for claim in (c for one, its in zip(passes, notes, strict=True) if one.step["parts"] for c in its.claims):
        for span in set(map(course.span_of, claim.sources)) if claim.section == "arc" else ():
            felt[span].append(claim.mood)
    cited = {n for group in (claims, course.people, course.silences) for item in group for n in item.sources}
    sources = select(ReportSource).join(Entry).where(ReportSource.report_id == report.id)
    edited = sources.with_only_columns(func.count()).where(ReportSource.digest != DIGEST)
    rows = await work.db.execute(
        sources.with_only_columns(ReportSource.number, Entry.id, Entry.first_day, Entry.precision, Entry.title)
        .add_columns(Person.name)
        .join(Person, Person.id == Entry.author_id)
        .where(ReportSource.number.in_(cited))
    )
    return Reading(
        summary=summary,
        course=course,
        claims=sorted(claims, key=lambda claim: claim.sources if claim.section == "arc" else []),
        moods=[round(fmean(felt[span]), 1) if span in felt else None for span in range(len(course.spans))],
        citations={n: Citation(id_, When(day, Precision(known)), title, by) for n, id_, day, known, title, by in rows},
        dropped=sum(one.dropped for one in notes),
        skipped=len({source for one in notes for source in one.skipped}),
        edited_since=await work.db.scalar(edited) or 0,
    )


async def _summaries(work: Work, actor: Actor, reports: Sequence[Report]) -> list[Summary]:
    def of_passes(measure: Any) -> Any:
        return select(func.coalesce(measure, 0)).where(Pass.report_id == Report.id).scalar_subquery()

    sources = select(func.count()).where(ReportSource.report_id == Report.id)
    first_entry = select(Entry.title).join(ReportSource).where(ReportSource.report_id == Report.id)
    titles = {
        Scope.BOOK: select(Book.title).where(Book.id == Report.book_id),
        Scope.PERIOD: select(Period.name).where(Period.id == Report.period_id, period_seen_by(actor)),
        Scope.ENTRY: first_entry.where(ReportSource.number == 1),
    }
    title = case({scope: one.correlate(Report).scalar_subquery() for scope, one in titles.items()}, value=Report.scope)
    figures = select(
        Report.id,
        func.coalesce(title, "").label("title"),
        select(Person.name).where(Person.id == Report.person_id).scalar_subquery().label("started_by"),
        sources.scalar_subquery().label("entries"),
        sources.where(ReportSource.sent).scalar_subquery().label("entries_sent"),
        of_passes(func.count(Pass.number)).label("calls"),
        of_passes(func.count(Pass.notes)).label("calls_done"),
        of_passes(cast(func.sum(Pass.input_tokens + Pass.output_tokens), BigInteger)).label("tokens"),
        of_passes(func.sum(Pass.cost)).label("cost"),
    ).where(Report.id.in_([report.id for report in reports]))
    found = {row["id"]: row for row in (await work.db.execute(figures)).mappings()}
    roles = await roles_of(work, actor)
    return [
        Summary(
            **found[report.id],
            book_id=report.book_id,
            scope=Scope(report.scope),
            created_at=report.created_at,
            status=Status(report.status),
            reason=report.failure[actor.language] if report.failure else None,
            address=report.address,
            model=report.model,
            can_manage=may_manage(actor, report, roles),
            can_resume=report.person_id == actor.id and report.status in (Status.STOPPED, Status.FAILED),
        )
        for report in reports
        if report.id in found
    ]
