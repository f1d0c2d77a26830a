"""Clients register themselves (RFC 7591). That opens nothing: a person still has to consent."""

import secrets
import time
from datetime import timedelta
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import func

from infra.errors import RateLimited
from infra.text import storable, visible
from relevo.audit.service import record_for
from relevo.identity.tallies import add_one, address_key, digest, wait_for
from relevo.oauth.discovery import AUTH_METHODS, GRANT_TYPES, SCOPES
from relevo.oauth.errors import Refused
from relevo.oauth.rules import may_register
from relevo.oauth.tables import OAuthClient
from relevo.runtime import Work

REGISTRATIONS, REGISTRATION_WINDOW = 10, timedelta(minutes=10)
KEPT_UNUSED = timedelta(days=7)
MAX_REDIRECTS = 20
MAX_NAME = 80


class Metadata(BaseModel):
    """What a client says of itself. Logos, links and the rest are ignored."""

    redirect_uris: list[str] = Field(min_length=1, max_length=MAX_REDIRECTS)
    client_name: str | None = None
    token_endpoint_auth_method: str | None = None

    @property
    def name(self) -> str:
        return " ".join(visible(self.client_name or "").split())[:MAX_NAME] or "MCP"


async def register_client(work: Work, body: bytes) -> dict[str, Any]:
    """Returns the registration, with its secret if it has one. Only the secret's hash is stored."""
    metadata = _checked(body)
    await _admit(work)
    method = metadata.token_endpoint_auth_method or "client_secret_basic"
    client_id, secret = secrets.token_urlsafe(16), None if method == "none" else secrets.token_urlsafe(32)
    work.db.add(
        OAuthClient(
            id=client_id,
            name=metadata.name,
            redirect_uris=metadata.redirect_uris,
            secret_digest=secret and digest(secret),
            expires_at=func.now() + KEPT_UNUSED,
        )
    )
    await audit_registration(work, client_id, metadata.name, metadata.redirect_uris)
    return {
        "client_id": client_id,
        "client_id_issued_at": int(time.time()),
        "client_name": metadata.name,
        "redirect_uris": metadata.redirect_uris,
        "token_endpoint_auth_method": method,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "scope": " ".join(SCOPES),
    } | ({"client_secret": secret, "client_secret_expires_at": 0} if secret else {})


async def audit_registration(work: Work, client_id: str, name: str, redirect_uris: list[str]) -> None:
    details = {"client_id": client_id, "redirect_uris": redirect_uris}
    await record_for(work, None, None, "", "oauth_client.register", name, details)


async def find_client(work: Work, client_id: str) -> OAuthClient | None:
    return await work.db.get(OAuthClient, client_id) if client_id == storable(client_id) else None


async def authenticate_client(work: Work, client_id: str, secret: str) -> OAuthClient:
    client = await find_client(work, client_id)
    if client is None or client.secret_digest not in (None, digest(secret)):
        raise Refused("invalid_client", "The client is unknown, or its secret is wrong. Register again.")
    return client


def _checked(body: bytes) -> Metadata:
    try:
        metadata = Metadata.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "The body"
        raise Refused("invalid_client_metadata", f"{where}: {problem['msg']}.") from None
    if not all(map(may_register, metadata.redirect_uris)):
        raise Refused(
            "invalid_redirect_uri",
            "A redirect URI is https, or http on localhost, 127.0.0.1 or [::1], with no user name or fragment.",
        )
    if metadata.token_endpoint_auth_method not in (None, *AUTH_METHODS):
        raise Refused("invalid_client_metadata", f"token_endpoint_auth_method is one of {', '.join(AUTH_METHODS)}.")
    return metadata


async def _admit(work: Work) -> None:
    key = address_key("oauth registration")
    if await add_one(work, key, REGISTRATION_WINDOW) > REGISTRATIONS:
        raise RateLimited(
            "Too many clients have registered from your network. Try again in a few minutes.",
            retry_after=await wait_for(work, key, REGISTRATIONS),
        )
