"""What every request gets: its caller's address for the audit log, and a fresh token when one is due."""

import time
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from infra.errors import RelevoError
from relevo.audit.service import caller_address
from relevo.identity.tokens import bearer_token, renew, renewal_is_due
from relevo.runtime import Runtime


class Sessions:
    def __init__(self, app: ASGIApp, runtime: Runtime) -> None:
        self._app = app
        self._runtime = runtime

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The server has already put the forwarded address here, if a trusted proxy sent it.
        caller_address.set(scope["client"][0][:64] if scope.get("client") else "")
        token = bearer_token(Headers(scope=scope).get("authorization")) if scope["type"] == "http" else None
        if not (token and renewal_is_due(self._runtime.settings, token, time.time())):
            return await self._app(scope, receive, send)

        async def with_token(message: Message) -> None:
            # After the route has run, so that a request which ends its own session gets no token.
            if message["type"] == "http.response.start":
                with suppress(RelevoError):
                    async with self._runtime.work(atomic=False) as work:
                        renewed = await renew(work, token)
                    MutableHeaders(scope=message).update({"x-renewed-token": renewed, "cache-control": "no-store"})
            await send(message)

        return await self._app(scope, receive, with_token)
