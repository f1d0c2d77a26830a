"""Turns a request away at once when this process has no room for it."""

from contextlib import ExitStack

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from api.http.envelope import refuse
from api.http.metrics import MONITORING
from infra.database import is_stalled
from infra.errors import RelevoError
from infra.seats import Seats, busy
from relevo.runtime import Runtime


class Admission:
    def __init__(self, app: ASGIApp, runtime: Runtime) -> None:
        self._app = app
        self._runtime = runtime
        most = {"http": runtime.settings.max_requests, "websocket": runtime.settings.max_websockets}
        self._seats = {kind: Seats(count, count // 2) for kind, count in most.items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A busy process is still alive, and restarting it would only move its load to the others.
        if scope["type"] not in self._seats or scope["path"] in MONITORING:
            return await self._app(scope, receive, send)
        # Learning whose a credential is takes the database, which a refusal must not need.
        caller = Headers(scope=scope).get("authorization") or (scope.get("client") or [""])[0]
        with ExitStack() as seat:
            try:
                if is_stalled(self._runtime.engine):
                    raise busy()
                seat.enter_context(self._seats[scope["type"]].taken(caller))
            except RelevoError as error:
                return await refuse(error, scope, receive, send)
            return await self._app(scope, receive, send)
