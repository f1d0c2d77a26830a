"""Deep analyses, and their reports."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Self
from uuid import UUID

import strawberry

from relevo.identity.actor import Actor
from relevo.packs.memoir.analysis import reports, service
from relevo.packs.memoir.analysis.claims import MOST_CLAIMS
from relevo.packs.memoir.analysis.markdown import as_markdown
from relevo.packs.memoir.analysis.preview import Subject, preview_analysis
from relevo.packs.memoir.analysis.tables import Scope, Status
from relevo.packs.memoir.visibility import MEMOIR_USE
from relevo.runtime import Runtime, Work
from schema.access import mutation, query, subscription
from schema.copying import copy
from schema.packs.memoir.dates import MemoirDate
from schema.packs.memoir.profile import MemoirProvider
from schema.paging import Connection, connection

strawberry.enum(Scope, name="MemoirReportScope")
strawberry.enum(Status, name="MemoirReportStatus")


@strawberry.type(description="One author's entries, of those that the caller sees.")
class MemoirShare:
    name: str
    is_mine: bool
    entries: int
    words: int
    sent: bool = strawberry.field(description="False if there is no model, or they have not agreed to its provider.")


@strawberry.type
class MemoirAnalysisPreview:
    stamp: str = strawberry.field(description="For `startMemoirAnalysis`.")
    shares: list[MemoirShare]
    provider: MemoirProvider | None
    model: str | None
    calls: int
    tokens: int = strawberry.field(description="An estimate.")
    cost: Decimal | None = strawberry.field(description="An estimate, in US dollars. Null if the model has no price.")


@strawberry.type
class MemoirAnalysis:
    id: UUID
    book_id: UUID
    scope: Scope
    title: str = strawberry.field(
        description="Of the book, period or entry. Empty if it has none that the caller sees."
    )
    started_by: str
    created_at: datetime
    status: Status
    reason: str | None = strawberry.field(description="Why it stopped or failed.")
    address: str | None
    model: str | None = strawberry.field(description="Null if none took part.")
    entries: int
    entries_sent: int
    calls: int
    calls_done: int
    tokens: int
    cost: Decimal
    can_manage: bool = strawberry.field(description="Whether the caller may stop or delete it.")
    can_resume: bool


@strawberry.type
class MemoirReportCitation:
    id: UUID = strawberry.field(description="The entry's.")
    date: MemoirDate
    title: str
    author: str


@strawberry.type(description="The model's words, as plain text.")
class MemoirClaim:
    title: str
    text: str
    mood: int = strawberry.field(description="In the arc, from -2 to 2.")
    citations: list[MemoirReportCitation]


@strawberry.type
class MemoirPresence:
    name: str
    counts: list[int] = strawberry.field(description="The entries that name them, in each span.")
    citations: list[MemoirReportCitation] = strawberry.field(description="The first and the last.")


@strawberry.type(description="A stretch with no entry.")
class MemoirSilence:
    since: date
    until: date
    days: int
    citations: list[MemoirReportCitation] = strawberry.field(description="The entries on each side.")


@strawberry.type(description="It has claims once its analysis is done, if a model took part.")
class MemoirReport:
    analysis: MemoirAnalysis
    first_day: date
    last_day: date
    spans: list[str] = strawberry.field(description="Equal stretches of time, such as 1996-07 or 1990–1994.")
    counts: list[int] = strawberry.field(description="The entries in each span.")
    moods: list[float | None] = strawberry.field(description="In each span, from -2 to 2, as the model read it.")
    presences: list[MemoirPresence]
    silences: list[MemoirSilence]
    overview: list[MemoirClaim]
    themes: list[MemoirClaim]
    arc: list[MemoirClaim]
    people: list[MemoirClaim]
    contradictions: list[MemoirClaim]
    gaps: list[MemoirClaim]
    dropped: int = strawberry.field(description="Claims, in any pass, whose citations or figures did not hold.")
    skipped: int = strawberry.field(description="Entries that were edited before their turn, and so not sent.")
    edited_since: int

    @classmethod
    def of(cls, reading: reports.Reading) -> Self:
        citations = {
            number: copy(MemoirReportCitation, one, date=MemoirDate.of(one.when))
            for number, one in reading.citations.items()
        }

        def cited(kind: type[Any], items: Sequence[Any]) -> list[Any]:
            return [copy(kind, item, citations=[citations[number] for number in item.sources]) for item in items]

        return copy(
            cls,
            reading,
            analysis=copy(MemoirAnalysis, reading.summary),
            presences=cited(MemoirPresence, reading.course.people),
            silences=cited(MemoirSilence, reading.course.silences),
            **reading.course.model_dump(exclude={"people", "silences"}),
            **{name: cited(MemoirClaim, [c for c in reading.claims if c.section == name]) for name in MOST_CLAIMS},
        )


@query(MEMOIR_USE)
async def memoir_analysis_preview(
    work: Work, actor: Actor, book_id: UUID, period_id: UUID | None = None, entry_id: UUID | None = None
) -> MemoirAnalysisPreview:
    """What an analysis of the book, or of one of its periods or entries, would send and where."""
    preview = await preview_analysis(work, actor, Subject(book_id, period_id, entry_id))
    return copy(
        MemoirAnalysisPreview,
        preview,
        shares=[copy(MemoirShare, share) for share in preview.shares],
        provider=preview.provider and copy(MemoirProvider, preview.provider),
        calls=len(preview.steps),
    )


@query(MEMOIR_USE)
async def memoir_analyses(
    work: Work, actor: Actor, book_id: UUID, first: int = 25, after: str | None = None
) -> Connection[MemoirAnalysis]:
    """Those whose every entry the caller sees now, newest first."""
    page = await reports.list_reports(work, actor, book_id, first, after)
    return connection(page, lambda summary: copy(MemoirAnalysis, summary))


@query(MEMOIR_USE)
async def memoir_report(work: Work, actor: Actor, id: UUID) -> MemoirReport:
    """`id` is its analysis's."""
    return MemoirReport.of(await reports.read_report(work, actor, id))


