"""Registers, replaces and deletes sources."""

from contextlib import closing
from datetime import UTC, datetime
from uuid import uuid4

from sqlalchemy import delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Conflict
from infra.sealing import seal
from infra.sql.login import Login
from infra.text import visible
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.identity.organisations import leave_for
from relevo.identity.rights import announce_rights_change
from relevo.identity.tables import CreatedPermission, Organisation, Person, Role
from relevo.runtime import Work
from relevo.sources import rules
from relevo.sources.access import source_permission
from relevo.sources.service import (
    close_pool,
    find_source,
    get_source,
    list_sources,
    make_reader,
    password_purpose,
    stored_login,
)
from relevo.sources.tables import Source

# Each has a permission, which travels in an administrator's token.
MAX_SOURCES = 50


async def register_source(
    work: Work,
    actor: Actor,
    code: str,
    login: Login,
    *,
    name: str | None = None,
    time_zone: str | None = None,
    replace: bool = False,
    keep_password: bool = False,
) -> Source:
    """Connects, audits the login, and stores nothing unless it can only read.

    A name or zone that is left out stays as it was. For a new source they are its code and the organisation's zone.
    """
    settings, code = work.runtime.settings, rules.checked_code(code)
    known = await find_source(work, actor, code)
    if known and not replace:
        raise _exists(code)
    if keep_password:
        login = rules.with_stored_password(login, stored_login(settings, known) if known else None)
    zone = rules.checked_zone(time_zone or (known.time_zone if known else actor.time_zone))
    with closing(make_reader(settings, await leave_for(work, actor), login, zone)) as reader:
        if rights := await reader.audit_login():
            raise rules.can_write(login.username, rights)

    source = await _place_for(work, actor, code, replace)
    source.name = " ".join(visible(name or "").split())[:100] or source.name
    source.engine, source.host, source.port = login.engine, login.host, login.port
    source.database, source.username = login.database, login.username
    source.sealed_password = seal(settings, login.password.encode(), password_purpose(source.id))
    source.tls, source.authority, source.time_zone = login.tls, login.authority, zone
    source.by_operator, source.revision = actor.is_operator, source.revision + 1
    source.problem, source.tested_at = None, datetime.now(UTC)
    work.db.add(source)
    permission = {"organisation_id": actor.organisation_id, "code": source_permission(code)}
    await work.db.execute(
        insert(CreatedPermission)
        .values(**permission, description=source.name)
        .on_conflict_do_update(index_elements=list(permission), set_={"description": source.name})
    )
    told = {field: getattr(source, field) for field in ("engine", "host", "port", "database", "username", "tls")}
    await record(work, actor, "source.replace" if known else "source.create", code, told | {"time_zone": zone})
    return source


async def delete_source(work: Work, actor: Actor, code: str) -> None:
    """Its permission goes too, so that a later source with the same code is open to nobody by accident."""
    await _take_turn(work, actor)
    source = await get_source(work, actor, code)
    permission, organisation_id = source_permission(code), actor.organisation_id
    await work.db.delete(source)
    await work.db.execute(
        delete(CreatedPermission).where(
            CreatedPermission.organisation_id == organisation_id, CreatedPermission.code == permission
        )
    )
    for table, held in ((Role, Role.permissions), (Person, Person.extra_permissions)):
        await work.db.execute(
            update(table)
            .where(table.organisation_id == organisation_id, held.contains([permission]))
            .values({held: func.array_remove(held, permission)})
        )
    await announce_rights_change(work, organisation_id)
    await record(work, actor, "source.delete", code)
    close_pool(source.id)


async def _place_for(work: Work, actor: Actor, code: str, replace: bool) -> Source:
    """Looks again, because others may have changed the sources while the login was being audited."""
    await _take_turn(work, actor)
    sources = await list_sources(work, actor)
    for source in sources:
        if source.code == code:
            if not replace:
                raise _exists(code)
            await work.db.refresh(source)
            return source
    if len(sources) >= MAX_SOURCES:
        raise Conflict(
            f"An organisation has up to {MAX_SOURCES} sources. Delete one first.",
            es=f"Una organización tiene hasta {MAX_SOURCES} fuentes. Borra una primero.",
        )
    return Source(id=uuid4(), organisation_id=actor.organisation_id, code=code, name=code, revision=0)


async def _take_turn(work: Work, actor: Actor) -> None:
    own = select(Organisation.id).where(Organisation.id == actor.organisation_id)
    await work.db.execute(own.with_for_update(key_share=True))


def _exists(code: str) -> Conflict:
    return Conflict(
        f"There is already a source {code}. Edit that one, or choose another code.",
        es=f"Ya existe la fuente {code}. Edítala o elige otro código.",
    )
