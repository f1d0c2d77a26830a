import pytest
from sqlalchemy import event, func, select

from relevo.chat.tables import Rating, Turn, TurnEntry, TurnEvent
from tests.support.client import GraphQLFailure
from tests.support.scripted_model import Gate, call, say
from tests.support.turns import rest, tool_results, until

LIST = """query($search: String! = "", $archived: Boolean! = false, $first: Int! = 25, $after: String) {
    conversations(search: $search, archived: $archived, first: $first, after: $after) {
        nodes { id title turns { answer rating { stars } } } pageInfo { hasNextPage endCursor } } }"""
RATE = """mutation($id: UUID!, $stars: Int!, $reason: String! = "", $share: Boolean! = false) {
    rateTurn(id: $id, stars: $stars, reason: $reason, share: $share) { rating { stars } } }"""
REVIEWS = (
    "query($resolved: Boolean! = false) { reviews(resolved: $resolved) { nodes { reason author question reply } } }"
)
DELETE = "mutation($id: UUID!) { deleteConversation(id: $id) }"


async def titles(api, **variables):
    return [node["title"] for node in (await api.graphql(LIST, **variables))["conversations"]["nodes"]]


async def test_list_search_rename_and_archive(ask, api, model):
    model.respond = lambda _: say("Vale.")
    first, second, _ = [(await ask(text))["conversation_id"] for text in ("Nómina", "100% de DÍAS", "Otra")]
    await ask("¿Y el camión?", conversation_id=first)
    assert await titles(api) == ["Nómina", "Otra", "100% de DÍAS"]
    page = (await api.graphql(LIST, first=2))["conversations"]["pageInfo"]
    assert page["hasNextPage"]
    assert await titles(api, after=page["endCursor"]) == ["100% de DÍAS"]
    assert [await titles(api, search=text) for text in ("dias", "CAMION nómi", "camión otra")] == [
        ["100% de DÍAS"],
        ["Nómina"],
        [],
    ]

    await api.graphql('mutation($id: UUID!) { renameConversation(id: $id, title: " Permisos ") { id } }', id=second)
    await api.graphql("mutation($id: UUID!) { archiveConversation(id: $id) { id } }", id=second)
    assert await titles(api, search="permisos") == []
    assert await titles(api, search="permisos días", archived=True) == ["Permisos"]
    await ask("Vuelvo", conversation_id=second)
    assert (await titles(api))[0] == "Permisos"
    for bad in ({"after": "nonsense"}, {"after": "WzEsMl0="}, {"first": 101}):
        with pytest.raises(GraphQLFailure) as refusal:
            await titles(api, **bad)
        assert refusal.value.code == "invalid_input"


async def test_a_list_makes_as_many_statements_for_six_conversations_as_for_one(ask, api, model, runtime):
    model.respond = lambda _: say("Vale.")
    for _ in range(6):
        await api.graphql(RATE, id=(await ask())["turn_id"], stars=5)
    statements = []
    event.listen(runtime.engine.sync_engine, "before_cursor_execute", lambda *call: statements.append(call[2]))

    async def count(first):
        statements.clear()
        assert len(await titles(api, first=first)) == first
        return sum(any(f"FROM {table}" in sql for table in ("conversations", "turns", "ratings")) for sql in statements)

    assert await count(1) == await count(6) == 3


async def test_deleting_leaves_nothing_and_ends_a_running_turn(ask, api, model, passages, runtime):
    gate = Gate()
    model.script(call("fetch", id=passages["VAC"]), say("23."), say("Pienso", gate))
    done = await ask()
    await api.graphql(RATE, id=done["turn_id"], stars=1, reason="Mal", share=True)
    stream = api.events("POST", "/chat/stream", {"message": "Más", "conversation_id": done["conversation_id"]})
    await until(stream, "Pienso")
    await api.graphql(DELETE, id=done["conversation_id"])
    await gate.abandoned()
    assert [event.data["error"] for event in await rest(stream)] == ["not_found"]
    async with runtime.work() as work:
        for table in (Turn, TurnEntry, TurnEvent, Rating):
            assert await work.db.scalar(select(func.count()).select_from(table)) == 0


