"""Collective agreements' limits."""

from datetime import date
from uuid import UUID

import strawberry

from relevo.identity.actor import Actor
from relevo.packs.timeclock import tables
from relevo.packs.timeclock.access import MANAGE
from relevo.packs.timeclock.engine import BOUNDS, STATUTE, Limits
from relevo.packs.timeclock.record import agreements
from relevo.runtime import Work
from schema.access import mutation, query
from schema.copying import copy
from schema.paging import Connection, connection


@strawberry.type(description="Something that an agreement may set. Its name ends in its unit: seconds or percent.")
class TimeclockLimit:
    name: str
    label: str
    value: int


@strawberry.input
class TimeclockLimitInput:
    name: str
    value: int


@strawberry.type
class TimeclockAgreement:
    id: UUID
    name: str
    centre_id: UUID | None = strawberry.field(description="Null for every centre that has none of its own in force.")
    first_day: date
    limits: list[TimeclockLimit] = strawberry.field(description="Those that differ from the statute's.")
    pauses_are_work: bool
    sector_rule: str


@strawberry.input
class TimeclockAgreementInput:
    name: str
    first_day: date
    limits: list[TimeclockLimitInput] = strawberry.field(description="Any that is left out is the statute's.")
    centre_id: UUID | None = None
    pauses_are_work: bool = False
    sector_rule: str = strawberry.field(default="", description="The rule under art. 34.7 that allows shorter rests.")


def _limits(actor: Actor, limits: Limits) -> list[TimeclockLimit]:
    return [
        TimeclockLimit(name=name, label=getattr(bound, actor.language), value=getattr(limits, name))
        for name, bound in BOUNDS.items()
    ]


def _agreement(actor: Actor, row: tables.Agreement) -> TimeclockAgreement:
    limits = agreements.limits_of(row)
    own = [limit for limit in _limits(actor, limits) if limit.name in row.limits]
    return copy(
        TimeclockAgreement, row, limits=own, pauses_are_work=limits.pauses_are_work, sector_rule=limits.sector_rule
    )


@query(MANAGE)
async def timeclock_statute(work: Work, actor: Actor) -> list[TimeclockLimit]:
    """The limits that apply where no agreement does."""
    return _limits(actor, STATUTE)


@query(MANAGE)
async def timeclock_agreements(
    work: Work, actor: Actor, first: int = 25, after: str | None = None
) -> Connection[TimeclockAgreement]:
    return connection(await agreements.list_agreements(work, actor, first, after), lambda row: _agreement(actor, row))


@mutation(MANAGE)
async def timeclock_save_agreement(
    work: Work, actor: Actor, agreement: TimeclockAgreementInput, id: UUID | None = None
) -> TimeclockAgreement:
    """It applies from its first day until the next one's."""
    details = copy(agreements.AgreementDetails, agreement, limits={each.name: each.value for each in agreement.limits})
    return _agreement(actor, await agreements.save_agreement(work, actor, id, details))


@mutation(MANAGE)
async def timeclock_delete_agreement(work: Work, actor: Actor, id: UUID) -> bool:
    await agreements.delete_agreement(work, actor, id)
    return True


FIELDS = {
    "Query": [timeclock_statute, timeclock_agreements],
    "Mutation": [timeclock_save_agreement, timeclock_delete_agreement],
}
