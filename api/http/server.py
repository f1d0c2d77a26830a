"""Serves the application with uvicorn."""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from api.http.app import make_app
from api.http.connection import BoundedConnection
from api.http.headers import SecurityHeaders
from api.http.limits import MAX_BODY_BYTES
from api.http.metrics import Observed
from api.server import serving
from infra.temporal import Queue
from relevo.runtime import Runtime


class HttpServer(uvicorn.Server):
    def __init__(self, runtime: Runtime, host: str, port: int, app: ASGIApp | None = None) -> None:
        config = uvicorn.Config(
            # Outside the application, so that its answer to a crash has them too.
            SecurityHeaders(app or Observed(make_app(runtime)), runtime.settings.public_url),
            http=BoundedConnection,
            host=host,
            port=port,
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(runtime.settings.trusted_proxies),
            forwarded_allow_ips=runtime.settings.trusted_proxies,
            ws_max_size=MAX_BODY_BYTES,
            timeout_keep_alive=75,
            # Streams that are still open then are cut; their clients resume from another process.
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the process, which also has workers to drain."""
        yield


async def serve_http(
    runtime: Runtime, host: str, port: int, queues: Collection[Queue], app: ASGIApp | None = None
) -> None:
    server = HttpServer(runtime, host, port, app)
    async with serving(runtime, queues) as stop:
        stopping = asyncio.create_task(stop.wait())
        stopping.add_done_callback(lambda _: setattr(server, "should_exit", True))
        await server.serve()
