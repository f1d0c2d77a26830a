"""Client ID Metadata Documents: the client's id is a URL, at which it describes itself."""

import asyncio
from datetime import timedelta
from ssl import SSLContext

from pydantic import ValidationError
from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import RelevoError
from infra.outbound import Leave, http_session
from infra.settings import Settings
from relevo.identity.tallies import admit_address, count_address
from relevo.oauth.clients import KEPT_UNUSED, Metadata, audit_registration, find_client
from relevo.oauth.errors import Refused
from relevo.oauth.rules import may_register
from relevo.oauth.tables import OAuthClient
from relevo.runtime import Runtime

MAX_BYTES = 16_000
MAX_SECONDS = 5
FETCHES_A_MINUTE = 20
CACHED = timedelta(minutes=10)
# A stranger picks the URL, so no organisation's leave to reach private addresses applies.
PUBLIC_ONLY = Leave()


class Document(Metadata):
    client_id: str
    token_endpoint_auth_methods_supported: list[str] | None = None


async def learn_client(runtime: Runtime, url: str, leave: Leave = PUBLIC_ONLY, tls: SSLContext | bool = True) -> None:
    """Stores what the document says, unless it was read a moment ago. No connection is held while it is fetched."""
    async with runtime.work() as work:
        fresh = select(OAuthClient.id).where(OAuthClient.id == url, OAuthClient.fetched_at > func.now() - CACHED)
        if await work.db.scalar(fresh):
            return
        await admit_address(work, "oauth document", FETCHES_A_MINUTE)
        await count_address(work, "oauth document")
    document = read_document(url, await _fetch(runtime.settings, leave, url, tls))
    said = {"name": document.name, "redirect_uris": document.redirect_uris, "fetched_at": func.now()}
    async with runtime.work() as work:
        known = await find_client(work, url)
        if known is None or (known.name, known.redirect_uris) != (document.name, document.redirect_uris):
            await audit_registration(work, url, document.name, document.redirect_uris)
        added = insert(OAuthClient).values(id=url, expires_at=func.now() + KEPT_UNUSED, **said)
        later = func.greatest(OAuthClient.expires_at, added.excluded.expires_at)
        await work.db.execute(added.on_conflict_do_update(index_elements=["id"], set_=said | {"expires_at": later}))


def read_document(url: str, body: bytes) -> Document:
    """One document serves every server, so redirects that this one doesn't allow are dropped, not refused."""
    try:
        document = Document.model_validate_json(body)
    except ValidationError:
        raise _unusable(
            "it is not JSON with client_id and redirect_uris", "le falta client_id o redirect_uris"
        ) from None
    if document.client_id != url:
        raise _unusable("its client_id is not its own address", "su client_id no es su propia dirección")
    methods = [document.token_endpoint_auth_method or "none", *(document.token_endpoint_auth_methods_supported or ())]
    if "none" not in methods:
        raise _unusable("it does not allow the authentication method none", "no admite la autenticación none")
    document.redirect_uris = list(filter(may_register, document.redirect_uris))
    return document


async def _fetch(settings: Settings, leave: Leave, url: str, tls: SSLContext | bool) -> bytes:
    from aiohttp import ClientError

    headers = {"accept": "application/json", "accept-encoding": "identity"}
    try:
        async with (
            asyncio.timeout(MAX_SECONDS),
            http_session(settings, leave) as http,
            http.get(url, headers=headers, ssl=tls, allow_redirects=False, auto_decompress=False) as response,
        ):
            body = b""
            while len(body) <= MAX_BYTES and (more := await response.content.read(MAX_BYTES)):
                body += more
            if response.status == 200 and len(body) <= MAX_BYTES:
                return body
    except (ClientError, OSError, RelevoError, ValueError):
        pass
    # One message for every cause, so that it tells a stranger nothing about names on this network.
    raise _unusable(
        f"it must come from a public address, within {MAX_SECONDS} s and {MAX_BYTES // 1000} KB, with no redirect",
        f"debe llegar de una dirección pública, en {MAX_SECONDS} s y {MAX_BYTES // 1000} KB, sin redirecciones",
    )


def _unusable(why: str, es: str) -> Refused:
    return Refused(
        "invalid_client",
        f"The client's metadata document can't be used: {why}. Try again, or tell the client's makers.",
        es=f"No se puede usar el documento del cliente: {es}. Reinténtalo o avisa a quienes hacen el cliente.",
    )
