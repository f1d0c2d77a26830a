"""Trusted systems: programs, such as an intranet, that sign their own users in to Relevo."""

import secrets
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import OctKey, RSAKey
from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Conflict, Invalid, NotFound, Unauthenticated
from infra.sealing import seal, unseal
from infra.settings import Settings
from relevo.audit.service import record, record_for
from relevo.identity.actor import Actor, covers
from relevo.identity.authority import begin_change, held_by, require_to_hold
from relevo.identity.names import clean_slug, is_slug, plain_email
from relevo.identity.permissions import SSO_MANAGE
from relevo.identity.sign_in import admit_attempt, open_session, remembered
from relevo.identity.tables import Person, TrustedSystem
from relevo.identity.tallies import add_one, digest
from relevo.identity.tokens import unverified
from relevo.runtime import Work

MAX_SYSTEMS = 50
MAX_LIFE_SECONDS = 300
CLOCK_SKEW_SECONDS = 30


class _Rejected(Exception):
    """Its text goes to the audit log, not to the caller."""


async def list_systems(work: Work, actor: Actor) -> Sequence[TrustedSystem]:
    actor.require(SSO_MANAGE)
    ours = select(TrustedSystem).where(TrustedSystem.organisation_id == actor.organisation_id)
    return (await work.db.scalars(ours.order_by(TrustedSystem.id))).all()


async def declare_system(work: Work, actor: Actor, system_id: str, public_key: str | None = None) -> str | None:
    """With a public key the system signs with RS256. Without, with HS256 and the secret that is returned this once."""
    actor = await begin_change(work, actor, SSO_MANAGE)
    system_id = clean_slug(system_id)
    if len(await list_systems(work, actor)) >= MAX_SYSTEMS:
        raise Conflict(
            f"An organisation has up to {MAX_SYSTEMS} systems. Remove one first.",
            es=f"Una organización tiene hasta {MAX_SYSTEMS} sistemas. Elimina uno primero.",
        )
    algorithm, key = ("RS256", _public_pem(public_key)) if public_key else ("HS256", secrets.token_hex(32))
    declared = insert(TrustedSystem).values(
        id=system_id,
        organisation_id=actor.organisation_id,
        algorithm=algorithm,
        sealed_key=seal(work.runtime.settings, key.encode(), f"system {system_id}"),
        ceiling=sorted(actor.permissions),
    )
    if not await work.db.scalar(declared.on_conflict_do_nothing().returning(TrustedSystem.id)):
        raise Conflict(f"The id {system_id} is taken. Choose another.", es=f"{system_id} ya está en uso. Elige otro.")
    await record(work, actor, "system.create", system_id, {"algorithm": algorithm})
    return None if public_key else key


async def remove_system(work: Work, actor: Actor, system_id: str) -> None:
    actor = await begin_change(work, actor, SSO_MANAGE)
    system = next((each for each in await list_systems(work, actor) if each.id == system_id), None)
    if system is None:
        raise NotFound("There is no such system.", es="No existe ese sistema.")
    require_to_hold(actor, system.ceiling)
    await work.db.delete(system)
    await record(work, actor, "system.delete", system_id)


async def system_sign_in(work: Work, token: str) -> str:
    """Returns a session token for the person whom `token` names. A refusal commits `work`."""
    await admit_attempt(work)
    issuer = unverified(token).get("iss")
    if system := await work.db.get(TrustedSystem, issuer) if is_slug(issuer) else None:
        email = ""
        try:
            claims = _verified(work.runtime.settings, system, token)
            email = plain_email(str(claims["email"]))
            # Remembered for longer than any token can be valid, whatever the two clocks say.
            kept = timedelta(seconds=2 * MAX_LIFE_SECONDS)
            if await add_one(work, f"jti {system.id} {digest(claims['jti'])}", kept) > 1:
                raise _Rejected("the jti was used before")
            return await open_session(work, (await _vouched_for(work, system, email)).id, "system", system.id)
        except _Rejected as reason:
            details = {"method": "system", "reason": str(reason)}
            await record_for(work, system.organisation_id, None, email, "sign_in.fail", system.id, details)
    raise await remembered(
        work,
        Unauthenticated(
            "The system's token was not accepted. An administrator will find the reason in the audit log.",
            es="No se aceptó el token del sistema. Un administrador encontrará el motivo en la auditoría.",
        ),
    )


def _verified(settings: Settings, system: TrustedSystem, token: str) -> dict[str, Any]:
    material = unseal(settings, system.sealed_key, f"system {system.id}")
    key = RSAKey.import_key(material) if system.algorithm == "RS256" else OctKey.import_key(material)
    try:
        claims = jwt.decode(token, key, algorithms=[system.algorithm]).claims
        jwt.JWTClaimsRegistry(
            now=int(time.time()),
            leeway=CLOCK_SKEW_SECONDS,
            aud={"essential": True, "value": settings.issuer},
            iat={"essential": True},
            exp={"essential": True},
            jti={"essential": True},
            email={"essential": True},
        ).validate(claims)
    except (JoseError, ValueError, TypeError) as error:
        raise _Rejected(str(error)) from None
    if claims["exp"] > claims["iat"] + MAX_LIFE_SECONDS:
        raise _Rejected(f"exp is more than {MAX_LIFE_SECONDS} seconds after iat")
    return claims


async def _vouched_for(work: Work, system: TrustedSystem, email: str) -> Person:
    ours = select(Person).where(Person.organisation_id == system.organisation_id, Person.is_active)
    person = await work.db.scalar(ours.where(Person.email == email))
    if person is None or person.is_service:
        raise _Rejected("no active person of the organisation has this email")
    if person.is_operator or not covers(system.ceiling, await held_by(work, person)):
        raise _Rejected("the person is the operator, or holds more than whoever declared the system")
    return person


def _public_pem(text: str) -> str:
    try:
        key = RSAKey.import_key(text.strip().encode())
        if not key.is_private and key.public_key.key_size >= 2048:
            return key.as_pem().decode()
    except (JoseError, ValueError, TypeError):
        pass
    raise Invalid(
        "Paste an RSA public key of 2048 bits or more, from BEGIN PUBLIC KEY to END PUBLIC KEY.",
        es="Pega una clave pública RSA de 2048 bits o más, desde BEGIN PUBLIC KEY hasta END PUBLIC KEY.",
    )
