"""People and service accounts. A file of people goes to POST /people/import."""

from datetime import datetime

import strawberry

from relevo.identity import lock, service_accounts, tables
from relevo.identity import people as service
from relevo.identity.actor import Actor
from relevo.identity.authority import is_within_reach
from relevo.identity.permissions import USERS_MANAGE
from relevo.identity.roles import roles_by_id
from relevo.identity.sso import providers
from relevo.runtime import Work
from schema.access import Info, load, mutation, query
from schema.copying import copy
from schema.ids import id_of, number_of, optional_number
from schema.paging import Connection, connection
from schema.roles import Role, role_of


@strawberry.type
class ServiceKey:
    id: strawberry.ID
    ending: str
    created_at: datetime


@strawberry.type
class Person:
    id: strawberry.ID
    email: str
    name: str
    role: Role
    extra_permissions: list[str]
    is_active: bool
    is_operator: bool
    is_service: bool
    has_password: bool
    is_within_reach: bool = strawberry.field(description="Whether the caller may act on this person.")
    signed_in_at: datetime | None
    created_at: datetime

    @strawberry.field
    async def locked_until(self, info: Info) -> datetime | None:
        return await load(info, lock.locked_until, self.email)

    @strawberry.field
    async def uses_sso(self, info: Info) -> bool:
        return await load(info, providers.linked_people, int(self.id)) or False

    @strawberry.field
    async def keys(self, info: Info) -> list[ServiceKey]:
        keys = await load(info, service_accounts.keys_of, int(self.id)) or []
        return [copy(ServiceKey, key, id=id_of(key.id)) for key in keys]


def _person(person: tables.Person, role: tables.Role, actor: Actor) -> Person:
    return copy(
        Person,
        person,
        id=id_of(person.id),
        role=role_of(role, actor),
        has_password=person.password_hash is not None,
        is_within_reach=is_within_reach(actor, person, role),
    )


async def _one(work: Work, actor: Actor, person: tables.Person) -> Person:
    return _person(person, (await roles_by_id(work, [person.role_id]))[person.role_id], actor)


@query(USERS_MANAGE)
async def people(
    work: Work,
    actor: Actor,
    search: str = "",
    role_id: strawberry.ID | None = None,
    is_active: bool | None = None,
    is_service: bool = False,
    first: int = 25,
    after: str | None = None,
) -> Connection[Person]:
    """By name. `isService` lists the service accounts instead."""
    page = await service.list_people(
        work,
        actor,
        first,
        after,
        search=search,
        role_id=optional_number(role_id),
        is_active=is_active,
        is_service=is_service,
    )
    roles = await roles_by_id(work, [person.role_id for person in page.items])
    return connection(page, lambda person: _person(person, roles[person.role_id], actor))


@mutation(USERS_MANAGE)
async def create_person(
    work: Work,
    actor: Actor,
    email: str,
    name: str,
    password: str | None = None,
    role: str = "user",
    extra_permissions: list[str] | None = None,
) -> Person:
    """`role` is a role's name. Without a password the person enters by single sign-on."""
    person = await service.create_person(
        work, actor, email=email, name=name, password=password, role=role, extra_permissions=extra_permissions or ()
    )
    return await _one(work, actor, person)


@mutation(USERS_MANAGE)
async def update_person(
    work: Work,
    actor: Actor,
    id: strawberry.ID,
    name: str | None = None,
    email: str | None = None,
    role: str | None = None,
    extra_permissions: list[str] | None = None,
    is_active: bool | None = None,
) -> Person:
    """What is left out stays as it is."""
    person = await service.update_person(
        work,
        actor,
        number_of(id),
        name=name,
        email=email,
        role=role,
        extra_permissions=extra_permissions,
        is_active=is_active,
    )
    return await _one(work, actor, person)


@mutation(USERS_MANAGE)
async def set_password(work: Work, actor: Actor, person_id: strawberry.ID, password: str) -> Person:
    """Also unlocks the person and ends their sessions."""
    return await _one(work, actor, await service.set_password(work, actor, number_of(person_id), password))


@mutation(USERS_MANAGE)
async def unlock_person(work: Work, actor: Actor, id: strawberry.ID) -> Person:
    return await _one(work, actor, await service.unlock_person(work, actor, number_of(id)))


@mutation(USERS_MANAGE)
async def revoke_sessions(work: Work, actor: Actor, person_id: strawberry.ID) -> Person:
    return await _one(work, actor, await service.revoke_sessions_of(work, actor, number_of(person_id)))


@mutation(USERS_MANAGE)
async def unlink_sso(work: Work, actor: Actor, person_id: strawberry.ID) -> Person:
    """The next single sign-on with this person's email binds them anew."""
    return await _one(work, actor, await providers.unlink_person(work, actor, number_of(person_id)))


@mutation(USERS_MANAGE)
async def create_service_account(
    work: Work, actor: Actor, name: str, role: str = "user", extra_permissions: list[str] | None = None
) -> Person:
    account = await service_accounts.create_service_account(work, actor, name, role, extra_permissions or ())
    return await _one(work, actor, account)


@mutation(USERS_MANAGE)
async def create_service_key(work: Work, actor: Actor, person_id: strawberry.ID) -> str:
    """Returns the key, to be sent as a Bearer token. It is never shown again."""
    return await service_accounts.create_key(work, actor, number_of(person_id))


@mutation(USERS_MANAGE)
async def revoke_service_key(work: Work, actor: Actor, id: strawberry.ID) -> Person:
    return await _one(work, actor, await service_accounts.revoke_key(work, actor, number_of(id)))


FIELDS = {
    "Query": [people],
    "Mutation": [
        create_person,
        update_person,
        set_password,
        unlock_person,
        revoke_sessions,
        unlink_sso,
        create_service_account,
        create_service_key,
        revoke_service_key,
    ],
}
