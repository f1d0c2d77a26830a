"""Signing in with a password."""

from sqlalchemy import select

from infra.errors import Unauthenticated
from infra.text import storable
from relevo.identity.passwords import password_matches
from relevo.identity.rights import load_actor
from relevo.identity.tables import Person
from relevo.identity.tokens import issue_token
from relevo.runtime import Work


async def sign_in(work: Work, email: str, password: str) -> str:
    """Returns a session token."""
    address = storable(email).strip().lower()
    person = await work.db.scalar(select(Person).where(Person.email == address, Person.is_active))
    matches = await password_matches(password, person.password_hash if person else None)
    if person is None or not matches:
        raise Unauthenticated("The email or the password is wrong.", es="El correo o la contraseña no son correctos.")
    return await issue_token(work, await load_actor(work, person.id))
