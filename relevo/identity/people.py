"""Adding people."""

import re

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Conflict, Invalid, NotFound
from infra.text import visible
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.identity.passwords import hash_password
from relevo.identity.permissions import USERS_MANAGE
from relevo.identity.tables import Person, Role
from relevo.runtime import Work


async def create_person(
    work: Work, actor: Actor, *, email: str, name: str, password: str | None, role: str = "user"
) -> Person:
    actor.require(USERS_MANAGE)
    found = await work.db.scalar(select(Role).where(Role.organisation_id == actor.organisation_id, Role.name == role))
    if found is None:
        raise NotFound(f"There is no role called {role}.", es=f"No existe el rol {role}.")
    for permission in found.permissions:
        actor.require(permission)
    person = await insert_person(work, found, email=email, name=name, password=password)
    await record(work, actor, "person.create", person.email, {"role": role})
    return person


async def insert_person(
    work: Work, role: Role, *, email: str, name: str, password: str | None, is_operator: bool = False
) -> Person:
    """Checks no permission: the caller has."""
    email, name = visible(email).strip().lower(), " ".join(visible(name).split())
    if len(email) > 254 or not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise Invalid(
            "That is not an email address. Write it like ana@example.com.",
            es="Eso no es una dirección de correo. Escríbela como ana@example.com.",
        )
    if not 0 < len(name) <= 200:
        raise Invalid("A name has 1 to 200 characters.", es="Un nombre tiene entre 1 y 200 caracteres.")
    person: Person | None = await work.db.scalar(
        insert(Person)
        .values(
            organisation_id=role.organisation_id,
            email=email,
            name=name,
            password_hash=None if password is None else await hash_password(password),
            role_id=role.id,
            is_operator=is_operator,
        )
        .on_conflict_do_nothing()
        .returning(Person)
    )
    if person is None:
        raise Conflict(f"{email} already has an account.", es=f"{email} ya tiene una cuenta.")
    return person
