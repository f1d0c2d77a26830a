"""The browser's way through single sign-on. The session token never appears in an address."""

import re
import secrets
from urllib.parse import urlencode, urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from api.http.auth import signed_in
from api.http.caller import runtime_of
from api.http.envelope import ok
from relevo.identity.names import is_slug
from relevo.identity.sso import flow
from relevo.identity.sso.providers import listed_providers, provider_url
from relevo.identity.sso.rules import Refused, safe_destination

router = APIRouter(prefix="/auth/sso")


class Exchange(BaseModel):
    code: str = Field(max_length=200)


@router.get("")
async def providers(request: Request) -> Response:
    async with runtime_of(request).work(atomic=False) as work:
        return ok({"providers": [{"id": each.id, "name": each.name} for each in await listed_providers(work)]})


@router.get("/{provider_id}/start")
async def start(request: Request, provider_id: str, next: str = "", moved: bool = False) -> Response:
    runtime = runtime_of(request)
    # The provider sends the browser back to the public address, so the cookie has to be set there.
    if request.url.hostname != urlsplit(runtime.settings.public_url).hostname and not moved and is_slug(provider_id):
        query = urlencode({"next": safe_destination(next), "moved": "true"})
        return _redirect(f"{provider_url(runtime.settings, provider_id, 'start')}?{query}")
    # Kept if there is one, so that two tabs can be signing in at once.
    browser = _browser(request) or secrets.token_hex(32)
    try:
        response = _redirect(await flow.start(runtime, provider_id, browser, next))
    except Refused as refusal:
        return _redirect(f"/panel/sign-in#error={refusal.reason}")
    life = int((flow.ATTEMPT_LIFE + flow.CODE_LIFE).total_seconds())
    response.set_cookie(_cookie(request), browser, life, secure=_is_secure(request), httponly=True, samesite="lax")
    return response


@router.get("/{provider_id}/callback")
async def callback(request: Request, provider_id: str) -> Response:
    try:
        code = await flow.finish(runtime_of(request), provider_id, _browser(request), request.query_params)
    except Refused as refusal:
        return _redirect(f"/panel/sign-in#error={refusal.reason}")
    return _redirect(f"/panel/sign-in#code={code}")


@router.post("/exchange")
async def exchange(request: Request, body: Exchange) -> Response:
    async with runtime_of(request).work() as work:
        token, destination = await flow.exchange(work, body.code, _browser(request))
    return signed_in(token, next=destination)


def _is_secure(request: Request) -> bool:
    return runtime_of(request).settings.public_url.startswith("https:")


def _cookie(request: Request) -> str:
    # With the prefix, a sibling subdomain can't plant a value.
    return "__Host-relevo_sso" if _is_secure(request) else "relevo_sso"


def _browser(request: Request) -> str:
    given = request.cookies.get(_cookie(request), "")
    return given if re.fullmatch("[0-9a-f]{64}", given) else ""


def _redirect(url: str) -> Response:
    return RedirectResponse(url, 303, {"cache-control": "no-store", "referrer-policy": "no-referrer"})
