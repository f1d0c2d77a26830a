"""Organisations, and what else the operator runs."""

from datetime import datetime

import strawberry

from relevo.identity import organisations as service
from relevo.identity import signing_keys, tables
from relevo.identity.actor import Actor
from relevo.identity.permissions import ORGANISATION_MANAGE
from relevo.identity.rights import load_actor
from relevo.privacy.erasing import erased_among
from relevo.runtime import Work
from schema.access import OPERATOR, Info, load, mutation, query
from schema.copying import copy
from schema.identity import Me, me_of
from schema.ids import id_of, number_of
from schema.paging import Connection, connection


@strawberry.type
class Organisation:
    id: strawberry.ID
    name: str
    allowed_hosts: list[str]
    allowed_folders: list[str]
    created_at: datetime

    @strawberry.field
    async def active_people(self, info: Info) -> int:
        return await load(info, service.head_counts, int(self.id)) or 0

    @strawberry.field
    async def is_erased(self, info: Info) -> bool:
        """Only the records that it has to keep are left."""
        return bool(await load(info, erased_among, int(self.id)))


def _organisation(row: tables.Organisation) -> Organisation:
    return copy(Organisation, row, id=id_of(row.id))


@query(OPERATOR)
async def organisations(
    work: Work, actor: Actor, first: int = 25, after: str | None = None
) -> Connection[Organisation]:
    return connection(await service.list_organisations(work, actor, first, after), _organisation)


@mutation(OPERATOR)
async def create_organisation(
    work: Work, actor: Actor, name: str, admin_email: str, admin_name: str, admin_password: str
) -> Organisation:
    admin = await service.create_organisation(
        work, actor, name=name, admin_email=admin_email, admin_name=admin_name, admin_password=admin_password
    )
    return _organisation(await service.own_organisation(work, await load_actor(work, admin.id)))


@mutation(OPERATOR)
async def update_organisation(
    work: Work,
    actor: Actor,
    id: strawberry.ID,
    name: str | None = None,
    allowed_hosts: list[str] | None = None,
    allowed_folders: list[str] | None = None,
) -> Organisation:
    """The hosts are the private names, addresses and ranges that the organisation may connect to."""
    row = await service.update_organisation(
        work, actor, number_of(id), name=name, allowed_hosts=allowed_hosts, allowed_folders=allowed_folders
    )
    return _organisation(row)


@mutation(ORGANISATION_MANAGE)
async def update_my_organisation(
    work: Work, actor: Actor, name: str | None = None, language: str | None = None, time_zone: str | None = None
) -> Me:
    await service.update_own_organisation(work, actor, name=name, language=language, time_zone=time_zone)
    return await me_of(work, await load_actor(work, actor.id))


@mutation(OPERATOR)
async def rotate_signing_key(work: Work, actor: Actor, revoke: bool = False) -> str:
    """Returns the new key's id. With `revoke` the old keys go at once, and everyone signs in again."""
    return await signing_keys.rotate_signing_key(work, actor, revoke=revoke)


FIELDS = {
    "Query": [organisations],
    "Mutation": [create_organisation, update_organisation, update_my_organisation, rotate_signing_key],
}
