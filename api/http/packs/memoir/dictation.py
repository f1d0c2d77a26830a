"""A recording comes in, and its text goes back."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import asdict

from fastapi import APIRouter, FastAPI, Request, Response

from api.http.caller import acting
from api.http.envelope import ok
from infra.text import preferred_language
from relevo.identity.actor import Actor
from relevo.packs.memoir.dictation.service import MAX_BYTES, Dictation

BODY_LIMITS = {"/memoir/dictation": MAX_BYTES}


@asynccontextmanager
async def _listening(app: FastAPI) -> AsyncIterator[None]:
    async with aclosing(Dictation(app.state.runtime)) as app.state.dictation:
        yield


router = APIRouter(prefix="/memoir/dictation", lifespan=_listening)


@router.post("/begin")
async def begin(request: Request) -> Response:
    """Optional. Says where a recording would go and how long it may be, and has the model loaded meanwhile."""
    return ok(asdict(await request.app.state.dictation.begin(await _speaker(request))))


@router.post("")
async def transcribe(request: Request) -> Response:
    """The body is a WAV file. It is heard in the language of Accept-Language, or else the person's own."""
    actor, asked = await _speaker(request), request.headers.get("accept-language")
    language = preferred_language(asked) if asked else actor.language
    return ok({"text": await request.app.state.dictation.transcribe(actor, request.body, language)})


async def _speaker(request: Request) -> Actor:
    async with acting(request, atomic=False) as (_, actor):
        return actor
