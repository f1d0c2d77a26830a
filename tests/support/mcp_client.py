"""The official MCP client, with a bearer token."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

REVISIONS = {"2026-07-28": "auto", "2025-11-25": "legacy"}


@asynccontextmanager
async def connected(api, token, revision="2026-07-28", path="/mcp"):
    async with (
        httpx2.AsyncClient(headers={"authorization": f"Bearer {token}"}, timeout=90) as http,
        Client(streamable_http_client(api.url + path, http_client=http), mode=REVISIONS[revision]) as client,
    ):
        assert client.protocol_version == revision
        yield client


async def mcp_status(api, token, **headers):
    """The HTTP status of one plain request."""
    headers |= {"authorization": f"Bearer {token}", "accept": "application/json, text/event-stream"}
    return (await api.post("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}, headers)).status_code
