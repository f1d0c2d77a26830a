"""Run tokens, for a machine client that signs in with HTTP Basic."""

import base64
from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, ValidationError

from api.http.caller import runtime_of
from api.http.envelope import json_response, ok, refusal
from relevo.runs.machines import find_machine
from relevo.runs.tables import MachineClient
from relevo.runs.tokens import issue_run_token, revoke_run_token

router = APIRouter(prefix="/runs/tokens")


class TokenRequest(BaseModel, extra="forbid", strict=True):
    owner_id: int
    tools: list[Annotated[str, Field(pattern=r"^[^\x00]{1,200}$")]] = Field(min_length=1, max_length=200)
    minutes: int = Field(ge=1, le=60)
    run_id: str = Field(pattern=r"^[A-Za-z0-9._:-]{1,100}$")


class Revocation(BaseModel, extra="forbid", strict=True):
    token: str = Field(min_length=1)


@router.post("")
async def issue(request: Request) -> Response:
    if (machine := await _machine(request)) is None:
        return _invalid_client()
    try:
        body = TokenRequest.model_validate_json(await request.body())
    except ValidationError as error:
        return _invalid_body(error)
    lasting = timedelta(minutes=body.minutes)
    async with runtime_of(request).work() as work:
        grant = await issue_run_token(work, machine, body.owner_id, body.tools, lasting, body.run_id)
    if grant is None:
        return refusal("owner_not_found", "This organisation has no active person with that id.", 404)
    if grant.token is None:
        return refusal("no_tools", "The owner may use none of these tools.", 403, {"denied": grant.denied})
    response = ok(vars(grant) | {"expires_in": int(lasting.total_seconds())}, 201)
    response.headers["cache-control"] = "no-store"
    return response


@router.post("/revoke")
async def revoke(request: Request) -> Response:
    if (machine := await _machine(request)) is None:
        return _invalid_client()
    try:
        body = Revocation.model_validate_json(await request.body())
    except ValidationError as error:
        return _invalid_body(error)
    async with runtime_of(request).work() as work:
        revoked = await revoke_run_token(work, machine, body.token)
    if not revoked:
        return refusal("token_not_found", "This client did not obtain that token.", 404)
    return json_response({"ok": True}, 200)


async def _machine(request: Request) -> MachineClient | None:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    try:
        client_id, _, secret = base64.b64decode(encoded).decode().partition(":")
    except ValueError:
        return None
    async with runtime_of(request).work(atomic=False) as work:
        return await find_machine(work, client_id, secret) if scheme.lower() == "basic" else None


def _invalid_client() -> Response:
    response = refusal("invalid_client", "The client id or its secret is wrong.", 401)
    response.headers["www-authenticate"] = 'Basic realm="relevo"'
    return response


def _invalid_body(error: ValidationError) -> Response:
    problem = error.errors()[0]
    return refusal("invalid_body", f"{'.'.join(map(str, problem['loc'])) or 'The body'}: {problem['msg']}.", 400)
