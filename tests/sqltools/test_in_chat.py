"""SQL tools in a conversation: with a model, with none, on trial, and after a right is lost."""

import json

import pytest
from sqlalchemy import select

from infra.errors import Unavailable
from relevo.demo.service import load_demo_tools
from relevo.tools.tables import ToolCallRecord
from tests.sqltools import shop
from tests.sqltools.builder import TABLE, Builder
from tests.support.client import GraphQLFailure
from tests.support.scripted_model import calls, fail, say
from tests.support.turns import tool_results

MONTHLY = {
    "name": "monthly",
    "title": "Ventas | por mes",
    "description": "Importe facturado cada mes.",
    "table": "orders",
    "filters": [{"column": "due", "op": "between"}],
    "group_by": [{"column": "due", "by": "month", "label": "Mes"}],
    "totals": [{"sum": "amount", "label": "Importe"}],
    "meaning": {"caveats": ["Sin IVA."]},
    "quick_actions": [{"label": "Ventas de 2026", "arguments": {"due_from": 2026}}],
}
OF_2026 = float(sum(o["amount"] or 0 for o in shop.ROWS["orders"] if o["due"] and o["due"].year == 2026))


@pytest.fixture
def overrides(request, model):
    return {} if "no_model" in request.node.name else {"model": "scripted", "model_url": model.url}


async def ended(who, turn):
    events = "subscription($id: UUID!) { turnEvents(turnId: $id) { kind data } }"
    return [event async for event in who.api.subscribe(events, id=turn["id"])][-1]["turnEvents"]["data"]


async def test_a_model_finds_runs_and_cites_a_tool_until_the_right_is_lost(erp, builder, api, model, people, runtime):
    version = await builder.publish(**MONTHLY)
    person = await people.add()
    await people.change(person, extra_permissions=["sources.erp.use"])
    user = Builder(await api.acting_as(person))
    model.script(
        calls(("find_capability", {"query": "ventas"})),
        calls(("run_capability", {"name": "monthly", "arguments": '{"due_from": "2026"}'})),
        say(f"Son {OF_2026} euros [#{version['id']}]."),
        say("No lo sé."),
    )
    reply = (await user.api.post("/chat/send", {"message": "¿Cuánto vendimos?"})).json()["data"]
    found, result = tool_results(model.requests[-1])
    [capability] = found["capabilities"]
    assert "Sin IVA." in capability["description"]
    assert list(capability["input_schema"]["properties"]) == ["due_from", "due_to"]
    assert result["totals"] == {"sum_amount": OF_2026}
    assert reply["reply"].startswith(f"Son {OF_2026} euros [1].")
    assert [(source["kind"], source["title"]) for source in reply["sources"]] == [("tool", "Ventas | por mes")]
    async with runtime.work() as work:
        audit = await work.db.execute(select(ToolCallRecord.tool, ToolCallRecord.arguments).order_by(ToolCallRecord.id))
    assert audit.all() == [("find_capability", {"query": "ventas"}), ("monthly", {"due_from": "2026"})]

    [shown] = await user.do("query tablesOfTurns", f"id table {{ {TABLE} }}", turnIds=[reply["turn_id"]])
    assert shown["table"]["isSeries"]
    assert shown["table"]["rows"] == [list(row.values()) for row in result["rows"]]
    link = await user.do("mutation downloadTurnTable", "url", id=shown["id"])
    rows = next(iter((await user.sheets(link["url"])).values()))
    assert (rows[0], [row[1] for row in rows[1:]]) == (
        ("Mes", "Importe"),
        [row["sum_amount"] for row in result["rows"]],
    )
    assert await builder.do("query tablesOfTurns", "id", turnIds=[reply["turn_id"]]) == []

    await people.change(person, extra_permissions=[])
    assert await user.do("query tablesOfTurns", "id", turnIds=[reply["turn_id"]]) == []
    with pytest.raises(GraphQLFailure):
        await user.do("mutation downloadTurnTable", "url", id=shown["id"])
    await user.api.post("/chat/send", {"message": "Repítelo", "conversation_id": reply["conversation_id"]})
    assert str(OF_2026) not in json.dumps(model.requests[-1])


async def test_with_no_model_a_quick_action_shows_its_table(erp, builder, api, people):
    await builder.publish(**MONTHLY)
    [action] = await builder.quick_actions()
    assert await Builder(await api.acting_as(await people.add())).quick_actions() == []
    turn = await builder.do("mutation sendMessage", "id", message=action["message"], quickAction=action["id"])
    reply = (await ended(builder, turn))["reply"]
    assert "**Ventas \\| por mes** [1]\n\n| Mes | Importe |\n| --- | ---: |\n| 2026-01 | " in reply
    assert f"- Importe: {OF_2026}" in reply

    assert len(await builder.do("query tablesOfTurns", "id", turnIds=[turn["id"]])) == 1
    await builder.publish(**MONTHLY, joins="customers", scope="customers.seller")
    assert await builder.do("query tablesOfTurns", "id", turnIds=[turn["id"]]) == []


