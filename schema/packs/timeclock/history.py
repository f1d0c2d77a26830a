"""Weekly summaries and absence patterns."""

from datetime import UTC, date, datetime

import strawberry

from relevo.identity.actor import Actor
from relevo.packs.timeclock.absences import service as absences
from relevo.packs.timeclock.absences.rules import MOST_POINTS, Pattern
from relevo.packs.timeclock.access import MANAGE, USE, own_employee
from relevo.packs.timeclock.insights.scope import Member
from relevo.packs.timeclock.insights.wording import Voice
from relevo.packs.timeclock.summaries import service as summaries
from relevo.packs.timeclock.summaries.figures import told
from relevo.runtime import Work
from schema.access import mutation, query
from schema.copying import copy
from schema.ids import id_of
from schema.packs.timeclock.insights import MOST_LISTED, TimeclockWhomInput

MOST_FOUND = 10


@strawberry.type
class TimeclockSummary:
    employee_id: strawberry.ID
    name: str
    monday: date
    status: str
    worked_seconds: int
    expected_seconds: int | None
    overtime_seconds: int | None
    text: str
    written_at: datetime


@strawberry.type
class TimeclockSummaries:
    total: int
    listed: list[TimeclockSummary] = strawberry.field(description=f"The latest {MOST_LISTED}, or a search's best.")


@strawberry.type
class TimeclockSignal:
    name: str
    points: int
    most_points: int
    explanation: str


@strawberry.type
class TimeclockPattern:
    employee_id: strawberry.ID
    name: str
    score: int | None = strawberry.field(description="From 0 to 95. Null with too few scheduled days.")
    level: str = strawberry.field(description="low, medium, high or unknown.")
    signals: list[TimeclockSignal]


@strawberry.type
class TimeclockPatterns:
    is_on: bool
    caveat: str
    own: TimeclockPattern | None


@strawberry.type
class TimeclockLook:
    total: int
    highest: list[TimeclockPattern] = strawberry.field(description=f"Up to {MOST_LISTED}.")


@query(USE)
async def timeclock_summaries(
    work: Work, actor: Actor, whom: TimeclockWhomInput, period: str = "last 365 days", search: str = ""
) -> TimeclockSummaries:
    scope = await whom.scope(work, actor, period)
    if search.strip():
        found = await summaries.search_summaries(work, actor, scope, search, MOST_FOUND)
        total = len(found)
    else:
        found, total = await summaries.latest_summaries(work, scope, MOST_LISTED)
    listed = [
        copy(
            TimeclockSummary,
            one.figures,
            employee_id=id_of(one.member.id),
            name=one.member.name,
            monday=one.monday,
            text=told(one.figures, Voice(actor.language)),
            written_at=one.written_at,
        )
        for one in found
    ]
    return TimeclockSummaries(total=total, listed=listed)


@mutation(MANAGE)
async def timeclock_write_summaries(work: Work, actor: Actor, since: date | None = None) -> bool:
    """Starts writing everyone's again, from the week of `since` or else the last one, and any that are missing."""
    await summaries.request_summaries(work, actor, since, datetime.now(UTC))
    return True


@query(USE)
async def timeclock_patterns(work: Work, actor: Actor) -> TimeclockPatterns:
    """Whether absence patterns are on, and the caller's own."""
    is_on, own = await absences.patterns_are_on(work, actor.organisation_id), None
    if is_on and await own_employee(work, actor):
        [found] = await absences.patterns_in(work, actor, await TimeclockWhomInput().scope(work, actor, "today"))
        own = _pattern(*found)
    return TimeclockPatterns(is_on=is_on, caveat=absences.CAVEAT[actor.language], own=own)


@mutation(USE)
async def timeclock_look_at_patterns(work: Work, actor: Actor, whom: TimeclockWhomInput) -> TimeclockLook:
    """A mutation, because each look at someone else's is written to the audit log."""
    found = await absences.patterns_in(work, actor, await whom.scope(work, actor, "today"))
    return TimeclockLook(total=len(found), highest=[_pattern(*one) for one in found[:MOST_LISTED]])


@mutation(MANAGE)
async def timeclock_switch_patterns(work: Work, actor: Actor, on: bool) -> bool:
    """Scoring workers is profiling. Before switching it on, tell them and their representatives (ET 64.4.d) and assess
    its impact (GDPR 35); the EU's AI Act may class it as high-risk.
    """
    await absences.switch_patterns(work, actor, on=on)
    return on


def _pattern(member: Member, pattern: Pattern) -> TimeclockPattern:
    signals = [copy(TimeclockSignal, one, most_points=MOST_POINTS[one.name]) for one in pattern.signals]
    return copy(TimeclockPattern, pattern, employee_id=id_of(member.id), name=member.name, signals=signals)


FIELDS = {
    "Query": [timeclock_summaries, timeclock_patterns],
    "Mutation": [timeclock_write_summaries, timeclock_look_at_patterns, timeclock_switch_patterns],
}
