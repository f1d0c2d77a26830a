"""An OpenAI-compatible HTTP server that answers as a test tells it to.

with ScriptedModel() as model:
    model.script(call("search", query="holidays"), say("You have ", "22 days."))
"""

import asyncio
import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self

import orjson
import uvloop
from aiohttp import web

Json = dict[str, Any]
USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
DONE = b"data: [DONE]\n\n"
_call_numbers = count(1)


class Gate:
    """A point at which a reply pauses until the test opens it. Usable from any thread or loop."""

    def __init__(self) -> None:
        self._reached: Future[None] = Future()
        self._opened: Future[None] = Future()
        self._abandoned: Future[None] = Future()
        for future in (self._reached, self._opened, self._abandoned):
            # A running future can't be cancelled, so a waiter that gives up doesn't spoil it for the rest.
            future.set_running_or_notify_cancel()
        self._lock = threading.Lock()

    async def reached(self) -> None:
        """Waits until everything before the gate has been sent."""
        await asyncio.wrap_future(self._reached)

    async def abandoned(self) -> None:
        """Waits until the client hangs up on the paused reply."""
        await asyncio.wrap_future(self._abandoned)

    def open(self) -> None:
        self._set(self._opened)

    async def pause(self) -> None:
        self._set(self._reached)
        try:
            await asyncio.wrap_future(self._opened)
        except asyncio.CancelledError:
            self._set(self._abandoned)
            raise

    def _set(self, future: Future[None]) -> None:
        with self._lock:
            if not future.done():
                future.set_result(None)


@dataclass(frozen=True)
class Reply:
    """Deltas as a provider streams them. With no `finish`, the connection drops after the last."""

    deltas: tuple[Json | Gate, ...]
    finish: str | None


@dataclass(frozen=True)
class Raw:
    chunks: tuple[Json | bytes | Gate, ...]
    done: bool


@dataclass(frozen=True)
class Plain:
    """Any HTTP response that is not a stream."""

    status: int
    body: Json | bytes
    headers: dict[str, str] = field(default_factory=dict)


Step = Reply | Raw | Plain


def say(*pieces: str | Gate, finish: str = "stop", reasoning: str = "") -> Reply:
    return Reply((*_thought(reasoning), *_content(pieces)), finish)


def call(name: str, /, **arguments: Any) -> Reply:
    return calls((name, arguments))


def calls(*wanted: tuple[str, Json | str], text: str = "", reasoning: str = "") -> Reply:
    """Parallel tool calls. Arguments given as a string are sent as they are, valid JSON or not."""
    deltas = [*_thought(reasoning), *_content((text,) if text else ())]
    for index, (name, arguments) in enumerate(wanted):
        written = arguments if isinstance(arguments, str) else orjson.dumps(arguments).decode()
        function = {"name": name, "arguments": written}
        identity = {"index": index, "id": f"call_{next(_call_numbers)}", "type": "function"}
        deltas.append({"tool_calls": [identity | {"function": function}]})
    return Reply(tuple(deltas), "tool_calls")


def refuse(text: str) -> Reply:
    return Reply(({"refusal": text},), "stop")


def cut(*pieces: str | Gate) -> Reply:
    """Streams the pieces, then drops the connection."""
    return Reply(_content(pieces), None)


def hang_up() -> Reply:
    """Drops the connection without any response."""
    return Reply((), "hang up")


def raw(*chunks: Json | bytes | Gate, done: bool = True) -> Raw:
    """A dict becomes one event (see `chunk`), and bytes are sent untouched. `[DONE]` follows if `done`."""
    return Raw(chunks, done)


def chunk(finish: str | None = None, **delta: Any) -> Json:
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def fail(status: int, message: str, retry_after: float | str | None = None, code: str | None = None) -> Plain:
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Plain(status, {"error": {"message": message, "code": code}}, headers)


def _thought(reasoning: str) -> tuple[Json, ...]:
    return ({"reasoning_content": reasoning},) if reasoning else ()


def _content(pieces: tuple[str | Gate, ...]) -> tuple[Json | Gate, ...]:
    return tuple(piece if isinstance(piece, Gate) else {"content": piece} for piece in pieces)


