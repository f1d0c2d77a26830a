"""Which packs an organisation uses."""

import strawberry

from relevo.identity.actor import Actor
from relevo.packs import switching
from relevo.runtime import Work
from schema.access import ADMINISTRATOR, mutation, query


@strawberry.type
class Pack:
    name: str
    title: str
    summary: str
    is_on: bool


@query(ADMINISTRATOR)
async def packs(work: Work, actor: Actor) -> list[Pack]:
    return [
        Pack(
            name=name,
            title=pack.title[actor.language],
            summary=pack.summary[actor.language],
            is_on=name not in actor.packs_off,
        )
        for name, pack in work.runtime.catalogue.packs.items()
    ]


@mutation(ADMINISTRATOR)
async def switch_pack(work: Work, actor: Actor, name: str, on: bool) -> bool:
    """Switching a pack off hides it and deletes nothing."""
    await switching.switch_pack(work, actor, name, on=on)
    return on


FIELDS = {"Query": [packs], "Mutation": [switch_pack]}
