"""Finds the people whom someone names in a chat."""

from collections.abc import Sequence
from email.utils import parseaddr

from sqlalchemy import select

from infra.errors import Invalid, NotFound
from infra.text import words_of
from relevo.identity.actor import Actor
from relevo.identity.names import plain_email
from relevo.identity.tables import Person
from relevo.runtime import Work

MAX_CANDIDATES = 5


async def named_people(work: Work, actor: Actor, names: Sequence[str]) -> list[int]:
    """Each is an email, or whole words of a name that only one active person of the organisation has."""
    return [await _named(work, actor, name) for name in names]


async def _named(work: Work, actor: Actor, name: str) -> int:
    people = select(Person).where(Person.organisation_id == actor.organisation_id, Person.is_active, ~Person.is_service)
    if "@" in name or not words_of(name):
        people = people.where(Person.email == plain_email(parseaddr(name)[1]))
    else:
        people = people.where(*(Person.plain_name.regexp_match(rf"\m{word}\M") for word in words_of(name)))
    found = (await work.db.scalars(people.order_by(Person.plain_name, Person.id).limit(MAX_CANDIDATES + 1))).all()
    if not found:
        raise NotFound(
            f"{name} is not an active person of this organisation, and notices go to nobody else.",
            es=f"{name} no es una persona activa de esta organización, y los avisos no van a nadie más.",
        )
    if len(found) > 1:
        listed = ", ".join(f"{one.name} <{one.email}>" for one in found[:MAX_CANDIDATES])
        listed += "…" if len(found) > MAX_CANDIDATES else ""
        raise Invalid(
            f"Several people are called {name}: {listed}. Ask which, and give their email.",
            es=f"Varias personas se llaman {name}: {listed}. Pregunta cuál e indica su correo.",
        )
    return found[0].id
