"""Access tokens, which open /mcp and nothing else, and the codes and refresh tokens that they come from.

A replay ends its connection and is then refused, so whoever catches `Refused` must still commit.
"""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, bindparam, func, select

from infra.errors import RateLimited
from relevo.api_keys.service import Bearer
from relevo.audit.service import record_for
from relevo.identity.rights import ACTORS, find_bearer
from relevo.identity.tables import Person
from relevo.identity.tallies import add_one, digest
from relevo.oauth.discovery import GRANT_TYPES, SCOPES
from relevo.oauth.errors import Refused
from relevo.oauth.rules import address_of, check_resource, proves, resource_of
from relevo.oauth.tables import OAuthClient, OAuthConnection, OAuthToken
from relevo.runtime import Work

ACCESS_PREFIX, REFRESH_PREFIX = "relevo_access_", "relevo_refresh_"
ACCESS_LIFETIME, REFRESH_LIFETIME = timedelta(hours=1), timedelta(days=90)
# A refresh token that comes back this soon is one client asking twice. Later, it is a copy.
GRACE = timedelta(seconds=10)
REFRESHES_A_MINUTE = 30

_OWNED = (OAuthConnection.person_id == Person.id) & (OAuthConnection.session_version == Person.session_version)
_ACCESS = (
    ACTORS.add_columns(OAuthConnection.name.label("client"), OAuthConnection.host, OAuthConnection.result_kb)
    .join(OAuthConnection, _OWNED)
    .join(OAuthToken, OAuthToken.connection_id == OAuthConnection.id)
    .where(
        OAuthToken.digest == bindparam("digest"),
        OAuthToken.expires_at > func.now(),
        OAuthConnection.resource == bindparam("resource"),
    )
)


async def authenticate_access(work: Work, token: str) -> Bearer:
    """For a token that starts with ACCESS_PREFIX. One SQL statement, which writes nothing."""
    resource = resource_of(work.runtime.settings.public_url)
    actor, row = await find_bearer(work, _ACCESS, digest=digest(token), resource=resource)
    return Bearer(actor, f"{row['client']} ({row['host']})", row["result_kb"])


async def grant_tokens(work: Work, client: OAuthClient, form: Mapping[str, str]) -> dict[str, Any]:
    grant_type = _required(form, "grant_type")
    if grant_type not in GRANT_TYPES:
        raise Refused("unsupported_grant_type", f"grant_type is {' or '.join(GRANT_TYPES)}.")
    check_resource(form.get("resource"), resource_of(work.runtime.settings.public_url))
    connection = await (_rotate if grant_type == "refresh_token" else _redeem)(work, client, form)
    access, refresh = (prefix + secrets.token_urlsafe(32) for prefix in (ACCESS_PREFIX, REFRESH_PREFIX))
    for token, lifetime in ((access, ACCESS_LIFETIME), (refresh, REFRESH_LIFETIME)):
        work.db.add(OAuthToken(digest=digest(token), connection_id=connection.id, expires_at=func.now() + lifetime))
    connection.renewed_at, connection.expires_at = func.now(), func.now() + REFRESH_LIFETIME
    return {
        "access_token": access,
        "token_type": "Bearer",
        "expires_in": int(ACCESS_LIFETIME.total_seconds()),
        "refresh_token": refresh,
        "scope": " ".join(SCOPES),
    }


async def revoke_token(work: Work, client: OAuthClient, form: Mapping[str, str]) -> None:
    """Either kind ends the whole connection. One that is unknown, or another client's, is no error (RFC 7009)."""
    if connection := await _locked(work, client, _holds(_required(form, "token"))):
        await _end(work, connection, "connection.end")


async def _redeem(work: Work, client: OAuthClient, form: Mapping[str, str]) -> OAuthConnection:
    code, verifier = _required(form, "code"), _required(form, "code_verifier")
    connection = await _locked(work, client, OAuthConnection.code_digest == digest(code))
    # Judged before a replay is, so that somebody who only saw the code can't end the connection with it.
    if connection is None or not proves(verifier, connection.code_challenge):
        raise Refused("invalid_grant", "The code is unknown or has expired, or code_verifier is not its own.")
    if address_of(form.get("redirect_uri", connection.redirect_uri)) != address_of(connection.redirect_uri):
        raise Refused("invalid_grant", "redirect_uri is not the one that the code was sent to.")
    if connection.renewed_at is not None:
        await _end(work, connection, "connection.replay")
        raise Refused("invalid_grant", "The code was already used, so its tokens are now revoked. Authorize again.")
    return connection


async def _rotate(work: Work, client: OAuthClient, form: Mapping[str, str]) -> OAuthConnection:
    token = _required(form, "refresh_token")
    connection = await _locked(work, client, _holds(token)) if token.startswith(REFRESH_PREFIX) else None
    # Read only once the lock is held, so that of several requests at once just one finds it unused.
    stored = select(OAuthToken, func.now()).where(OAuthToken.digest == digest(token))
    if connection is None or (found := (await work.db.execute(stored)).first()) is None:
        raise Refused("invalid_grant", "The refresh token has expired or was revoked. Authorize again.")
    row, now = found
    if row.rotated_at is not None:
        if now - row.rotated_at > GRACE:
            await _end(work, connection, "connection.replay")
        raise Refused("invalid_grant", "The refresh token was already used.")
    if await add_one(work, f"oauth refresh {connection.id}", timedelta(minutes=1)) > REFRESHES_A_MINUTE:
        raise RateLimited("This client refreshes too often. An access token lasts an hour.", retry_after=60)
    row.rotated_at = func.clock_timestamp()
    return connection


def _holds(token: str) -> ColumnElement[bool]:
    unexpired = (OAuthToken.digest == digest(token), OAuthToken.expires_at > func.now())
    return OAuthConnection.id.in_(select(OAuthToken.connection_id).where(*unexpired))


async def _locked(work: Work, client: OAuthClient, which: ColumnElement[bool]) -> OAuthConnection | None:
    alive = (
        select(OAuthConnection).join(Person, _OWNED).where(Person.is_active, OAuthConnection.expires_at > func.now())
    )
    here = OAuthConnection.resource == resource_of(work.runtime.settings.public_url)
    own = alive.where(which, here, OAuthConnection.client_id == client.id)
    return await work.db.scalar(own.with_for_update(of=OAuthConnection))


async def _end(work: Work, connection: OAuthConnection, action: str) -> None:
    person = await work.db.get_one(Person, connection.person_id)
    await work.db.delete(connection)
    details = {"host": connection.host, "client_id": connection.client_id}
    await record_for(work, person.organisation_id, person.id, person.email, action, connection.name, details)


def _required(form: Mapping[str, str], name: str) -> str:
    if name not in form:
        raise Refused("invalid_request", f"{name} is missing. Send it as application/x-www-form-urlencoded.")
    return form[name]