async def test_with_no_model_a_draft_is_tried_by_its_builder_alone(erp, builder, people, call, admin):
    await builder.do("mutation saveToolDraft", "name", definition=shop.definition(**MONTHLY))
    turn = await builder.do(
        "mutation startToolTrial", "id conversationId", name="monthly", arguments={"due_from": "2026"}
    )
    assert f"- Importe: {OF_2026}" in (await ended(builder, turn))["reply"]
    assert len(await builder.do("query tablesOfTurns", "id", turnIds=[turn["id"]])) == 1
    scope = (await builder.do("query conversation", "scope", id=turn["conversationId"]))["scope"]
    found = await call(admin, "find_capability", {"query": "ventas"}, scope=scope)
    assert [capability["name"] for capability in found["capabilities"]] == ["monthly"]
    user = await people.add("chat.use", "sources.erp.use")
    assert (await call(user, "run_capability", {"name": "monthly"}, scope=scope))["error"] == "not_found"


async def test_with_no_model_tools_are_found_by_meaning_or_else_by_words(
    erp, builder, runtime, admin, call, monkeypatch
):
    await builder.publish(**MONTHLY)
    await builder.publish(name="late", description="Entregas que llegaron con retraso.", table="orders", columns="id")
    await builder.publish(name="people", description="Clientes y su límite de crédito.", table="customers")

    async def best(query):
        return (await call(admin, "find_capability", {"query": query}))["capabilities"][0]["name"]

    await runtime.embedder.prepare()
    assert [await best("how much money did we invoice monthly?"), await best("who are our buyers?")] == [
        "monthly",
        "people",
    ]

    async def unavailable(_):
        raise Unavailable("No model.")

    monkeypatch.setattr(runtime.embedder, "embed_query", unavailable)
    assert [await best("CREDITO del cliente"), await best("retrasos")] == ["people", "late"]


async def test_the_guide_sees_no_row_and_keeps_only_what_the_catalogue_bears_out(erp, api, model):
    builder = Builder(api)
    proposal = {
        "name": "Pedidos por año",
        "title": "Pedidos",
        "description": "Los pedidos.",
        "definition": "Un pedido.",
        "grain": "Un pedido.",
        "synonyms": ["encargos"],
        "group_by": [],
        "columns": [{"column": "ID", "label": "Número"}, {"column": "1; DROP TABLE orders", "label": "x"}],
        "filters": [
            {"column": name, "label": name, "op": "contains", "description": "Parte."} for name in ("due", "note")
        ],
        "totals": [{"function": "sum", "column": name, "label": "Importe"} for name in ("status", "amount", "vat")],
    }
    summaries = {"tables": [{"table": "orders", "summary": "Pedidos."}, {"table": "made_up", "summary": "x"}]}
    model.script(say(json.dumps(proposal)), say(json.dumps(summaries)), fail(401, "Bad key"))
    selection, asked = "definition byModel notice", {"source": "erp", "table": "orders"}
    guided = await builder.do("mutation proposeTool", selection, **asked)
    kept = {key: [item["column"] for item in guided["definition"][key]] for key in ("columns", "filters", "totals")}
    assert kept == {"columns": ["ID"], "filters": ["note"], "totals": ["amount"]}
    assert (guided["byModel"], guided["definition"]["name"]) == (True, "pedidos_por_ano")
    sent = json.dumps(model.requests[0])
    assert "customer_id" in sent
    assert "slash" not in sent
    said = await builder.do("mutation summariseTables", "table summary", source="erp", tables=["orders", "items"])
    assert said == [{"table": "items", "summary": ""}, {"table": "orders", "summary": "Pedidos."}]
    plain = await builder.do("mutation proposeTool", selection, **asked)
    assert (plain["byModel"], plain["definition"]["name"], bool(plain["notice"])) == (False, "orders", True)


async def test_a_missing_tool_is_asked_for_and_answered(api, people):
    builder, user = Builder(api), Builder(await api.acting_as(await people.add()))
    outsider = Builder(await api.acting_as(await people.outsider()))
    request = await user.do("mutation requestTool", "id", text="Ventas por región")
    assert await user.do("mutation requestTool", "id", text=" Ventas por región ") == request
    waiting = await builder.do("query toolRequests", "nodes { text personName }")
    assert waiting["nodes"] == [{"text": "Ventas por región", "personName": "person1"}]
    assert (await outsider.do("query toolRequests", "nodes { id }"))["nodes"] == []
    for other in (user, outsider):
        with pytest.raises(GraphQLFailure):
            await other.do("mutation closeToolRequest", "id", id=request["id"])
    await builder.do("mutation closeToolRequest", "id", id=request["id"], answer="Hecha")
    assert (await builder.do("query toolRequests", "nodes { id }"))["nodes"] == []
    assert (await user.do("query myToolRequests", "nodes { answer }"))["nodes"] == [{"answer": "Hecha"}]


async def test_with_no_model_the_demos_quick_actions_answer(local_demo, builder, runtime, admin):
    async with runtime.work() as work:
        versions = await load_demo_tools(work, admin)
    for version in versions:
        checked = (await builder.progress({"id": version.id}))[-1]
        assert {check["verdict"] for check in checked["checks"]} <= {"PASSED", "NOT_NEEDED"}, checked
    actions = await builder.quick_actions()
    assert len(actions) == len(versions) == 5
    for action in actions:
        turn = await builder.do("mutation sendMessage", "id", message=action["message"], quickAction=action["id"])
        assert "| ---" in (await ended(builder, turn))["reply"]
