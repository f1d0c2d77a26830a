"""The OAuth endpoints, each in its RFC's shape. Consent is a screen of the panel."""

import base64
import html
import math
from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from urllib.parse import unquote_plus, urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from api.http.caller import runtime_of
from api.http.envelope import json_response
from infra.errors import RateLimited, RelevoError, TooLarge, Unavailable
from infra.text import preferred_language
from relevo.oauth import clients, discovery, rules, tokens
from relevo.oauth.consent import read_request
from relevo.oauth.documents import learn_client
from relevo.oauth.errors import Refused
from relevo.oauth.tables import OAuthClient
from relevo.runtime import Work

RESOURCE_PATHS = [f"/.well-known/oauth-protected-resource{path}" for path in ("", "/mcp", "/mcp/")]
SERVER_PATH = "/.well-known/oauth-authorization-server"
# These take no cookie, so a page on any site may call them.
_ANY_SITE = {"access-control-allow-origin": "*"}
_PRIVATE = {"cache-control": "no-store", "referrer-policy": "no-referrer"}
_FAILURES: dict[type[RelevoError], tuple[str, int]] = {
    RateLimited: ("temporarily_unavailable", 429),
    TooLarge: ("invalid_request", 413),
    Unavailable: ("temporarily_unavailable", 503),
}
_PAGE = (
    '<!doctype html><html lang="{language}"><meta charset="utf-8"><meta name="color-scheme" content="light dark">'
    '<meta name="viewport" content="width=device-width"><title>Relevo</title>'
    '<main style="font:1rem/1.5 system-ui;max-width:32rem;margin:20vh auto;padding:1rem">'
    '<h1 style="font-size:1.4rem">{title}</h1><p>{message}</p><code>{reason}</code></main></html>'
)
_TITLES = {"en": "This client can't be connected", "es": "No se puede conectar este cliente"}

router = APIRouter(include_in_schema=False)


async def describe_resource(request: Request) -> Response:
    metadata = discovery.resource_metadata(runtime_of(request).settings, slash=request.url.path.endswith("/"))
    return _with(json_response(metadata, 200), _ANY_SITE)


@router.get(SERVER_PATH)
async def describe_server(request: Request) -> Response:
    return _with(json_response(discovery.server_metadata(runtime_of(request).settings), 200), _ANY_SITE)


async def preflight() -> Response:
    allowed = {"access-control-allow-headers": "authorization, *", "access-control-max-age": "86400"}
    return Response(status_code=204, headers=_ANY_SITE | allowed)


for _path in RESOURCE_PATHS:
    router.get(_path)(describe_resource)
for _path in (*RESOURCE_PATHS, SERVER_PATH, "/oauth/register", "/oauth/token"):
    router.options(_path)(preflight)


@router.post("/oauth/register")
async def register(request: Request) -> Response:
    return _with(await _served(request, clients.register_client, 201), _ANY_SITE)


@router.get("/oauth/authorize")
async def authorize(request: Request) -> Response:
    runtime = runtime_of(request)
    try:
        asked = rules.parameters_of(request.url.query)
        if rules.is_document_url(client_id := asked.get("client_id", "")):
            await learn_client(runtime, client_id)
        # Encoded afresh, so that it comes through the sign-in page and single sign-on unchanged.
        query = urlencode(sorted(asked.items()))
        async with runtime.work(atomic=False) as work:
            asking = await read_request(work, query)
    except RelevoError as error:
        return _error_page(request, error)
    # Anybody can register a site, so a faulty request that went straight back to it would be an open redirect.
    onward = asking.refusal() if asking.problem and asking.is_local else f"/panel/connect?{query}"
    return RedirectResponse(onward, 302, _PRIVATE)


@router.post("/oauth/token")
async def token(request: Request) -> Response:
    async def grant(work: Work, body: bytes) -> dict[str, Any]:
        return await tokens.grant_tokens(work, *await _client_and_form(work, request, body))

    return _with(await _served(request, grant), _ANY_SITE)


@router.post("/oauth/revoke")
async def revoke(request: Request) -> Response:
    async def end(work: Work, body: bytes) -> dict[str, Any]:
        await tokens.revoke_token(work, *await _client_and_form(work, request, body))
        return {}

    return await _served(request, end)


async def _served(
    request: Request, serve: Callable[[Work, bytes], Awaitable[dict[str, Any]]], status: int = 200
) -> Response:
    try:
        body = await request.body()
        async with runtime_of(request).work() as work:
            # Caught inside the transaction, so that what a replay revoked is committed.
            try:
                response = json_response(await serve(work, body), status)
            except Refused as refused:
                response = _error(refused)
    except RelevoError as error:
        response = _error(error)
    return _with(response, _PRIVATE)


async def _client_and_form(work: Work, request: Request, body: bytes) -> tuple[OAuthClient, dict[str, str]]:
    form = rules.parameters_of(body.decode(errors="replace"))
    client_id, secret = form.get("client_id", ""), form.get("client_secret", "")
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        try:
            client_id, secret = map(unquote_plus, base64.b64decode(encoded).decode().split(":", 1))
        except ValueError:
            raise Refused("invalid_client", "The Authorization header is not valid HTTP Basic.") from None
    return await clients.authenticate_client(work, client_id, secret), form


def _named(error: RelevoError) -> tuple[str, int]:
    return (error.reason, 400) if isinstance(error, Refused) else _FAILURES.get(type(error), ("server_error", 500))


def _error(error: RelevoError) -> Response:
    reason, status = _named(error)
    headers = {"retry-after": str(math.ceil(error.retry_after))} if error.retry_after else {}
    if reason == "invalid_client":
        status, headers = 401, {"www-authenticate": 'Basic realm="relevo"'}
    return _with(json_response({"error": reason, "error_description": str(error)}, status), headers)


def _error_page(request: Request, error: RelevoError) -> Response:
    (reason, status), language = _named(error), preferred_language(request.headers.get("accept-language"))
    message = html.escape(error.message(language))
    page = _PAGE.format(language=language, title=_TITLES[language], message=message, reason=reason)
    policy = {"content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"}
    return HTMLResponse(page, status, _PRIVATE | policy)


def _with(response: Response, headers: Mapping[str, str]) -> Response:
    response.headers.update(headers)
    return response
