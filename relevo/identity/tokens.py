"""Session tokens: RS256 JWTs that other services can verify with the public key."""

import time
from functools import cache

from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import RSAKey
from joserfc.jws import extract_compact
from sqlalchemy import select

from infra.sealing import seal, unseal
from infra.settings import Settings
from relevo.identity.actor import Actor
from relevo.identity.permissions import known_permissions
from relevo.identity.rights import load_actor, signed_out
from relevo.identity.tables import SigningKey
from relevo.runtime import Work

LIFETIME_SECONDS = 15 * 60

_public_keys: dict[tuple[str, str], RSAKey] = {}


async def make_signing_key(work: Work) -> None:
    key = RSAKey.generate_key(2048)
    key_id = key.thumbprint()
    sealed = seal(work.runtime.settings, key.as_pem(private=True), f"signing key {key_id}")
    work.db.add(SigningKey(id=key_id, public_pem=key.as_pem(private=False).decode(), sealed_private_pem=sealed))


async def issue_token(work: Work, actor: Actor) -> str:
    """`scopes` informs other services. Relevo itself reads rights from the database on every call."""
    settings = work.runtime.settings
    key = (await work.db.scalars(select(SigningKey).order_by(SigningKey.created_at.desc()).limit(1))).one()
    now = int(time.time())
    claims = {
        "iss": settings.issuer,
        "sub": str(actor.id),
        "email": actor.email,
        "scopes": sorted(filter(actor.can, await known_permissions(work, actor.organisation_id))),
        "sv": actor.session_version,
        "iat": now,
        "exp": now + LIFETIME_SECONDS,
    }
    private = _private_key(settings, key.id, key.sealed_private_pem)
    return jwt.encode({"alg": "RS256", "kid": key.id}, claims, private)


def bearer_token(authorization: str | None) -> str | None:
    scheme, _, token = (authorization or "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


async def authenticate(work: Work, token: str | None) -> Actor:
    try:
        key = await _public_key(work, str(extract_compact((token or "").encode()).headers().get("kid")))
        claims = jwt.decode(token or "", key, algorithms=["RS256"]).claims
        jwt.JWTClaimsRegistry(
            iss={"essential": True, "value": work.runtime.settings.issuer},
            exp={"essential": True},
            sv={"essential": True},
        ).validate(claims)
    except (JoseError, ValueError):
        raise signed_out() from None
    actor = await load_actor(work, int(claims["sub"]))
    if actor.session_version != claims["sv"]:
        raise signed_out()
    return actor


async def _public_key(work: Work, key_id: str) -> RSAKey:
    place = (work.runtime.settings.installation, key_id)
    if place not in _public_keys:
        row = await work.db.get(SigningKey, key_id) if key_id.isprintable() else None
        if row is None:
            raise signed_out()
        _public_keys[place] = RSAKey.import_key(row.public_pem)
    return _public_keys[place]


@cache
def _private_key(settings: Settings, key_id: str, sealed: bytes) -> RSAKey:
    return RSAKey.import_key(unseal(settings, sealed, f"signing key {key_id}"))
