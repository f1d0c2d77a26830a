"""The OpenAI-compatible API: each assistant is a model, and each completion is a durable turn."""

import re
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from itertools import groupby
from typing import Any, Literal
from uuid import UUID

import orjson
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from api.http.caller import runtime_of
from api.http.envelope import event_stream, json_response, openai_error
from infra.errors import Invalid, RelevoError, Unavailable
from relevo.api_keys.service import authenticate_key
from relevo.chat.assistant import CHAT_USE, assistants_of, get_assistant
from relevo.chat.prompt import Exchange
from relevo.chat.stream import NumberedEvent, follow, last_event
from relevo.chat.threads import continue_thread
from relevo.chat.turns import Question
from relevo.identity.actor import Actor
from relevo.identity.tokens import bearer_token
from relevo.runtime import Runtime, Work

router = APIRouter(prefix="/v1")

Json = dict[str, Any]
_SENTENCE_END = re.compile(r"[.!?] |\n")


class Part(BaseModel):
    type: Literal["text"]
    text: str


class Said(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content) if isinstance(self.content, list) else self.content or ""


class StreamOptions(BaseModel):
    include_usage: bool = False


class CompletionRequest(BaseModel):
    """Sampling options, tools and system messages are ignored: the assistant decides those."""

    model: str
    messages: list[Said] = Field(min_length=1)
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = 1


@router.get("/models")
async def models(request: Request) -> Response:
    async with runtime_of(request).work(atomic=False) as work:
        names = assistants_of(work, await _actor(work, request))
    return json_response({"object": "list", "data": list(map(_model, names))}, 200)


@router.get("/models/{name}")
async def model(request: Request, name: str) -> Response:
    async with runtime_of(request).work(atomic=False) as work:
        get_assistant(work, await _actor(work, request), name)
    return json_response(_model(name), 200)


@router.post("/chat/completions")
async def complete(request: Request, body: CompletionRequest) -> Response:
    runtime = runtime_of(request)
    async with runtime.work() as work:
        actor = await _actor(work, request)
        get_assistant(work, actor, body.model)
        *earlier, last = _exchanges(body.messages)
        question = Question(last.question, assistant=body.model, request_id=request.headers.get("idempotency-key"))
        turn_id = (await continue_thread(work, actor, earlier, question)).turn_id
    head = {"id": f"chatcmpl-{turn_id}", "created": int(time.time()), "model": body.model}
    if body.stream:
        with_usage = bool(body.stream_options and body.stream_options.include_usage)
        return event_stream(_chunks(runtime, actor, turn_id, head | {"object": "chat.completion.chunk"}, with_usage))
    done = _succeeded(await last_event(runtime, actor, turn_id))
    choice = {"index": 0, "message": {"role": "assistant", "content": done["reply"]}, "finish_reason": "stop"}
    whole = {"object": "chat.completion", "choices": [choice], "usage": _usage(done), "sources": done["sources"]}
    return json_response(head | whole, 200)


async def _actor(work: Work, request: Request) -> Actor:
    actor = (await authenticate_key(work, bearer_token(request.headers.get("authorization")))).actor
    actor.require(CHAT_USE)
    return actor


def _model(name: str) -> Json:
    return {"id": name, "object": "model", "created": 0, "owned_by": "relevo"}


def _exchanges(messages: Sequence[Said]) -> list[Exchange]:
    """Messages in a row from one side are joined. The last exchange has no answer yet."""
    spoken = (message for message in messages if message.role in ("user", "assistant"))
    turns = [(role, "\n\n".join(m.text for m in run)) for role, run in groupby(spoken, lambda message: message.role)]
    if not turns or turns[-1][0] != "user":
        raise Invalid("The last message must be the user's.", es="El último mensaje debe ser del usuario.")
    # An opening greeting answers no question.
    texts = [text for _, text in turns[turns[0][0] == "assistant" :]]
    return [Exchange(*pair) for pair in zip(texts[::2], [*texts[1::2], ""], strict=True)]


def _succeeded(last: NumberedEvent) -> Json:
    if last.kind == "error":
        raise RelevoError(last.data["message"])
    return last.data


def _usage(done: Json) -> Json:
    read, written = done["tokens"]["input"], done["tokens"]["output"]
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


async def _chunks(runtime: Runtime, actor: Actor, turn_id: UUID, head: Json, with_usage: bool) -> AsyncIterator[bytes]:
    def chunk(delta: Json, finish: str | None = None, **more: Any) -> bytes:
        return _frame(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}], **more})

    yield chunk({"role": "assistant", "content": ""})
    sent, held = False, ""
    try:
        async with aclosing(follow(runtime, actor, turn_id)) as batches:
            async for batch in batches:
                for event in batch:
                    if event.kind == "reset" and sent:
                        raise Unavailable(
                            "The model failed in mid-answer, so discard the text above. The new answer will be in "
                            "your conversations in Relevo's panel.",
                            es="El modelo falló a media respuesta: descarta el texto anterior. La nueva respuesta "
                            "estará en tus conversaciones, en el panel de Relevo.",
                        )
                    held = "" if event.kind == "reset" else held + event.data.get("content", "")
                # Whole sentences only, so that a retry in the first one needn't end the stream.
                ready = max((end.end() for end in _SENTENCE_END.finditer(held)), default=0)
                text, held = held[:ready], held[ready:]
                sent = sent or bool(text)
                yield chunk({"content": text}) if text else b":\n\n"
        done = _succeeded(batch[-1])
    except RelevoError as error:
        yield _frame(openai_error(error.code, error.message(actor.language)))
        return
    yield chunk({"content": held}, "stop", sources=done["sources"])
    if with_usage:
        yield _frame(head | {"choices": [], "usage": _usage(done)})
    yield b"data: [DONE]\n\n"


def _frame(data: Json) -> bytes:
    return b"data: %b\n\n" % orjson.dumps(data)
