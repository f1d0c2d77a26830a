"""Refuses a request body that is too large, before it is read."""

from collections.abc import Mapping

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from infra.errors import TooLarge

MAX_BODY_BYTES = 1_000_000


class BodyLimit:
    """`larger` gives the limits of the upload routes, by exact path."""

    def __init__(self, app: ASGIApp, larger: Mapping[str, int]) -> None:
        self._app = app
        self._larger = larger

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = self._larger.get(scope["path"], MAX_BODY_BYTES)
        declared = int(Headers(scope=scope).get("content-length", 0))
        received = 0

        async def limited() -> Message:
            nonlocal received
            if declared <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise TooLarge(
                f"The request is over the limit of {limit / 1e6:g} MB. Send less.",
                es=f"La petición supera el límite de {limit / 1e6:g} MB. Envía menos datos.",
            )

        return await self._app(scope, limited, send)
