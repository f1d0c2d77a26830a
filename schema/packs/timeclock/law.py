"""Official texts and guides. A file goes to `POST /timeclock/law`."""

from datetime import date, datetime
from uuid import UUID

import strawberry

from relevo.identity.actor import Actor
from relevo.packs.timeclock.access import MANAGE, USE
from relevo.packs.timeclock.knowledge import library, loads
from relevo.packs.timeclock.knowledge.guides import guides
from relevo.packs.timeclock.knowledge.tables import LawLoad
from relevo.runtime import Work
from schema.access import mutation, query
from schema.copying import copy


@strawberry.type
class TimeclockLaw:
    id: UUID
    boe_id: str
    title: str
    consolidated_on: date
    articles: int = strawberry.field(description="With its provisions and annexes.")


@strawberry.type(description="An article, or one of Relevo's guides, which has no `law`.")
class TimeclockLawEntry:
    id: str
    heading: str
    text: str = strawberry.field(description="Markdown.")
    standing: str = strawberry.field(description="The text's id and date, or that a guide is not law.")
    law: str | None
    url: str | None


@strawberry.type(description="It is running while it has neither `outcome` nor `failure`.")
class TimeclockLawLoad:
    id: UUID
    name: str
    outcome: str | None
    failure: str | None
    created_at: datetime


def _load(actor: Actor, row: LawLoad) -> TimeclockLawLoad:
    outcome, failure = (told[actor.language] if told else None for told in (row.outcome, row.failure))
    return copy(TimeclockLawLoad, row, outcome=outcome, failure=failure)


@query(USE)
async def timeclock_laws(work: Work, actor: Actor) -> list[TimeclockLaw]:
    """At most 100."""
    return [copy(TimeclockLaw, law) for law in await library.list_laws(work, actor)]


@query(USE)
async def timeclock_guides(work: Work, actor: Actor) -> list[TimeclockLawEntry]:
    return [copy(TimeclockLawEntry, library.guide_entry(actor, guide)) for guide in guides().values()]


@query(USE)
async def timeclock_law_entry(work: Work, actor: Actor, id: str) -> TimeclockLawEntry:
    """By the id that an answer cites."""
    return copy(TimeclockLawEntry, await library.get_entry(work, actor, id))


@query(MANAGE)
async def timeclock_law_loads(work: Work, actor: Actor) -> list[TimeclockLawLoad]:
    """The latest 20."""
    return [_load(actor, load) for load in await loads.latest_loads(work, actor)]


@mutation(MANAGE)
async def timeclock_load_law(work: Work, actor: Actor, address: str) -> TimeclockLawLoad:
    """By a BOE id, or the address of a consolidated PDF or of a Markdown file."""
    return _load(actor, await loads.load_address(work, actor, address))


@mutation(MANAGE)
async def timeclock_delete_law(work: Work, actor: Actor, id: UUID) -> bool:
    await library.delete_law(work, actor, id)
    return True


FIELDS = {
    "Query": [timeclock_laws, timeclock_guides, timeclock_law_entry, timeclock_law_loads],
    "Mutation": [timeclock_load_law, timeclock_delete_law],
}
