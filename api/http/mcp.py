"""Stateless MCP at POST /mcp, on the official SDK's low-level server. The gate does all the validation."""

import logging
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import orjson
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from starlette.datastructures import Headers
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from api.http.envelope import refusal
from api.http.limits import MAX_BODY_BYTES
from infra.errors import Forbidden, RelevoError, Unauthenticated, masked
from infra.outbound import is_loopback
from relevo.identity.tokens import bearer_token
from relevo.mcp import service
from relevo.mcp.callers import Caller, identify
from relevo.runtime import Runtime

INSTRUCTIONS = (
    "Relevo answers from an organisation's documents and databases. For documents, use `search`, then `fetch`. "
    "For figures from a database, use `find_capability`, then `run_capability`. State only what the results say."
)

log = logging.getLogger(__name__)


class McpEndpoint:
    """Serves while `manager.run()` is entered."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        server: Server[Any] = Server(
            "relevo",
            title="Relevo",
            version=version("relevo"),
            instructions=INSTRUCTIONS,
            # No schema asks for arguments in headers, and without this each call would list the tools first.
            get_tool_input_schema=lambda _: None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        # Its only one is for tracing, and would let a caller's `_meta` take the call out of the request's trace.
        server.middleware.clear()
        self.manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=MAX_BODY_BYTES - 1
        )
        # Both spellings, because a client that is redirected drops its token.
        self.routes = [Route(path, self, methods=["POST"]) for path in ("/mcp", "/mcp/")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, public_url = Headers(scope=scope), self._runtime.settings.public_url.rstrip("/")
        # A page on another site must not reach a server on this machine or network through the browser.
        origin = headers.get("origin")
        if origin and _host(origin) != _host(public_url) and not is_loopback(_host(origin)):
            raise Forbidden(
                "Pages on other sites can't call this.", es="Las páginas de otros sitios no pueden llamar aquí."
            )
        token = bearer_token(headers.get("authorization"))
        try:
            async with self._runtime.work(atomic=False) as work:
                scope["caller"] = await identify(work, token)
        except Unauthenticated as error:
            response = refusal(error.code, str(error))
            problem = 'error="invalid_token", ' if token else ""
            metadata = f"{public_url}/.well-known/oauth-protected-resource{scope['path']}"
            response.headers["www-authenticate"] = f'Bearer {problem}resource_metadata="{metadata}"'
            return await response(scope, receive, send)
        return await self.manager.handle_request(scope, receive, send)

    async def _list_tools(self, context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        caller = _caller(context)
        try:
            async with self._runtime.work(atomic=False) as work:
                listed = await service.list_tools(work, caller)
        except Exception as failure:
            raise MCPError(types.INTERNAL_ERROR, _shown(failure, caller)["message"]) from None
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=tool.input_schema,
                    output_schema=tool.output_schema,
                    annotations=types.ToolAnnotations(read_only_hint=tool.read_only, open_world_hint=False),
                )
                for tool in listed
            ]
        )

    async def _call_tool(
        self, context: ServerRequestContext[Any], asked: types.CallToolRequestParams
    ) -> types.CallToolResult:
        caller = _caller(context)
        try:
            # Only reads pass here, so the audit row needs no transaction. It is stored before the answer leaves.
            async with self._runtime.work(atomic=False) as work:
                outcome = await service.call(work, caller, asked.name, asked.arguments or {})
            result, failed = outcome.result, outcome.error is not None
        except Exception as failure:
            result, failed = _shown(failure, caller), True
        text = types.TextContent(type="text", text=orjson.dumps(result).decode())
        return types.CallToolResult(content=[text], structured_content=None if failed else result, is_error=failed)


def _caller(context: ServerRequestContext[Any]) -> Caller:
    assert context.request is not None
    caller: Caller = context.request.scope["caller"]
    return caller


def _shown(failure: Exception, caller: Caller) -> dict[str, Any]:
    if not isinstance(failure, RelevoError):
        log.error("An MCP request failed", exc_info=failure)
    error = masked(failure)
    return {"error": error.code, "message": error.message(caller.actor.language)}


def _host(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
