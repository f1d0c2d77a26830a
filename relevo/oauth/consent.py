"""A client's request for access, and the person's answer. Nothing is stored until they allow it."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from sqlalchemy import func

from infra.errors import Conflict, Forbidden
from relevo.audit.service import record
from relevo.chat.assistant import CHAT_USE
from relevo.identity.actor import Actor
from relevo.identity.tallies import digest
from relevo.oauth import rules
from relevo.oauth.clients import find_client
from relevo.oauth.connections import MAX_CONNECTIONS, count_connections
from relevo.oauth.discovery import issuer_of
from relevo.oauth.errors import Refused
from relevo.oauth.tables import OAuthClient, OAuthConnection
from relevo.runtime import Work

CODE_LIFETIME = timedelta(minutes=5)
KEPT_AFTER_CONSENT = timedelta(days=365)
# How long a person has to sign in and answer, after the client's metadata document was read.
DOCUMENT_BELIEVED = timedelta(hours=1)
# The request travels in the address of the panel, and through single sign-on, which carries 4,000 characters.
MAX_QUERY = 3_900


@dataclass(frozen=True)
class Asking:
    """A request whose client is known and whose redirect is that client's own."""

    client: OAuthClient
    redirect_uri: str
    host: str
    state: str | None
    challenge: str
    issuer: str
    # What else is wrong with it, which the client may be told.
    problem: Refused | None

    @property
    def is_local(self) -> bool:
        return self.host in rules.LOOPBACK

    def reply(self, **parameters: str) -> str:
        return rules.with_parameters(self.redirect_uri, {**parameters, "state": self.state, "iss": self.issuer})

    def refusal(self) -> str:
        refused = self.problem or Refused("access_denied", "The person did not allow access.")
        return self.reply(error=refused.reason, error_description=str(refused))


async def read_request(work: Work, query: str) -> Asking:
    """Raises Refused where there is no address that may be told."""
    if len(query) > MAX_QUERY:
        raise Refused(
            "invalid_request",
            f"The request is over {MAX_QUERY} characters. Tell the client's makers.",
            es=f"La petición supera los {MAX_QUERY} caracteres. Avisa a quienes hacen el cliente.",
        )
    asked, settings = rules.parameters_of(query), work.runtime.settings
    client = await find_client(work, asked.get("client_id", ""))
    if client is None or (client.fetched_at and client.fetched_at < datetime.now(UTC) - DOCUMENT_BELIEVED):
        raise Refused(
            "invalid_client",
            "This client is unknown, or its request has expired. Remove Relevo from the client and add it again.",
            es="Este cliente es desconocido o su petición ha caducado. Quita Relevo del cliente y añádelo de nuevo.",
        )
    redirect_uri = asked.get("redirect_uri", client.redirect_uris[0] if len(client.redirect_uris) == 1 else "")
    address = rules.address_of(redirect_uri)
    if address is None or not rules.is_registered(redirect_uri, client.redirect_uris):
        raise Refused(
            "invalid_request",
            "The client did not register that redirect_uri. Remove Relevo from the client and add it again.",
            es="El cliente no registró esa redirect_uri. Quita Relevo del cliente y añádelo de nuevo.",
        )
    problem = _problem(asked, rules.resource_of(settings.public_url))
    challenge = asked.get("code_challenge", "")
    return Asking(client, redirect_uri, address.host, asked.get("state"), challenge, issuer_of(settings), problem)


async def answer_request(work: Work, actor: Actor, query: str, *, allow: bool) -> str:
    """Returns where the person's browser goes next."""
    actor.require(CHAT_USE)
    asking = await read_request(work, query)
    if asking.problem or not allow:
        return asking.refusal()
    if actor.is_service:
        raise Forbidden(
            "A service account uses its own key at /mcp.", es="Una cuenta de servicio usa su propia clave en /mcp."
        )
    if await count_connections(work, actor) >= MAX_CONNECTIONS:
        raise Conflict(
            f"You have {MAX_CONNECTIONS} connected clients. Disconnect one under Connections first.",
            es=f"Ya tienes {MAX_CONNECTIONS} clientes conectados. Desconecta antes uno en Conexiones.",
        )
    code, client = secrets.token_urlsafe(32), asking.client
    client.expires_at = func.now() + KEPT_AFTER_CONSENT
    work.db.add(
        OAuthConnection(
            id=uuid4(),
            organisation_id=actor.organisation_id,
            person_id=actor.id,
            session_version=actor.session_version,
            client_id=client.id,
            name=client.name,
            host=asking.host,
            redirect_uri=asking.redirect_uri,
            resource=rules.resource_of(work.runtime.settings.public_url),
            code_digest=digest(code),
            code_challenge=asking.challenge,
            result_kb=rules.usual_result_kb(client.name, asking.host),
            expires_at=func.now() + CODE_LIFETIME,
        )
    )
    await record(work, actor, "connection.allow", client.name, {"host": asking.host, "client_id": client.id})
    return asking.reply(code=code)


def _problem(asked: Mapping[str, str], resource: str) -> Refused | None:
    if asked.get("response_type") != "code":
        return Refused(
            "unsupported_response_type",
            "The client must ask for response_type=code. Tell its makers.",
            es="El cliente debe pedir response_type=code. Avisa a quienes lo hacen.",
        )
    is_hash = re.fullmatch(r"[A-Za-z0-9_-]{43}", asked.get("code_challenge", ""))
    if asked.get("code_challenge_method") != "S256" or not is_hash:
        return Refused(
            "invalid_request",
            "The client must use PKCE with S256. Tell its makers.",
            es="El cliente debe usar PKCE con S256. Avisa a quienes lo hacen.",
        )
    try:
        rules.check_resource(asked.get("resource"), resource)
    except Refused as refused:
        return refused
    return None
