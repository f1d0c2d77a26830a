"""Bearer tokens: session JWTs that other services can verify with the public key, and service accounts' keys."""

import base64
import time
from typing import Any

import orjson
from joserfc import jwt
from joserfc.errors import JoseError
from sqlalchemy import bindparam, exists

from infra.settings import Settings
from relevo.identity.actor import Actor
from relevo.identity.permissions import held_permissions
from relevo.identity.rights import ACTOR_BY_ID, ACTORS, find_actor, signed_out
from relevo.identity.signing_keys import IS_ACCEPTED, current_key, public_key
from relevo.identity.signing_keys import LIFETIME_SECONDS as LIFETIME_SECONDS
from relevo.identity.tables import Person, ServiceKey, SigningKey
from relevo.identity.tallies import digest
from relevo.runtime import Work

KEY_PREFIX = "relevo_sk_"

_BY_SESSION = ACTOR_BY_ID.where(exists().where(SigningKey.id == bindparam("key_id"), IS_ACCEPTED))
_BY_SERVICE_KEY = ACTORS.join(ServiceKey, ServiceKey.person_id == Person.id).where(
    ServiceKey.digest == bindparam("digest")
)


async def issue_token(work: Work, actor: Actor, signed_in_at: int | None = None) -> str:
    """`scopes` informs other services. Relevo itself reads rights from the database on every call."""
    settings = work.runtime.settings
    key_id, key = await current_key(work)
    now = int(time.time())
    claims = {
        "iss": settings.issuer,
        "sub": str(actor.id),
        "email": actor.email,
        "scopes": await held_permissions(work, actor),
        "sv": actor.session_version,
        "auth_time": signed_in_at or now,
        "iat": now,
        "exp": min(now + LIFETIME_SECONDS, _session_end(settings, signed_in_at or now)),
    }
    return jwt.encode({"alg": "RS256", "kid": key_id}, claims, key)


def bearer_token(authorization: str | None) -> str | None:
    scheme, _, token = (authorization or "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


async def authenticate(work: Work, token: str | None) -> Actor:
    """One SQL statement, once this process has seen the signing key."""
    token = token or ""
    if token.startswith(KEY_PREFIX):
        return await find_actor(work, _BY_SERVICE_KEY, digest=digest(token))
    key_id = str(unverified(token, part=0).get("kid"))
    key = await public_key(work, key_id)
    if key is None:
        raise signed_out()
    try:
        claims = jwt.decode(token, key, algorithms=["RS256"]).claims
        jwt.JWTClaimsRegistry(
            iss={"essential": True, "value": work.runtime.settings.issuer},
            exp={"essential": True},
            sv={"essential": True},
        ).validate(claims)
    except (JoseError, ValueError):
        raise signed_out() from None
    actor = await find_actor(work, _BY_SESSION, person_id=int(claims["sub"]), key_id=key_id)
    if actor.session_version != claims["sv"]:
        raise signed_out()
    return actor


def renewal_is_due(settings: Settings, token: str, now: float) -> bool:
    """Past a third of its life, with some of its session left to gain. Verifies nothing."""
    match unverified(token):
        case {"iat": int(issued), "exp": int(expires), "auth_time": int(signed_in_at)}:
            return issued + LIFETIME_SECONDS // 3 <= now < expires < _session_end(settings, signed_in_at)
    return False


async def renew(work: Work, token: str) -> str:
    actor = await authenticate(work, token)
    return await issue_token(work, actor, unverified(token)["auth_time"])


def unverified(token: str, part: int = 1) -> dict[str, Any]:
    """What a JWT says in its header (part 0) or its claims, or nothing if it is no JWT."""
    try:
        said = orjson.loads(base64.urlsafe_b64decode(token.split(".")[part] + "=="))
    except (IndexError, ValueError):
        return {}
    return said if isinstance(said, dict) else {}


def _session_end(settings: Settings, signed_in_at: int) -> int:
    return signed_in_at + int(settings.session_hours * 3600)