class ScriptedModel:
    """Answers with the queued steps, then with `respond`, and with neither, a 400 that says so.

    `requests` and `headers` hold what each POST carried, unless `record` is off, as for a long benchmark.
    """

    def __init__(self, *, port: int = 0, record: bool = True) -> None:
        self.name = "scripted"
        self.port = port
        self.requests: list[Json] = []
        self.headers: list[dict[str, str]] = []
        self.respond: Callable[[Json], Step] | None = None
        self._record = record
        self._steps: deque[Step] = deque()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/v1"

    def script(self, *steps: Step) -> None:
        self._steps.extend(steps)

    def reset(self) -> None:
        self._steps.clear()
        self.requests.clear()
        self.headers.clear()
        self.respond = None

    def __enter__(self) -> Self:
        started: Future[Callable[[], object]] = Future()
        self._thread = threading.Thread(target=lambda: uvloop.run(self._serve(started)), daemon=True)
        self._thread.start()
        self._stop = started.result(timeout=30)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._thread.join()

    async def _serve(self, started: Future[Callable[[], object]]) -> None:
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", self.port, backlog=2048).start()
        self.port = runner.addresses[0][1]
        started.set_result(lambda: loop.call_soon_threadsafe(stopping.set))
        await stopping.wait()
        await runner.cleanup()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path == "/v1/models":
            return _plain(Plain(200, {"object": "list", "data": [{"id": self.name, "object": "model"}]}))
        if request.path not in ("/v1/chat/completions", "/v1/responses", "/v1/embeddings"):
            return _plain(Plain(404, b"404 page not found"))
        body = orjson.loads(await request.content.read())
        if self._record:
            self.requests.append(body)
            self.headers.append({name.lower(): value for name, value in request.headers.items()})
        if request.path == "/v1/embeddings":
            return _plain(Plain(200, _embeddings(body)))
        step = self._next_step(body)
        if isinstance(step, Plain):
            return _plain(step)
        if isinstance(step, Reply) and step == hang_up() and request.transport:
            request.transport.close()
            return web.Response()
        if isinstance(step, Raw):
            return await _stream(request, iter([*step.chunks, DONE] if step.done else step.chunks))
        if body.get("stream"):
            return await _stream(request, _chunks(step, body), drop=step.finish is None)
        whole = await _whole(step, body)
        if step.finish is None and request.transport:
            request.transport.close()
        return _plain(Plain(200, whole))

    def _next_step(self, body: Json) -> Step:
        if self._steps:
            return self._steps.popleft()
        return self.respond(body) if self.respond else fail(400, "The script has no reply left.")


def _plain(step: Plain) -> web.Response:
    body, kind = step.body, "text/html"
    if isinstance(body, dict):
        body, kind = orjson.dumps(body), "application/json"
    return web.Response(status=step.status, body=body, content_type=kind, headers=step.headers)


def _envelope(kind: str, body: Json) -> Json:
    return {"id": "chatcmpl-scripted", "object": kind, "created": 1, "model": body.get("model")}


def _chunks(reply: Reply, body: Json) -> Iterator[Json | bytes | Gate]:
    envelope = _envelope("chat.completion.chunk", body)
    yield envelope | chunk(role="assistant", content="")
    for delta in reply.deltas:
        yield delta if isinstance(delta, Gate) else envelope | chunk(**delta)
    if reply.finish:
        yield envelope | chunk(reply.finish)
        if body.get("stream_options", {}).get("include_usage"):
            yield envelope | {"choices": [], "usage": USAGE}
        yield DONE


async def _stream(
    request: web.BaseRequest, chunks: Iterator[Json | bytes | Gate], *, drop: bool = False
) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    # Events that are ready together share a write, because a system call for each would dominate a benchmark.
    ready: list[bytes] = []
    with suppress(ConnectionError):
        await response.prepare(request)
        for item in chunks:
            if isinstance(item, Gate):
                await response.write(b"".join(ready))
                ready.clear()
                await item.pause()
            else:
                ready.append(item if isinstance(item, bytes) else b"data: %b\n\n" % orjson.dumps(item))
        if drop and request.transport:
            await response.write(b"".join(ready))
            request.transport.close()
        else:
            await response.write_eof(b"".join(ready))
    return response


async def _whole(reply: Reply, body: Json) -> Json:
    message: Json = {"role": "assistant"}
    for delta in reply.deltas:
        if isinstance(delta, Gate):
            await delta.pause()
        else:
            for name, value in delta.items():
                message[name] = message[name] + value if name in message else value
    choice = {"index": 0, "message": {"content": None} | message, "finish_reason": reply.finish}
    return _envelope("chat.completion", body) | {"choices": [choice], "usage": USAGE}


def _embeddings(body: Json) -> Json:
    """Hashed words, so that texts which share words are near each other."""
    texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
    data = []
    for index, text in enumerate(texts):
        vector = [0.0] * body.get("dimensions", 384)
        for word in text.lower().split() or [""]:
            vector[zlib.crc32(word.encode()) % len(vector)] += 1
        length = sum(value * value for value in vector) ** 0.5
        data.append({"object": "embedding", "index": index, "embedding": [v / length for v in vector]})
    return {"object": "list", "model": body.get("model"), "data": data, "usage": USAGE}
