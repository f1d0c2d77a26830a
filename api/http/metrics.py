"""Counts and traces every request, and serves /metrics."""

import asyncio
import logging
import secrets
import time
from http import HTTPMethod
from urllib.parse import urlsplit

from fastapi import APIRouter, FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, disable_created_metrics, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.http.caller import acting, runtime_of
from api.http.envelope import map_errors
from api.http.health import PROBES
from infra.database import connections_in_use
from infra.errors import Unauthenticated, Unavailable
from infra.outbound import is_loopback
from infra.settings import Settings
from infra.telemetry import metrics
from infra.telemetry.logs import identify
from infra.telemetry.traces import Span, recording
from relevo.identity.tokens import bearer_token
from relevo.outbox.service import backlog
from relevo.runtime import Runtime

PATH = "/metrics"
# What monitors ask every few seconds, and most of all when the process is busy.
MONITORING = (*PROBES, PATH)
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")
_WEBSOCKET_STATUS = {"websocket.accept": 101, "websocket.close": 403}

log = logging.getLogger(__name__)
router = APIRouter(include_in_schema=False)
disable_created_metrics()  # type: ignore[no-untyped-call]


class Observed:
    """A request is known by its route's template: paths and queries hold tokens and file names."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in MONITORING:
            return await self._app(scope, receive, send)
        began, request_id, span = time.perf_counter(), secrets.token_hex(8), Span("abandoned request")
        method = scope.get("method", "GET")
        method = method if method in HTTPMethod.__members__ else "other"

        async def counted(message: Message) -> None:
            status = message.get("status") or _WEBSOCKET_STATUS.get(message["type"])
            if status and not span.attributes:
                route, seconds = _template(scope), time.perf_counter() - began
                metrics.REQUESTS.labels(method, route, int(status)).observe(seconds)
                log.info("%s %s %d in %.0f ms", method, route, status, seconds * 1000)
                span.name, span.error = f"{method} {route}", str(status) if status >= 500 else None
                span.attributes = {
                    "http.request.method": method,
                    "http.route": route,
                    "http.response.status_code": int(status),
                    "relevo.request_id": request_id,
                }
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
            await send(message)

        with recording(span, request=True), metrics.OPEN_REQUESTS.labels(scope["type"]).track_inprogress():
            identify(request_id=request_id)
            return await self._app(scope, receive, counted)


def _template(scope: Scope) -> str:
    if route := scope.get("route"):
        return str(route.path)
    # FastAPI doesn't name a plain Starlette route, such as MCP's.
    return str(scope["path"]) if "endpoint" in scope and not scope.get("path_params") else "unmatched"


@router.get(PATH)
async def scrape(request: Request) -> Response:
    runtime = runtime_of(request)
    await _require_reader(request, runtime.settings)
    metrics.POOL.labels("in_use").set(connections_in_use(runtime.engine))
    metrics.POOL.labels("limit").set(runtime.settings.database_pool)
    try:
        async with asyncio.timeout(2), runtime.work(atomic=False) as work:
            metrics.OUTBOX.set(await backlog(work))
    except (Unavailable, TimeoutError):
        metrics.OUTBOX.set(float("nan"))
    return Response(await asyncio.to_thread(generate_latest), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def metrics_app(runtime: Runtime) -> FastAPI:
    """For a worker, which serves nothing else."""
    app = FastAPI(openapi_url=None)
    app.state.runtime = runtime
    app.include_router(router)
    map_errors(app)
    return app


async def _require_reader(request: Request, settings: Settings) -> None:
    given, wanted = bearer_token(request.headers.get("authorization")), settings.metrics_token
    if wanted and given and secrets.compare_digest(given.encode(), wanted.get_secret_value().encode()):
        return
    if not wanted and _is_local(request, settings):
        return
    if not given:
        raise Unauthenticated("Send RELEVO_METRICS_TOKEN, or the operator's session, as a bearer token.")
    async with acting(request, atomic=False) as (_, actor):
        actor.require_operator()


def _is_local(request: Request, settings: Settings) -> bool:
    """A proxy on this machine can look just like a local caller, so an installation that may have one has none."""
    hosts = (
        request.client.host if request.client else None,
        request.url.hostname,
        urlsplit(settings.public_url).hostname,
    )
    proxied = settings.trusted_proxies or any(name in request.headers for name in _PROXY_HEADERS)
    return not proxied and all(map(is_loopback, hosts))
