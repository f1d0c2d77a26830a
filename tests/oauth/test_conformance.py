"""The official conformance suite. docs/mcp.md lists the scenarios that don't apply, and why."""

import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.oauth.node import node

SUITE = "node_modules/@modelcontextprotocol/conformance/dist/index.js"
SCENARIOS = ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"]


@pytest.fixture
async def signed_in_url(flow, api):
    """The suite can't send a token, so this proxy adds one. All else passes as it is, Host and Origin too."""
    access, _ = await flow.connect()

    async def forward(request):
        headers = [*request.headers.items(), ("authorization", f"Bearer {access}")]
        answer = await api.http.request(request.method, "/mcp", headers=headers, content=await request.read())
        return web.Response(status=answer.status_code, headers=dict(answer.headers), body=answer.content)

    app = web.Application()
    app.router.add_route("*", "/mcp", forward)
    async with TestServer(app) as proxy:
        yield f"http://127.0.0.1:{proxy.port}/mcp"


async def test_the_scenarios_that_need_no_fixture_tools_pass(signed_in_url, tmp_path):
    for scenario in SCENARIOS:
        async with node(
            SUITE, "server", "--url", signed_in_url, "--scenario", scenario, "-o", tmp_path / scenario
        ) as run:
            said, _ = await run.communicate()
        (report,) = (tmp_path / scenario).rglob("checks.json")
        statuses = {check["status"] for check in json.loads(report.read_text())}
        assert (run.returncode, statuses) == (0, {"SUCCESS"}), said.decode()
