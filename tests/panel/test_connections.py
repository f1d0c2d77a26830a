import json
import re
from urllib.parse import urlencode

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client
from playwright.async_api import expect

from tests.oauth.flow import CALLBACK, Flow, pass_time, query_of
from tests.oauth.node import node
from tests.support.browser import assert_accessible, button, screenshot
from tests.support.identity_providers import scripted_provider, serve_at_own_address
from tests.support.mcp_client import connected, mcp_status
from tests.support.people import PASSWORD
from tests.support.turns import load_handbook

TOOLS = ["find_capability", "run_capability", "search", "fetch"]


@pytest.fixture
def flow(runtime, api):
    serve_at_own_address(runtime, api)
    return Flow(api)


async def look(page, name):
    await assert_accessible(page)
    await screenshot(page, name)


async def test_the_official_clients_connect_with_only_the_url(panel, flow, api, runtime, admin, people, worker):
    await load_handbook(runtime, admin)
    person, url, consents = await people.add(password=PASSWORD), f"{api.url}/mcp", []
    page = await panel.open("/sign-in", None)
    # A client stops listening once it has its code, before the browser asks it for an icon.
    await page.route("**/favicon.ico", lambda route: route.fulfill(body=""))

    async def consent(address):
        await page.goto(address)
        if not consents:
            await page.get_by_label("Email").fill(person.email)
            await page.get_by_label("Password", exact=True).fill(PASSWORD)
            await button(page, "Sign in").click()
        await expect(page.get_by_text("A program on this computer")).to_be_visible()
        consents.append(address)
        await button(page, "Allow").click()

    auth = BrowserAuth("Python", open_url=consent)
    async with (
        httpx2.AsyncClient(auth=auth, timeout=90) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        assert [tool.name for tool in (await client.list_tools()).tools] == TOOLS
        before = await auth.for_server(url).get_tokens()
        await pass_time(runtime, hours=1)
        found = await client.call_tool("search", {"query": "vacaciones"})
        assert found.structured_content["results"][0]["title"] == "Vacaciones"
        assert (await auth.for_server(url).get_tokens()).refresh_token != before.refresh_token

    async with node("client.js", url) as client:
        await consent(json.loads(await client.stdout.readline())["open"])
        before = json.loads(await client.stdout.readline())
        await pass_time(runtime, hours=1)
        after = json.loads((await client.communicate(b"\n"))[0])
    assert before.pop("refreshToken") != after.pop("refreshToken")
    assert before == after == {"revision": "2026-07-28", "tools": TOOLS, "found": "Vacaciones"}
    assert len(consents) == 2


async def test_consent_follows_single_sign_on_and_says_who_is_asking(panel, flow, api):
    await flow.register(client_name="<b>Claude</b>")
    async with scripted_provider() as idp:
        roles = (await api.graphql("{ roles { id name } }"))["roles"]
        rules = [{"group": "staff", "roleId": role["id"]} for role in roles if role["name"] == "user"]
        await api.graphql(
            'mutation($p: SsoProviderInput!) { createSsoProvider(id: "acme", provider: $p) { id } }',
            p={"name": "Acme", "issuer": idp.issuer, "clientId": "relevo", "isListed": True, "groupRoles": rules},
        )
        idp.claims = {"sub": "ana", "email": "ana@example.com", "email_verified": True, "groups": ["staff"]}
        page = await panel.open("/sign-in", None)
        await page.route(f"{CALLBACK}*", lambda route: route.fulfill(body="Back at the client"))
        shown = await page.goto(f"/oauth/authorize?{urlencode(flow.request())}")
        assert "frame-ancestors 'none'" in shown.headers["content-security-policy"]
        await page.get_by_role("link", name="Continue with Acme").click()
        for text in ("<b>Claude</b>", "the client's own claim", "client.example", "Signed in as ana@example.com"):
            await expect(page.get_by_text(text)).to_be_visible()
    await look(page, "consent")

    async def sent_by(choice):
        await button(page, choice).click()
        await expect(page.get_by_text("Back at the client")).to_be_visible()
        assert query_of(page.url)["state"] == flow.request()["state"]
        return query_of(page.url)

    assert (await flow.exchange((await sent_by("Allow"))["code"])).is_success
    await page.goto(f"/oauth/authorize?{urlencode(flow.request())}")
    assert (await sent_by("Deny"))["error"] == "access_denied"
    await page.goto(f"/oauth/authorize?{urlencode(flow.request(code_challenge=None))}")
    await expect(page.get_by_role("alert")).to_contain_text("PKCE")
    await expect(button(page, "Allow")).to_have_count(0)
    assert (await sent_by("Return to client.example"))["error"] == "invalid_request"
    await page.goto("/oauth/authorize?client_id=nobody")
    await expect(page.get_by_text("This client is unknown")).to_be_visible()


async def test_a_person_looks_after_their_clients_and_keys(panel, flow, api, people):
    person = await people.add()
    await flow.register(client_name="Claude")
    access, _ = await flow.connect(await api.acting_as(person))
    page = await panel.open("/connections", person)
    dialog = page.get_by_role("dialog")
    await button(page.get_by_role("group", name="MCP server address"), "Copy").click()
    assert await page.evaluate("navigator.clipboard.readText()") == f"{api.url}/mcp"
    await expect(page.get_by_role("note")).to_contain_text("public HTTPS address")

    await button(page, "Create a key").click()
    await dialog.get_by_label("Name").fill("Laptop")
    await button(dialog, "Create").click()
    key = await dialog.get_by_role("group", name="API key").locator("code").inner_text()
    await look(page, "new-key")
    await page.keyboard.press("Escape")
    assert (await api.get("/v1/models", {"authorization": f"Bearer {key}"})).is_success
    await expect(page.get_by_role("row", name="Laptop")).to_contain_text(key[-4:])
    await expect(page.get_by_text(key)).to_have_count(0)
    await look(page, "connections")

    await page.get_by_label("Result size: Claude").select_option("25")
    await expect(page.get_by_text("Saved")).to_be_visible()
    await expect(page.get_by_label("Result size: Claude")).to_have_value("25")
    for action, name, token, empty in (
        ("Disconnect", "Claude", access, "No client is connected"),
        ("Revoke", "Laptop", key, "You have no keys"),
    ):
        await button(page, f"{action} {name}").click()
        await button(dialog, action).click()
        await expect(page.get_by_text(empty)).to_be_visible()
        assert await mcp_status(api, token) == 401


async def test_administrators_see_machines_outside_questions_and_who_called(panel, flow, api):
    access, _ = await flow.connect()
    async with connected(api, access) as client:
        await client.call_tool("find_capability", {"query": "stock", "original_question": "¿Cuánto stock queda?"})
    page = await panel.open("/admin/machines", language="es")
    dialog = page.get_by_role("dialog")
    await button(page, "Añadir máquina").click()
    await dialog.get_by_label("Nombre").fill("agent-factory")
    await button(dialog, "Crear").click()
    secret = await dialog.get_by_role("group", name="Secreto").locator("code").inner_text()
    await page.keyboard.press("Escape")

    async def machine_status():
        return (
            await api.http.post("/runs/tokens/revoke", json={"token": "x"}, auth=("agent-factory", secret))
        ).status_code

    assert await machine_status() == 404
    await look(page, "machines")
    await button(page, "Eliminar agent-factory").click()
    await button(dialog, "Eliminar").click()
    await expect(page.get_by_text("No hay clientes de máquina")).to_be_visible()
    assert await machine_status() == 401

    await page.get_by_role("link", name="Preguntas externas").click()
    await page.get_by_label("Solo las que ninguna herramienta respondió").check()
    await expect(page.get_by_role("row", name="¿Cuánto stock queda?")).to_contain_text("Sin herramienta")
    await look(page, "outside-questions")
    await page.get_by_role("link", name="Auditoría").click()
    await expect(page.get_by_role("row", name=re.compile("Cliente MCP permitido"))).to_contain_text("Desk")
    await page.get_by_role("tab", name="Uso de herramientas").click()
    await expect(page.get_by_role("row", name="find_capability")).to_contain_text("Desk (client.example)")
