"""A turn over plain HTTP: all at once, or as server-sent events."""

import re
from collections.abc import AsyncIterator
from contextlib import aclosing
from uuid import UUID

import orjson
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from api.http.caller import acting, runtime_of
from api.http.envelope import event_stream, ok, refusal
from infra.errors import Invalid, RelevoError
from relevo.chat.stream import follow, last_event
from relevo.chat.turns import Question, get_turn, start_turn, stop_turn
from relevo.identity.actor import Actor
from relevo.runtime import Runtime

router = APIRouter(prefix="/chat")


class Message(BaseModel):
    message: str
    conversation_id: UUID | None = None
    assistant: str | None = None
    scope: str | None = None
    request_id: str | None = None
    quick_action: str | None = None
    attachments: list[UUID] = []


@router.post("/send")
async def send(request: Request, body: Message) -> Response:
    actor, turn_id = await _start(request, body)
    last = await last_event(runtime_of(request), actor, turn_id)
    return ok(last.data) if last.kind == "done" else refusal(last.data["error"], last.data["message"])


@router.post("/stream")
async def stream(request: Request, body: Message) -> Response:
    actor, turn_id = await _start(request, body)
    return _event_stream(runtime_of(request), actor, turn_id, _last_seen(request) if body.request_id else 0)


@router.get("/turns/{turn_id}/stream")
async def resume(request: Request, turn_id: UUID) -> Response:
    """Sends the events after `Last-Event-ID` or `?after=`, or else all of them."""
    async with acting(request, atomic=False) as (work, actor):
        await get_turn(work, actor, turn_id)
    return _event_stream(runtime_of(request), actor, turn_id, _last_seen(request))


@router.post("/turns/{turn_id}/stop")
async def stop(request: Request, turn_id: UUID) -> Response:
    async with acting(request) as (work, actor):
        turn = await stop_turn(work, actor, turn_id)
    return ok({"turn_id": turn.id, "status": turn.status, "reply": turn.answer + turn.ending})


async def _start(request: Request, body: Message) -> tuple[Actor, UUID]:
    async with acting(request) as (work, actor):
        _last_seen(request)
        return actor, (await start_turn(work, actor, Question(**vars(body)))).turn_id


def _last_seen(request: Request) -> int:
    given = request.headers.get("last-event-id") or request.query_params.get("after") or "0"
    if not re.fullmatch("[0-9]{1,9}", given):
        raise Invalid(
            "Last-Event-ID must be the id of an event of this turn.",
            es="Last-Event-ID debe ser el id de un evento de este turno.",
        )
    return int(given)


def _event_stream(runtime: Runtime, actor: Actor, turn_id: UUID, after: int) -> Response:
    async def frames() -> AsyncIterator[bytes]:
        try:
            async with aclosing(follow(runtime, actor, turn_id, after)) as batches:
                async for batch in batches:
                    framed = (b"id: %d\n%b" % (event.number, _frame(event.kind, event.data)) for event in batch)
                    # A comment keeps proxies from closing a quiet stream.
                    yield b"".join(framed) or b":\n\n"
        except RelevoError as error:
            # With no id: this is the connection's failure, not one of the turn's events.
            yield _frame("error", {"error": error.code, "message": error.message(actor.language)})

    return event_stream(frames())


def _frame(kind: str, data: object) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (kind.encode(), orjson.dumps(data))