@query(MEMOIR_USE)
async def memoir_report_markdown(work: Work, actor: Actor, id: UUID) -> str:
    reading = await reports.read_report(work, actor, id)
    return as_markdown(reading, actor.language, work.runtime.settings.public_url.rstrip("/"))


@subscription(MEMOIR_USE)
async def memoir_analysis_progress(runtime: Runtime, actor: Actor, id: UUID) -> AsyncGenerator[MemoirAnalysis, None]:
    """Ends when it is no longer running."""
    async with aclosing(reports.follow_report(runtime, actor, id)) as updates:
        async for (update,) in updates:
            yield copy(MemoirAnalysis, update)


@mutation(MEMOIR_USE)
async def start_memoir_analysis(
    work: Work, actor: Actor, book_id: UUID, stamp: str, period_id: UUID | None = None, entry_id: UUID | None = None
) -> MemoirAnalysis:
    """Refused with `conflict` if the preview that gave `stamp` no longer holds."""
    started = await service.start_analysis(work, actor, Subject(book_id, period_id, entry_id), stamp)
    return copy(MemoirAnalysis, await reports.get_summary(work, actor, started))


@mutation(MEMOIR_USE)
async def stop_memoir_analysis(work: Work, actor: Actor, id: UUID) -> MemoirAnalysis:
    """The calls under way finish, and no other is made."""
    await service.stop_analysis(work, actor, id)
    return copy(MemoirAnalysis, await reports.get_summary(work, actor, id))


@mutation(MEMOIR_USE)
async def resume_memoir_analysis(work: Work, actor: Actor, id: UUID) -> MemoirAnalysis:
    """Goes on with one that stopped or failed, without repeating its finished calls."""
    await service.resume_analysis(work, actor, id)
    return copy(MemoirAnalysis, await reports.get_summary(work, actor, id))


@mutation(MEMOIR_USE)
async def delete_memoir_report(work: Work, actor: Actor, id: UUID) -> bool:
    await service.delete_report(work, actor, id)
    return True


FIELDS: dict[str, list[Any]] = {
    "Query": [memoir_analysis_preview, memoir_analyses, memoir_report, memoir_report_markdown],
    "Mutation": [start_memoir_analysis, stop_memoir_analysis, resume_memoir_analysis, delete_memoir_report],
    "Subscription": [memoir_analysis_progress],
}
