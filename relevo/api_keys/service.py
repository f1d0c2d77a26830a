"""A personal key chats over /v1 and calls tools over /mcp as its owner. It opens nothing else."""

import secrets
from dataclasses import dataclass
from uuid import UUID, uuid4

from sqlalchemy import bindparam, delete, select

from infra.errors import Conflict, Invalid, NotFound
from infra.text import checked_name
from relevo.api_keys.tables import ApiKey
from relevo.audit.service import record
from relevo.chat.assistant import CHAT_USE
from relevo.identity.actor import Actor
from relevo.identity.rights import ACTORS, find_bearer
from relevo.identity.tables import Person
from relevo.identity.tallies import digest
from relevo.identity.tokens import authenticate
from relevo.runtime import Work

PREFIX = "relevo_key_"
MAX_KEYS = 20
OUTSIDE_RESULT_KB = 250
SMALLEST_RESULT_KB = 10

_KEY = (
    ACTORS.add_columns(ApiKey.name.label("key_name"), ApiKey.result_kb)
    .join(ApiKey, (ApiKey.person_id == Person.id) & (ApiKey.session_version == Person.session_version))
    .where(ApiKey.digest == bindparam("digest"))
)


@dataclass(frozen=True)
class Bearer:
    actor: Actor
    name: str = ""
    result_kb: int = OUTSIDE_RESULT_KB


async def authenticate_key(work: Work, token: str | None) -> Bearer:
    """Also takes what the rest of the API does: a session's token, or a service account's key."""
    if not (token and token.startswith(PREFIX)):
        return Bearer(await authenticate(work, token))
    actor, row = await find_bearer(work, _KEY, digest=digest(token))
    return Bearer(actor, row["key_name"], row["result_kb"])


async def list_keys(work: Work, actor: Actor) -> list[ApiKey]:
    actor.require(CHAT_USE)
    alive = select(ApiKey).where(ApiKey.person_id == actor.id, ApiKey.session_version == actor.session_version)
    return list(await work.db.scalars(alive.order_by(ApiKey.created_at)))


async def create_key(work: Work, actor: Actor, name: str, result_kb: int = OUTSIDE_RESULT_KB) -> str:
    """Returns the key, which is stored only as its hash."""
    if len(await list_keys(work, actor)) >= MAX_KEYS:
        raise Conflict(
            f"You have {MAX_KEYS} keys. Revoke one first.", es=f"Ya tienes {MAX_KEYS} claves. Revoca una antes."
        )
    key, name = PREFIX + secrets.token_urlsafe(32), checked_name(name, 80)
    work.db.add(
        ApiKey(
            id=uuid4(),
            organisation_id=actor.organisation_id,
            person_id=actor.id,
            session_version=actor.session_version,
            name=name,
            digest=digest(key),
            last_characters=key[-4:],
            result_kb=checked_result_kb(result_kb),
        )
    )
    await record(work, actor, "api_key.create", name)
    return key


async def revoke_key(work: Work, actor: Actor, key_id: UUID) -> None:
    name = await work.db.scalar(
        delete(ApiKey).where(ApiKey.id == key_id, ApiKey.person_id == actor.id).returning(ApiKey.name)
    )
    if name is None:
        raise NotFound("You have no such key.", es="No tienes esa clave.")
    await record(work, actor, "api_key.revoke", name)


def checked_result_kb(result_kb: int) -> int:
    if not SMALLEST_RESULT_KB <= result_kb <= OUTSIDE_RESULT_KB:
        raise Invalid(
            f"The size of a result is between {SMALLEST_RESULT_KB} and {OUTSIDE_RESULT_KB} KB.",
            es=f"El tamaño de un resultado está entre {SMALLEST_RESULT_KB} y {OUTSIDE_RESULT_KB} KB.",
        )
    return result_kb
