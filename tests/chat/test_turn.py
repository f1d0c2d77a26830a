import asyncio
import json
from itertools import islice
from uuid import uuid4

import pytest
from sqlalchemy import func, select

from relevo.chat.tables import Turn
from relevo.documents import library
from relevo.tools.tables import ToolCallRecord
from tests.support.scripted_model import Gate, call, calls, say
from tests.support.turns import rest, text_of, tool_results


async def test_a_turn_calls_a_tool_and_cites_the_passage(api, model, passages):
    model.script(call("fetch", id=passages["VAC"]), say("Tienes 23 días [", f"#{passages['VAC']}", "]."))
    events = await rest(api.events("POST", "/chat/stream", {"message": "¿Cuántos días tengo?"}))

    kinds = [event.kind for event in events]
    assert list(dict.fromkeys(kinds)) == ["start", "tool_call_pending", "tool_result", "delta", "done"]
    assert [event.id for event in events] == list(range(1, len(events) + 1))
    done = events[-1].data
    assert done["reply"] == "Tienes 23 días [1].\n\n**Fuentes**\n\n- [1] Vacaciones — Duración, p. 2"
    assert text_of(events) == done["reply"]
    assert [(s["id"], s["number"], s["page"]) for s in done["sources"]] == [(passages["VAC"], 1, 2)]
    assert (done["tools_used"], done["model"], done["tokens"]) == (["fetch"], "scripted", {"input": 20, "output": 10})
    assert "23 días" in tool_results(model.requests[1])[0]["text"]


async def test_a_reply_with_no_lookup_says_so(ask, model):
    model.script(say("Depende."))
    done = await ask()
    assert done["reply"] == "Depende.\n\n_Respondido sin consultar fuentes._"
    assert done["sources"] == []


async def test_parallel_calls_go_back_as_one_message_and_failures_reach_the_model(ask, model, passages, runtime):
    wanted = [("fetch", {"id": passages["DEV"]}), ("fetch", "{broken"), ("drop_tables", {}), ("fetch", {"id": "x"})]
    model.script(calls(*wanted, text="Lo busco."), say("45 días."))
    done = await ask()
    assert done["reply"] == "Lo busco.\n\n45 días.\n\nFuentes consultadas: Devoluciones"
    assert [message["role"] for message in model.requests[1]["messages"]][2:] == ["assistant", *["tool"] * 4]
    errors = [result.get("error") for result in tool_results(model.requests[1])]
    assert errors == [None, "invalid_input", "not_found", "not_found"]
    async with runtime.work() as work:
        audited = await work.db.scalars(select(ToolCallRecord.outcome))
        assert sorted(audited) == ["invalid_input", "not_found", "not_found", "ok"]


@pytest.mark.parametrize("more_settings", [{"model_profile": "deepseek"}])
async def test_reasoning_is_sent_back_between_steps_and_never_shown(ask, model, passages):
    model.script(calls(("search", {"query": "plazo"}), reasoning="pienso en secreto"), say("45 días."))
    done = await ask()
    assert model.requests[1]["messages"][2]["reasoning_content"] == "pienso en secreto"
    assert "secreto" not in json.dumps(done)


async def test_a_model_that_never_stops_calling_tools_is_made_to_answer(ask, model, passages):
    model.respond = lambda request: call("fetch", id=passages["VAC"]) if request.get("tools") else say("23 días.")
    assert (await ask())["reply"].startswith("23 días.")
    assert len(model.requests) == 9


async def test_tools_run_with_the_askers_rights(ask, api, model, passages, people):
    model.script(calls(("fetch", {"id": passages["SAL"]}), ("search", {"query": "prima zarzamora"})), say("No sé."))
    done = await ask("¿La prima?", await api.acting_as(await people.add()))
    assert "900" not in json.dumps(model.requests)
    assert passages["SAL"] not in [source["id"] for source in done["sources"]]


async def test_a_follow_up_remembers_the_conversation_but_not_what_was_retired(ask, model, passages, runtime, admin):
    model.script(
        call("fetch", id=passages["SAL"]), say(f"Son 900 euros [#{passages['SAL']}]."), say("Sí, 900."), say("No.")
    )
    conversation = (await ask("¿La prima?"))["conversation_id"]
    await ask("¿Seguro?", conversation_id=conversation)
    assert [m["content"] for m in model.requests[2]["messages"][1:]] == ["¿La prima?", "Son 900 euros.", "¿Seguro?"]

    async with runtime.work() as work:
        await library.retire(work, admin, "SAL")
    await ask("¿Y ahora?", conversation_id=conversation)
    assert "900" not in json.dumps(model.requests[3])


