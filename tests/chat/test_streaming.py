import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from relevo import housekeeping
from tests.support.client import GraphQLFailure
from tests.support.scripted_model import Gate, call, cut, say
from tests.support.turns import rest, text_of, until

SEND = 'mutation { sendMessage(message: "Cuenta") { id conversationId status } }'
EVENTS = "subscription($id: UUID!, $after: Int! = 0) { turnEvents(turnId: $id, after: $after) { number kind data } }"
WORDS = [f"w{number} " for number in range(1, 201)]


def stream_of(seen):
    return f"/chat/turns/{seen[0].data['turn_id']}/stream"


async def test_a_reload_and_a_second_tab_both_get_each_word_once(api, model, worker):
    gate = Gate()
    model.script(say(*WORDS[:80], gate, *WORDS[80:]))
    first = api.events("POST", "/chat/stream", {"message": "Cuenta"})
    seen = await until(first, "w80 ")
    await first.aclose()

    resumed = asyncio.create_task(rest(api.events("GET", stream_of(seen), headers={"last-event-id": str(seen[-1].id)})))
    second_tab = api.events("GET", stream_of(seen))
    again = await until(second_tab, "w80 ")
    gate.open()
    events = seen + await resumed
    assert events == again + await rest(second_tab)
    assert text_of(events) == events[-1].data["reply"]
    assert text_of(events).startswith("".join(WORDS) + "\n\n")
    assert await rest(api.events("GET", f"{stream_of(seen)}?after={events[-1].id}")) == []


async def test_a_reply_too_long_for_an_announcement_arrives_whole(api, model, worker):
    model.script(say("ñandú " * 3000))
    events = await rest(api.events("POST", "/chat/stream", {"message": "Cuenta"}))
    assert text_of(events) == events[-1].data["reply"]
    assert text_of(events).count("ñandú") == 3000


async def test_a_retry_withdraws_only_the_failed_attempts_text(api, model, passages):
    gate = Gate()
    lookup = call("fetch", id=passages["VAC"])
    model.script(
        type(lookup)(({"content": "Lo miro."}, *lookup.deltas), lookup.finish),
        cut("Llevas 31. Son", gate),
        say("Llevas 32 horas"),
    )
    stream = api.events("POST", "/chat/stream", {"message": "¿Llevo 31 horas o 32?"})
    seen = await until(stream, "Llevas 31")
    gate.open()
    events = seen + await rest(stream)
    assert [event.kind for event in events].count("reset") == 1
    assert text_of(events) == events[-1].data["reply"]
    assert text_of(events).startswith("Lo miro.\n\nLlevas 32 horas\n\n")


async def test_stopping_keeps_what_was_shown_and_hangs_up_on_the_model(api, model, passages, runtime):
    gate = Gate()
    model.script(call("fetch", id=passages["VAC"]), say(f"Son 23 [#{passages['VAC']}]. Y", gate, " más"), say("Sigo."))
    stream = api.events("POST", "/chat/stream", {"message": "¿Días?"})
    seen = await until(stream, "[1]. Y")
    stop = f"/chat/turns/{seen[0].data['turn_id']}/stop"
    stopped = (await api.post(stop)).json()["data"]
    await gate.abandoned()

    events = seen + await rest(stream)
    assert stopped["reply"].startswith("Son 23 [1]. Y\n\n_Respuesta detenida._\n\n**Fuentes**\n\n- [1] Vacaciones")
    assert text_of(events) == events[-1].data["reply"] == stopped["reply"]
    assert events[-1].data["status"] == "stopped"
    assert [(figure["start"], figure["source_id"]) for figure in events[-1].data["figures"]] == [(4, passages["VAC"])]
    assert (await api.post(stop)).json()["data"] == stopped
    await (await runtime.temporal()).get_workflow_handle(stopped["turn_id"]).result()
    after = await api.post("/chat/send", {"message": "Sigue", "conversation_id": seen[0].data["conversation_id"]})
    assert after.json()["data"]["reply"].startswith("Sigo.")


async def test_a_turn_can_be_stopped_with_no_worker(api):
    turn = (await api.graphql(SEND))["sendMessage"]
    stopped = await api.graphql("mutation($id: UUID!) { stopTurn(id: $id) { status answer } }", id=turn["id"])
    assert stopped["stopTurn"] == {"status": "STOPPED", "answer": "_Respuesta detenida._"}


async def test_a_turn_over_graphql_and_a_websocket(api, model, worker):
    model.script(say("Sí, ", "claro."))
    turn = (await api.graphql(SEND))["sendMessage"]
    events = [item["turnEvents"] async for item in api.subscribe(EVENTS, id=turn["id"])]
    assert [item["turnEvents"] async for item in api.subscribe(EVENTS, id=turn["id"], after=1)] == events[1:]

    read = "query($id: UUID!) { conversation(id: $id) { title turns { question status reply answer } } }"
    streamed = "".join(event["data"]["content"] for event in events if event["kind"] == "delta")
    assert (await api.graphql(read, id=turn["conversationId"]))["conversation"] == {
        "title": "Cuenta",
        "turns": [{"question": "Cuenta", "status": "DONE", "reply": streamed, "answer": "Sí, claro."}],
    }


async def test_a_deactivated_person_loses_open_streams_at_once(api, model, people, worker):
    gate = Gate()
    model.script(say("Antes", gate, " después"))
    person = await people.add()
    client = await api.acting_as(person)
    stream = client.events("POST", "/chat/stream", {"message": "Cuenta"})
    seen = await until(stream, "Antes")
    subscription = client.subscribe(EVENTS, id=seen[0].data["turn_id"], after=seen[-1].id - 1)
    await anext(subscription)

    await people.change(person, is_active=False)
    gate.open()
    assert [(event.kind, event.data["error"]) for event in await rest(stream)] == [("error", "unauthenticated")]
    with pytest.raises(GraphQLFailure) as refusal:
        await anext(subscription)
    assert refusal.value.code == "unauthenticated"


async def test_old_events_expire_down_to_the_one_with_the_whole_reply(api, model, worker, runtime):
    model.script(say("Hola."))
    events = await rest(api.events("POST", "/chat/stream", {"message": "Hola"}))
    assert await housekeeping.expire(runtime, "turn events", datetime.now(UTC) + timedelta(days=6)) == 0
    await housekeeping.expire(runtime, "turn events", datetime.now(UTC) + timedelta(days=8))
    assert await rest(api.events("GET", stream_of(events))) == events[-1:]
