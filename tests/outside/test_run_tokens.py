import json
import stat
from pathlib import Path

import pytest
from sqlalchemy import func, text, update

from api.composition import make_runtime
from relevo.runs.tables import RunToken
from tests.support.client import Api, GraphQLFailure, listening
from tests.support.mcp_client import connected, mcp_status


@pytest.fixture
def machine(api):
    async def machine(name="factory", maker=api):
        create = "mutation($name: String!) { createMachineClient(name: $name) { clientId secret } }"
        credentials = tuple((await maker.graphql(create, name=name))["createMachineClient"].values())
        return lambda path, body: api.http.post(f"/runs/tokens{path}", json=body, auth=credentials)

    return machine


def asking(owner, *tools, **changes):
    return {"owner_id": owner.id, "tools": list(tools), "minutes": 5, "run_id": "run:7.a_b-c", **changes}


async def token_for(post, owner, *tools):
    return (await post("", asking(owner, *tools))).json()["data"]["token"]


async def test_a_run_reaches_its_own_tools_directly_and_nothing_else(api, orders, admin, machine, settings):
    post = await machine()
    issued = await post("", asking(admin, "orders", "run_capability", "absent", "orders"))
    data = issued.json()["data"]
    token = data.pop("token")
    assert (issued.status_code, data) == (
        201,
        {"tools": ["orders"], "denied": ["run_capability", "absent"], "expires_in": 300},
    )

    # Another process, as after a restart.
    restarted = make_runtime(settings)
    async with listening(restarted) as http, connected(Api(restarted, http), token) as client:
        (tool,) = (await client.list_tools()).tools
        columns = tool.output_schema["properties"]["rows"]["items"]["properties"]
        assert (tool.name, "integer" in str(columns["units"]), "string" in str(columns["id"])) == ("orders", True, True)
        result = await client.call_tool("orders", {"id": "9007199254741003"})
        assert sum(row["units"] for row in result.structured_content["rows"]) == 3
        for name, arguments in [("notes", {}), ("search", {"query": "x"}), ("run_capability", {"name": "notes"})]:
            refused = await client.call_tool(name, arguments)
            assert (refused.is_error, json.loads(refused.content[0].text).keys()) == (True, {"error", "message"})
    await restarted.close()

    run = Api(None, api.http, token)
    elsewhere = [run.post("/chat/send", {"message": "Hola"}), run.get("/auth/me"), run.get("/v1/models")]
    assert [(await request).status_code for request in elsewhere] == [401] * 3
    with pytest.raises(GraphQLFailure, match="not signed in"):
        await run.graphql("{ me { id } }")
    calls = (await api.graphql('{ auditedToolCalls(tool: "orders") { nodes { channel via } } }'))["auditedToolCalls"]
    assert calls["nodes"] == [{"channel": "run", "via": "factory run:7.a_b-c"}]


async def test_a_token_dies_on_expiry_on_revocation_and_with_its_owners_rights(api, machine, people, runtime):
    post, other = await machine(), await machine("other")
    owner = await people.add("docs.general.read")
    await people.change(owner, extra_permissions=["chat.use"])

    expiring = await token_for(post, owner, "search")
    async with runtime.work() as work:
        await work.db.execute(update(RunToken).values(expires_at=func.now()))
    revoked, kept = await token_for(post, owner, "search"), await token_for(post, owner, "search")
    refused = await other("/revoke", {"token": revoked})
    assert (refused.status_code, refused.json()["error"]) == (404, "token_not_found")
    assert [(await post("/revoke", {"token": token})).json() for token in (revoked, revoked, expiring)] == [
        {"ok": True}
    ] * 3
    assert [await mcp_status(api, token) for token in (expiring, revoked, kept)] == [401, 401, 200]

    await people.change(owner, extra_permissions=[])
    async with connected(api, kept) as client:
        assert (await client.list_tools()).tools == []
        assert "forbidden" in (await client.call_tool("search", {"query": "x"})).content[0].text
    for change, undo in (({"is_active": False}, {"is_active": True}), ({"session_version": 9}, {"session_version": 0})):
        await people.change(owner, **change)
        assert await mcp_status(api, kept) == 401
        await people.change(owner, **undo)
    async with runtime.work() as work:
        stored = [
            *await work.db.scalars(text("SELECT t::text FROM run_tokens t UNION SELECT t::text FROM audit_entries t"))
        ]
    assert not [row for row in stored if kept[-20:] in row]
    await api.graphql('mutation { deleteMachineClient(name: "factory") }')
    assert await mcp_status(api, kept) == 401


async def test_refusals_have_the_agreed_codes_and_are_audited(api, admin, machine, people):
    post, outsider = await machine(), await people.outsider()
    good = asking(admin, "search")
    for auth in (None, ("factory", "wrong"), ("\x00", "")):
        for path in ("/runs/tokens", "/runs/tokens/revoke"):
            response = await api.http.post(path, json={}, auth=auth)
            assert (response.status_code, response.json()["error"]) == (401, "invalid_client")
    changes = [
        *({"owner_id": owner} for owner in (str(admin.id), 1.5, True)),
        *({"tools": tools} for tools in ([], ["a"] * 201, [""], "search")),
        *({"minutes": minutes} for minutes in (0, 61)),
        *({"run_id": run_id} for run_id in ("", "a b", "a\n", "ñ", "x" * 101)),
        {"extra": 1},
    ]
    for path, body in [*(("", good | change) for change in changes), ("", []), ("/revoke", {"token": "a", "b": 1})]:
        response = await post(path, body)
        assert (response.status_code, response.json()["error"]) == (400, "invalid_body"), body

    for owner_id in (outsider.id, 10**30, -1):
        response = await post("", good | {"owner_id": owner_id})
        assert (response.status_code, response.json()["error"]) == (404, "owner_not_found")
    response = await post("", asking(await people.add("usage.read"), "search"))
    assert (response.status_code, response.json()["error"], response.json()["data"]) == (
        403,
        "no_tools",
        {"denied": ["search"]},
    )
    assert (
        len((await api.graphql('{ auditLog(action: "run_token.refuse") { nodes { id } } }'))["auditLog"]["nodes"]) == 4
    )

    theirs = await machine(maker=await api.acting_as(outsider))
    assert [(await theirs("", asking(owner, "search"))).status_code for owner in (outsider, admin)] == [201, 404]


async def test_the_command_writes_the_secret_to_a_private_file(api, admin, processes):
    made = (await processes.run("machine", "create", "agent-factory", "--json")).json
    file = Path(made["secret_file"])
    assert (made["client_id"], stat.S_IMODE(file.stat().st_mode)) == ("agent-factory", 0o600)
    assert "already a machine" in (await processes.run("machine", "create", "agent-factory")).err
    issued = await api.http.post("/runs/tokens", json=asking(admin, "search"), auth=("agent-factory", file.read_text()))
    assert issued.status_code == 201