async def test_a_result_that_was_restricted_in_mid_turn_does_not_enter_the_next_prompt(
    ask, api, model, passages, people, runtime, admin
):
    gate = Gate()
    second = call("fetch", id=passages["VAC"])
    model.script(call("fetch", id=passages["DEV"]), type(second)((gate, *second.deltas), second.finish), say("Ya."))
    asking = asyncio.create_task(ask(client=await api.acting_as(await people.add())))
    await gate.reached()
    async with runtime.work() as work:
        await library.move(work, admin, "DEV", "rrhh")
    gate.open()
    assert [source["title"] for source in (await asking)["sources"]] == ["Vacaciones"]
    assert [result.get("error") for result in tool_results(model.requests[2])] == ["withheld", None]


async def test_the_same_request_id_makes_one_turn(ask, api, model, runtime):
    model.script(say("Una vez."))
    replies = await asyncio.gather(*(ask("Hola", request_id="r-1") for _ in range(5)))
    assert all(reply == replies[0] for reply in replies)
    assert len(model.requests) == 1
    assert (await api.post("/chat/send", {"message": "Otra", "request_id": "r-1"})).status_code == 409
    async with runtime.work() as work:
        assert await work.db.scalar(select(func.count()).select_from(Turn)) == 1


async def test_a_conversation_runs_one_turn_at_a_time(ask, api, model):
    gate = Gate()
    model.script(say("Hola."), say("Espera", gate))
    message = {"message": "Otra", "conversation_id": (await ask())["conversation_id"]}
    sent = [asyncio.create_task(api.post("/chat/send", message)) for _ in range(4)]
    for refused in islice(asyncio.as_completed(sent), 3):
        assert (await refused).json()["error"] == "conflict"
    gate.open()
    assert sorted(response.status_code for response in await asyncio.gather(*sent)) == [200, 409, 409, 409]


async def test_nobody_else_reaches_a_conversation(ask, api, model, people):
    model.script(say("Privado."))
    done = await ask(client=await api.acting_as(await people.add()))
    for other in (api, await api.acting_as(await people.add()), await api.acting_as(await people.outsider())):
        responses = [
            await other.post("/chat/send", {"message": "Sigue", "conversation_id": done["conversation_id"]}),
            await other.get(f"/chat/turns/{done['turn_id']}/stream"),
            await other.post(f"/chat/turns/{done['turn_id']}/stop"),
        ]
        assert [response.status_code for response in responses] == [404] * 3


async def test_a_nul_in_a_message_or_a_reply_is_cleaned(ask, model):
    model.script(say("Ho\x00la"))
    assert (await ask("¿Qué\x00 tal?"))["reply"].startswith("Hola")
    assert model.requests[0]["messages"][-1]["content"] == "¿Qué tal?"


async def test_temporals_history_holds_no_text(ask, model, passages, runtime):
    model.script(call("search", query="zarzamora"), say("La zarzamora vale 777."), say("La zarzamora vale 900."))
    done = await ask("¿Qué es la zarzamora?")
    handle = (await runtime.temporal()).get_workflow_handle(done["turn_id"])
    await handle.result()
    history = b"".join(event.SerializeToString() for event in (await handle.fetch_history()).events)
    assert done["turn_id"].encode() in history
    assert b"zarzamora" not in history
    assert b"withheld" not in history


async def test_bad_requests_are_refused_with_their_cause(api, people):
    refused = [
        (api, {"message": " \u200b\n"}, 400, "empty"),
        (api, {"message": "x" * 16_001}, 413, "16000"),
        (api, {"message": "x" * 2_000_000}, 413, "1 MB"),
        (api, {"text": "Hola"}, 400, "message"),
        (api, {"message": "Hola", "assistant": "oracle"}, 404, "general"),
        (api, {"message": "Hola", "request_id": "\x00"}, 400, "request id"),
        (api, {"message": "Hola", "conversation_id": str(uuid4())}, 404, "conversation"),
        (await api.acting_as(None), {"message": "Hola"}, 401, "Sign in"),
        (await api.acting_as(await people.add("docs.general.read")), {"message": "Hola"}, 403, "chat.use"),
    ]
    for client, body, status, cause in refused:
        for path in ("/chat/send", "/chat/stream"):
            response = await client.post(path, body)
            assert (response.status_code, response.json()["ok"]) == (status, False)
            assert cause in response.json()["message"]
