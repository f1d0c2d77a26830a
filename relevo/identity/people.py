"""An organisation's people, as its administrators manage them."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import IntegrityError

from infra.errors import Conflict, Invalid, NotFound
from infra.text import checked_name, folded
from relevo.audit.service import apply_changes, record, record_for
from relevo.identity import lock
from relevo.identity.actor import Actor
from relevo.identity.authority import begin_change, end_sessions, person_within_reach, require_replaceable
from relevo.identity.names import clean_email, plain_email
from relevo.identity.passwords import hash_password
from relevo.identity.permissions import USERS_MANAGE, grantable
from relevo.identity.rights import announce_rights_change
from relevo.identity.roles import role_to_grant, roles_of
from relevo.identity.tables import Person, Role
from relevo.paging import Page, page_of
from relevo.runtime import Work


async def list_people(
    work: Work,
    actor: Actor,
    first: int,
    after: str | None,
    *,
    search: str = "",
    role_id: int | None = None,
    is_active: bool | None = None,
    is_service: bool = False,
) -> Page[Person]:
    actor.require(USERS_MANAGE)
    rows = select(Person).where(Person.organisation_id == actor.organisation_id, Person.is_service == is_service)
    for word in folded(search[:200]).split():
        rows = rows.where((Person.plain_name + " " + Person.email).contains(word, autoescape=True))
    if role_id is not None:
        rows = rows.where(Person.role_id == role_id)
    if is_active is not None:
        rows = rows.where(Person.is_active == is_active)
    return await page_of(work, rows, [Person.plain_name, Person.id], first, after)


async def people_by_id(work: Work, ids: list[int]) -> dict[int, Person]:
    return {person.id: person for person in await work.db.scalars(select(Person).where(Person.id.in_(ids)))}


async def create_person(
    work: Work,
    actor: Actor,
    *,
    email: str,
    name: str,
    password: str | None,
    role: str = "user",
    extra_permissions: Collection[str] = (),
    is_service: bool = False,
) -> Person:
    actor = await begin_change(work, actor, USERS_MANAGE)
    granted = role_to_grant(actor, await roles_of(work, actor.organisation_id), role)
    extra = await grantable(work, actor, extra_permissions)
    person = await insert_person(work, granted, email=email, name=name, password=password)
    person.extra_permissions, person.is_service = extra, is_service
    details = {"role": granted.name} | ({"extra_permissions": extra} if extra else {})
    await record(work, actor, "service_account.create" if is_service else "person.create", person.email, details)
    return person


async def insert_person(
    work: Work, role: Role, *, email: str, name: str, password: str | None, is_operator: bool = False
) -> Person:
    """Checks no permission: the caller has."""
    email = clean_email(email)
    person: Person | None = await work.db.scalar(
        insert(Person)
        .values(
            organisation_id=role.organisation_id,
            email=email,
            name=checked_name(name),
            password_hash=None if password is None else await hash_password(password),
            role_id=role.id,
            is_operator=is_operator,
        )
        .on_conflict_do_nothing()
        .returning(Person)
    )
    if person is None:
        raise email_taken(email)
    return person


def email_taken(email: str) -> Conflict:
    return Conflict(f"{email} already has an account.", es=f"{email} ya tiene una cuenta.")


async def update_person(
    work: Work,
    actor: Actor,
    person_id: int,
    *,
    name: str | None = None,
    email: str | None = None,
    role: str | None = None,
    extra_permissions: Collection[str] | None = None,
    is_active: bool | None = None,
) -> Person:
    """What is None stays as it is."""
    actor = await begin_change(work, actor, USERS_MANAGE)
    person = await person_within_reach(work, actor, person_id)
    roles = await roles_of(work, actor.organisation_id)
    before = next(each for each in roles if each.id == person.role_id)
    after = before if role is None else role_to_grant(actor, roles, role)
    if is_active is False or after is not before:
        await require_replaceable(work, person)
    if extra_permissions is not None:
        extra_permissions = await grantable(work, actor, extra_permissions, person.extra_permissions)
    email = None if email is None else clean_email(email)
    changes = apply_changes(
        person,
        name=None if name is None else checked_name(name),
        email=email,
        extra_permissions=extra_permissions,
        is_active=is_active,
    )
    if after is not before:
        person.role_id, changes["role"] = after.id, {"from": before.name, "to": after.name}
    try:
        await work.db.flush()
    except IntegrityError:
        raise email_taken(email or "") from None
    if changes.keys() & {"is_active", "email"}:
        await end_sessions(work, person)
    if changes:
        verb = "update" if "is_active" not in changes else "activate" if is_active else "deactivate"
        await announce_rights_change(work, actor.organisation_id)
        await record(work, actor, f"person.{verb}", person.email, changes)
    return person


async def set_password(work: Work, actor: Actor, person_id: int, password: str) -> Person:
    actor = await begin_change(work, actor, USERS_MANAGE)
    person = await person_within_reach(work, actor, person_id)
    if person.id == actor.id:
        raise Invalid(
            "Change your own password under My account, which asks for the current one.",
            es="Cambia tu propia contraseña en Mi cuenta, donde se pide la actual.",
        )
    await replace_password(work, person, password)
    await record(work, actor, "password.set", person.email)
    return person


async def recover_password(work: Work, email: str, password: str) -> Person:
    """For the terminal alone, where whoever types already holds the database's keys."""
    person = await work.db.scalar(select(Person).where(Person.email == plain_email(email), Person.is_active))
    if person is None:
        raise NotFound(f"No active person has the email {email}.")
    await replace_password(work, person, password)
    await record_for(work, person.organisation_id, None, "", "password.recover", person.email)
    return person


async def replace_password(work: Work, person: Person, password: str) -> None:
    """Also unlocks the account and ends its sessions. Checks no permission: the caller has."""
    if person.is_service:
        raise Invalid(
            "A service account has keys, not a password. Create a key for it.",
            es="Una cuenta de servicio usa claves, no contraseña. Créale una clave.",
        )
    person.password_hash = await hash_password(password)
    await end_sessions(work, person)
    await lock.unlock(work, person.email)


async def unlock_person(work: Work, actor: Actor, person_id: int) -> Person:
    actor = await begin_change(work, actor, USERS_MANAGE)
    person = await person_within_reach(work, actor, person_id)
    await lock.unlock(work, person.email)
    await record(work, actor, "person.unlock", person.email)
    return person


async def revoke_sessions_of(work: Work, actor: Actor, person_id: int) -> Person:
    actor = await begin_change(work, actor, USERS_MANAGE)
    person = await person_within_reach(work, actor, person_id)
    await end_sessions(work, person)
    await record(work, actor, "sessions.revoke", person.email)
    return person
