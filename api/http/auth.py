"""Signing in and out, and the keys with which other services verify a token."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from api.http.caller import acting, runtime_of
from api.http.envelope import json_response, ok
from relevo.identity.account import revoke_own_sessions
from relevo.identity.organisations import own_organisation
from relevo.identity.password_links import choose_password, forgot_password, open_link
from relevo.identity.permissions import held_permissions
from relevo.identity.sign_in import sign_in
from relevo.identity.signing_keys import published_keys
from relevo.identity.systems import system_sign_in
from relevo.identity.tokens import LIFETIME_SECONDS

router = APIRouter()


class Login(BaseModel):
    email: str = Field(max_length=320)
    password: str = Field(max_length=1024)


class SystemLogin(BaseModel):
    token: str = Field(max_length=16_000)


class Forgotten(BaseModel):
    email: str = Field(max_length=320)


class Link(BaseModel):
    secret: str = Field(max_length=200)


class Choice(Link):
    password: str = Field(max_length=1024)


def signed_in(token: str, **more: Any) -> Response:
    response = ok({"token": token, "expires_in": LIFETIME_SECONDS, **more})
    response.headers["cache-control"] = "no-store"
    return response


@router.post("/auth/login")
async def login(request: Request, body: Login) -> Response:
    async with runtime_of(request).work() as work:
        token = await sign_in(work, body.email, body.password)
    return signed_in(token)


@router.post("/auth/system-login")
async def system_login(request: Request, body: SystemLogin) -> Response:
    async with runtime_of(request).work() as work:
        token = await system_sign_in(work, body.token)
    return signed_in(token)


@router.post("/auth/password/forgot")
async def forgot(request: Request, body: Forgotten) -> Response:
    """The answer is the same whether or not the email has an account."""
    async with runtime_of(request).work() as work:
        await forgot_password(work, body.email)
    return ok({"accepted": True})


@router.post("/auth/password/link")
async def link(request: Request, body: Link) -> Response:
    async with runtime_of(request).work() as work:
        return ok(asdict(await open_link(work, body.secret)))


@router.post("/auth/password/choose")
async def choose(request: Request, body: Choice) -> Response:
    async with runtime_of(request).work() as work:
        token = await choose_password(work, body.secret, body.password)
    return signed_in(token)


@router.get("/auth/me")
async def me(request: Request) -> Response:
    async with acting(request, atomic=False) as (work, actor):
        organisation = await own_organisation(work, actor)
        permissions = await held_permissions(work, actor)
    shown = ("id", "email", "name", "role", "language", "is_operator", "is_service")
    return ok(
        {name: getattr(actor, name) for name in shown}
        | {"permissions": permissions, "organisation": {"id": organisation.id, "name": organisation.name}}
    )


@router.post("/auth/sessions/revoke")
async def revoke_sessions(request: Request) -> Response:
    async with acting(request) as (work, actor):
        await revoke_own_sessions(work, actor)
    return ok({"revoked": True})


@router.get("/.well-known/jwks.json")
async def jwks(request: Request) -> Response:
    async with runtime_of(request).work(atomic=False) as work:
        response = json_response({"keys": await published_keys(work)}, 200)
    # A new key signs at once, so nothing between here and a verifier may keep the old list.
    response.headers["cache-control"] = "no-cache"
    return response