async def test_regenerating_replaces_the_last_reply_only(ask, api, model):
    model.script(say("Sí."), say("No."), say("No, mejor."))
    first = await ask("A")
    second = await ask("B", conversation_id=first["conversation_id"])
    regenerate = "mutation($id: UUID!) { regenerateTurn(id: $id) { id } }"
    with pytest.raises(GraphQLFailure, match="last reply"):
        await api.graphql(regenerate, id=first["turn_id"])
    again = (await api.graphql(regenerate, id=second["turn_id"]))["regenerateTurn"]["id"]
    await rest(api.events("GET", f"/chat/turns/{again}/stream"))
    assert [message["content"] for message in model.requests[-1]["messages"][1:]] == ["A", "Sí.", "B"]
    (conversation,) = (await api.graphql(LIST))["conversations"]["nodes"]
    assert [turn["answer"] for turn in conversation["turns"]] == ["Sí.", "No, mejor."]


async def test_low_ratings_are_reviewed_with_no_more_than_was_shared_and_may_be_read(ask, api, model, passages, people):
    model.script(say("Hola."), say("Adiós."), call("fetch", id=passages["SAL"]), say("900."), say("Sí, 900."))
    unshared, shared, restricted = await ask("Secreta"), await ask("Compartida"), await ask("Prima")
    repeated = await ask("¿Seguro?", conversation_id=restricted["conversation_id"])
    with pytest.raises(GraphQLFailure, match="what was wrong"):
        await api.graphql(RATE, id=unshared["turn_id"], stars=2)
    await api.graphql(RATE, id=unshared["turn_id"], stars=2, reason="a")
    await api.graphql(RATE, id=shared["turn_id"], stars=1, reason="b", share=True)
    await api.graphql(RATE, id=restricted["turn_id"], stars=3, share=True)
    await api.graphql(RATE, id=repeated["turn_id"], stars=1, reason="c", share=True)

    reviewer = await api.acting_as(await people.add("reviews.manage", "chat.use", "docs.general.read"))
    assert (await reviewer.graphql(REVIEWS))["reviews"]["nodes"] == [
        {"reason": "c", "author": "Admin", "question": "¿Seguro?", "reply": None},
        {"reason": "b", "author": "Admin", "question": "Compartida", "reply": shared["reply"]},
        {"reason": "a", "author": None, "question": None, "reply": None},
    ]
    await reviewer.graphql('mutation($id: UUID!) { resolveReview(turnId: $id, note: "Hecho") }', id=shared["turn_id"])
    assert [node["reason"] for node in (await reviewer.graphql(REVIEWS, resolved=True))["reviews"]["nodes"]] == ["b"]


@pytest.mark.parametrize("more_settings", [{}, {"model": None}])
async def test_a_quick_action_runs_its_tool_with_or_without_a_model(ask, api, model, passages, people, settings):
    client = await api.acting_as(await people.add())
    (general,) = (await client.graphql("{ assistants { quickActions { id label message } } }"))["assistants"]
    actions = {action["label"]: action for action in general["quickActions"]}
    assert actions.keys() == {"Vacaciones", "Devoluciones"}
    model.script(say("Son 45 días."))
    done = await ask(actions["Devoluciones"]["message"], client, quick_action=actions["Devoluciones"]["id"])
    assert "45 días" in done["reply"]
    assert (done["tools_used"], done["direct"]) == (["search"], settings.model is None)
    assert [len(tool_results(request)) for request in model.requests] == ([1] if settings.model else [])
    assert (await client.post("/chat/send", {"message": "Prima", "quick_action": "document:SAL"})).status_code == 404
