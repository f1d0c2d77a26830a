"""Reading and searching the summaries of the people whom one reaches, and asking for them now."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from uuid import UUID

from sqlalchemy import func, select, tuple_

from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.packs.timeclock.access import MANAGE, reach
from relevo.packs.timeclock.engine import monday_of
from relevo.packs.timeclock.insights.scope import Member, Scope, among
from relevo.packs.timeclock.record.checks import check_days
from relevo.packs.timeclock.record.zones import organisation_zone
from relevo.packs.timeclock.summaries.corpus import EMPLOYEE_OF_PASSAGE, WEEKS, week_of
from relevo.packs.timeclock.summaries.figures import WeekFigures
from relevo.packs.timeclock.summaries.marks import rewrite_from
from relevo.packs.timeclock.summaries.tables import WeeklySummary
from relevo.packs.timeclock.tables import Employee
from relevo.runtime import Work
from relevo.search.corpora import storing
from relevo.search.corpora.finding import find_items


@dataclass(frozen=True)
class Summary:
    member: Member
    monday: date
    figures: WeekFigures
    written_at: datetime


async def latest_summaries(work: Work, scope: Scope, most: int) -> tuple[list[Summary], int]:
    """Of the weeks that touch the period, the latest first, and how many there are in all."""
    within = (
        WeeklySummary.employee_id == among(scope.ids),
        WeeklySummary.monday.between(monday_of(scope.first), scope.last),
    )
    latest = select(WeeklySummary).join(Employee).where(*within)
    rows = await work.db.scalars(latest.order_by(WeeklySummary.monday.desc(), Employee.plain_name).limit(most))
    return _summaries(scope, list(rows)), await work.db.scalar(select(func.count()).where(*within)) or 0


async def search_summaries(work: Work, actor: Actor, scope: Scope, query: str, most: int) -> list[Summary]:
    """The closest first. The scope's people and weeks are a filter inside the query. It releases `work`."""
    ids, weeks = (
        [str(id) for id in scope.ids],
        {"gte": monday_of(scope.first).toordinal(), "lte": scope.last.toordinal()},
    )
    hits = await find_items(
        work,
        WEEKS,
        actor.organisation_id,
        query,
        most,
        [{"terms": {"employee": ids}}, {"range": {"monday": weeks}}],
        check=[storing.among(ids) == EMPLOYEE_OF_PASSAGE],
        # The texts differ in a few set words, which a reranker weighs no better and takes half a second over.
        rerank=False,
    )
    keys = [week_of(hit.key) for hit in hits]
    rows = await work.db.scalars(
        select(WeeklySummary).where(tuple_(WeeklySummary.employee_id, WeeklySummary.monday).in_(keys))
    )
    return _summaries(scope, sorted(rows, key=lambda row: keys.index((row.employee_id, row.monday))))


def _summaries(scope: Scope, rows: list[WeeklySummary]) -> list[Summary]:
    members = {member.id: member for member in scope.members}
    return [
        Summary(members[row.employee_id], row.monday, WeekFigures.model_validate(row.figures), row.written_at)
        for row in rows
    ]


async def request_summaries(work: Work, actor: Actor, since: date | None, now: datetime) -> UUID:
    """Has everyone's written again, from the week of `since` or else the last one. Returns the workflow's id."""
    actor.require(MANAGE)
    since = since or now.astimezone(await organisation_zone(work, actor.organisation_id)).date() - timedelta(7)
    check_days(since)
    await record(work, actor, "timeclock_summaries.write", details={"from": monday_of(since)})
    staff = (await work.db.scalars(select(Employee.id).where(reach(actor)))).all()
    return await rewrite_from(work, actor.organisation_id, staff, since)
