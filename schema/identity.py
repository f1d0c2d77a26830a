import strawberry

from relevo.identity import permissions
from relevo.identity.actor import Actor
from relevo.runtime import Work
from schema.access import SIGNED_IN, mutation, query


@strawberry.type
class Me:
    id: strawberry.ID
    email: str
    name: str
    is_operator: bool
    permissions: list[str]


@query(SIGNED_IN)
async def me(work: Work, actor: Actor) -> Me:
    known = await permissions.known_permissions(work, actor.organisation_id)
    return Me(
        id=strawberry.ID(str(actor.id)),
        email=actor.email,
        name=actor.name,
        is_operator=actor.is_operator,
        permissions=sorted(filter(actor.can, known)),
    )


@mutation(permissions.USERS_MANAGE)
async def create_area(work: Work, actor: Actor, name: str, description: str = "") -> str:
    """Adds a document area, which is read with the permission `docs.<name>.read`."""
    return await permissions.create_area(work, actor, name, description)


FIELDS = {"Query": [me], "Mutation": [create_area]}
