"""Refuses what is too large before it is read, and JSON that is too deep before a route meets it."""

import asyncio
import json
from collections.abc import Mapping

import orjson
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.http.envelope import refuse
from infra.errors import Invalid, RelevoError, TooLarge

MAX_BODY_BYTES = 1_000_000
MAX_HEAD_BYTES = 64_000
MAX_NESTING = 64
# How long a sender may stay silent in the middle of a request.
SILENCE_SECONDS = 60
_TOO_BIG = 1009


class BodyLimit:
    """`larger` gives the limits of the upload routes, by exact path. Those read their bodies piece by piece."""

    def __init__(self, app: ASGIApp, larger: Mapping[str, int]) -> None:
        self._app = app
        self.larger = larger

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        try:
            _check_head(scope)
            limited = await self._body(scope, receive) if scope["type"] == "http" else _messages(receive, send)
        except RelevoError as error:
            return await refuse(error, scope, receive, send)
        except ClientDisconnect:
            return None
        return await self._app(scope, limited, send)

    async def _body(self, scope: Scope, receive: Receive) -> Receive:
        headers, limit = Headers(scope=scope), self.larger.get(scope["path"], MAX_BODY_BYTES)
        declared = int(headers.get("content-length", 0))
        _check_size(declared, limit)
        if not declared and "transfer-encoding" not in headers:
            return receive
        if scope["path"] in self.larger:
            return _counted(receive, limit)
        body = plain_json(await Request(scope, _counted(receive, limit)).body())
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replayed() -> Message:
            return unread.pop() if unread else await receive()

        return replayed


def plain_json(body: bytes) -> bytes:
    """As UTF-8, without the half of an emoji that a client leaves when it cuts a string.

    What is not JSON is returned as it is, for the route to refuse in its own protocol's words.
    """
    try:
        level = [orjson.loads(body)]
    except orjson.JSONDecodeError:
        try:
            level = [json.loads(body)]
            body = json.dumps(level[0], ensure_ascii=False, allow_nan=False).encode(errors="ignore")
        except (json.JSONDecodeError, UnicodeDecodeError):
            return body
        except RecursionError:
            raise _too_deep() from None
        except ValueError:
            raise Invalid(
                "A number in the request is too large, or is not a number. Correct it.",
                es="Un número de la petición es demasiado grande o no es un número. Corrígelo.",
            ) from None
    for _ in range(MAX_NESTING + 1):
        if not (nested := [value for value in level if isinstance(value, dict | list)]):
            return body
        level = [item for value in nested for item in (value.values() if isinstance(value, dict) else value)]
    raise _too_deep()


def _counted(receive: Receive, limit: int) -> Receive:
    received, ended = 0, False

    async def counted() -> Message:
        nonlocal received, ended
        try:
            async with asyncio.timeout(None if ended else SILENCE_SECONDS):
                message = await receive()
        except TimeoutError:
            raise Invalid(
                "The rest of the request never arrived. Send it again.",
                es="El resto de la petición no llegó. Envíala de nuevo.",
            ) from None
        received, ended = received + len(message.get("body", b"")), not message.get("more_body")
        _check_size(received, limit)
        return message

    return counted


def _messages(receive: Receive, send: Send) -> Receive:
    """The server has already refused a message that is too long."""

    async def checked() -> Message:
        message = await receive()
        try:
            if text := message.get("text"):
                message["text"] = plain_json(text.encode()).decode()
        except RelevoError as error:
            await send({"type": "websocket.close", "code": _TOO_BIG, "reason": str(error)})
            return {"type": "websocket.disconnect", "code": _TOO_BIG}
        return message

    return checked


def _check_head(scope: Scope) -> None:
    size = len(scope["path"]) + len(scope["query_string"]) + sum(len(n) + len(v) for n, v in scope["headers"])
    if size > MAX_HEAD_BYTES:
        raise TooLarge(
            f"The address and headers are over the limit of {MAX_HEAD_BYTES // 1000} kB. Clear this site's cookies.",
            es=f"La dirección y las cabeceras superan los {MAX_HEAD_BYTES // 1000} kB. Borra las cookies del sitio.",
        )


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(
            f"The request is over the limit of {limit / 1e6:g} MB. Send less.",
            es=f"La petición supera el límite de {limit / 1e6:g} MB. Envía menos datos.",
        )


def _too_deep() -> TooLarge:
    return TooLarge(
        f"The JSON is nested more than {MAX_NESTING} deep. Flatten it.",
        es=f"El JSON tiene más de {MAX_NESTING} niveles. Usa menos.",
    )
