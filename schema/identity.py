"""One's own account."""

import strawberry

from relevo.identity import account
from relevo.identity.actor import EVERYTHING, Actor
from relevo.identity.organisations import own_organisation
from relevo.identity.people import people_by_id
from relevo.identity.permissions import held_permissions
from relevo.runtime import Work
from schema.access import SIGNED_IN, mutation, query
from schema.ids import id_of


@strawberry.type
class MyOrganisation:
    id: strawberry.ID
    name: str
    language: str
    time_zone: str


@strawberry.type
class Me:
    id: strawberry.ID
    email: str
    name: str
    is_operator: bool
    is_administrator: bool
    permissions: list[str]
    language: str
    role: str
    has_password: bool
    organisation: MyOrganisation


async def me_of(work: Work, actor: Actor) -> Me:
    ours = await own_organisation(work, actor)
    return Me(
        id=id_of(actor.id),
        email=actor.email,
        name=actor.name,
        is_operator=actor.is_operator,
        is_administrator=actor.can(EVERYTHING),
        permissions=await held_permissions(work, actor),
        language=actor.language,
        role=actor.role,
        has_password=(await people_by_id(work, [actor.id]))[actor.id].password_hash is not None,
        organisation=MyOrganisation(
            id=id_of(ours.id), name=ours.name, language=ours.language, time_zone=ours.time_zone
        ),
    )


@query(SIGNED_IN)
async def me(work: Work, actor: Actor) -> Me:
    return await me_of(work, actor)


@mutation(SIGNED_IN)
async def update_me(work: Work, actor: Actor, name: str | None = None, language: str | None = None) -> Me:
    return await me_of(work, await account.update_account(work, actor, name=name, language=language))


@mutation(SIGNED_IN)
async def change_password(work: Work, actor: Actor, current: str, new: str) -> str:
    """Ends all the caller's sessions, and returns the token of a new one."""
    return await account.change_password(work, actor, current, new)


@mutation(SIGNED_IN)
async def revoke_my_sessions(work: Work, actor: Actor) -> bool:
    """Ends this session too."""
    await account.revoke_own_sessions(work, actor)
    return True


FIELDS = {"Query": [me], "Mutation": [update_me, change_password, revoke_my_sessions]}
