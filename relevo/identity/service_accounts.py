"""Accounts for programs. They have a role like anyone else, and keys in place of a password."""

import re
import secrets
from collections.abc import Collection

from sqlalchemy import select

from infra.errors import Conflict, Invalid, NotFound
from infra.text import folded
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.identity.authority import begin_change, end_sessions, person_within_reach
from relevo.identity.people import create_person
from relevo.identity.permissions import USERS_MANAGE
from relevo.identity.tables import Person, ServiceKey
from relevo.identity.tallies import digest
from relevo.identity.tokens import KEY_PREFIX
from relevo.runtime import Work

MAX_KEYS = 10


async def create_service_account(
    work: Work, actor: Actor, name: str, role: str = "user", extra_permissions: Collection[str] = ()
) -> Person:
    words = re.findall("[a-z0-9]+", folded(name)[:40])
    email = f"{'-'.join([*words, secrets.token_hex(3)])}@service.invalid"
    return await create_person(
        work,
        actor,
        email=email,
        name=name,
        password=None,
        role=role,
        extra_permissions=extra_permissions,
        is_service=True,
    )


async def create_key(work: Work, actor: Actor, person_id: int) -> str:
    """Returns the key, of which only a digest is kept."""
    actor = await begin_change(work, actor, USERS_MANAGE)
    account = await person_within_reach(work, actor, person_id)
    if not account.is_service:
        raise Invalid("Only a service account has keys.", es="Solo una cuenta de servicio tiene claves.")
    if len((await keys_of(work, [account.id])).get(account.id, ())) >= MAX_KEYS:
        raise Conflict(
            f"An account has up to {MAX_KEYS} keys. Revoke one first.",
            es=f"Una cuenta tiene hasta {MAX_KEYS} claves. Revoca una primero.",
        )
    key = KEY_PREFIX + secrets.token_hex(24)
    work.db.add(ServiceKey(person_id=account.id, digest=digest(key), ending=key[-4:]))
    await record(work, actor, "service_key.create", account.email, {"ending": key[-4:]})
    return key


async def revoke_key(work: Work, actor: Actor, key_id: int) -> Person:
    actor = await begin_change(work, actor, USERS_MANAGE)
    ours = select(ServiceKey).join(Person).where(Person.organisation_id == actor.organisation_id)
    key = await work.db.scalar(ours.where(ServiceKey.id == key_id))
    if key is None:
        raise NotFound("There is no such key.", es="No existe esa clave.")
    account = await person_within_reach(work, actor, key.person_id)
    await work.db.delete(key)
    # Open streams don't remember which key opened them, so all close. Those of other keys can reconnect.
    await end_sessions(work, account)
    await record(work, actor, "service_key.revoke", account.email, {"ending": key.ending})
    return account


async def keys_of(work: Work, person_ids: list[int]) -> dict[int, list[ServiceKey]]:
    keys: dict[int, list[ServiceKey]] = {}
    for key in await work.db.scalars(
        select(ServiceKey).where(ServiceKey.person_id.in_(person_ids)).order_by(ServiceKey.id)
    ):
        keys.setdefault(key.person_id, []).append(key)
    return keys
