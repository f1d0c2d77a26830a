from datetime import UTC, datetime

import pytest

from relevo.providers.trials import examine_models
from tests.support.scripted_model import call, fail, say
from tests.support.turns import load_handbook

QUESTION = {"message": "¿Cuántos días de vacaciones tengo?"}
CALLS = "query($day: Date!) { usage(since: $day, until: $day) { people { byModel { key modelCalls } } } }"


@pytest.fixture
def overrides(model):
    return {"model": "first", "model_url": model.url}


@pytest.fixture
async def choose(api, model):
    save = 'mutation($url: String!) { saveProvider(name: "Other", profile: "generic", url: $url) { id } }'
    provider = (await api.graphql(save, url=model.url))["saveProvider"]["id"]
    choice = """mutation($id: UUID!, $model: String!, $purpose: ModelPurpose!, $tools: Boolean!) {
        chooseModel(providerId: $id, model: $model, purpose: $purpose, callsTools: $tools) { model } }"""
    return lambda purpose, name, tools=True: api.graphql(choice, id=provider, model=name, purpose=purpose, tools=tools)


async def answer(api, runtime):
    done = (await api.post("/chat/send", QUESTION)).json()["data"]
    await (await runtime.temporal()).get_workflow_handle(done["turn_id"]).result()
    return done


async def test_the_chain_is_tried_in_order_and_ends_in_direct_mode(api, model, choose, runtime, admin, worker):
    passage = (await load_handbook(runtime, admin))["VAC"]
    await choose("FALLBACK", "second")
    await choose("SECOND_FALLBACK", "third", tools=False)
    bad_key, busy = fail(401, "Incorrect API key"), fail(429, "Later", retry_after=0.05)

    model.script(bad_key, busy, busy, busy, say(f"Son 23 días [#{passage}]."))
    done = await answer(api, runtime)
    assert [request["model"] for request in model.requests] == ["first", *["second"] * 3, "third"]
    assert (done["model"], done["direct"], done["reply"][:16]) == ("third", False, "Son 23 días [1].")
    last = model.requests[-1]
    assert ("tools" in last, [message["role"] for message in last["messages"]]) == (False, ["system", "user"])
    assert "Cada persona tiene 23 días" in last["messages"][1]["content"]

    model.script(bad_key, fail(402, "Insufficient balance"), fail(404, "model not found"))
    done = await answer(api, runtime)
    assert done["direct"]
    assert "rechazó la clave" in done["reply"]
    counted = (await api.graphql(CALLS, day=str(datetime.now(UTC).date())))["usage"]["people"]["byModel"]
    assert {line["key"]: line["modelCalls"] for line in counted} == {"first": 2, "second": 4, "third": 2}


async def test_a_model_that_refuses_tools_is_given_the_passages(api, model, runtime, admin, worker):
    passage = (await load_handbook(runtime, admin))["VAC"]
    model.script(fail(400, "first does not support tools"), say(f"Son 23 días [#{passage}]."))
    done = await answer(api, runtime)
    assert (done["model"], done["tools_used"], done["reply"][:16]) == ("first", ["search"], "Son 23 días [1].")
    assert ["tools" in request for request in model.requests] == [True, False]


async def test_doctor_tries_streaming_tools_and_structure_of_each_model(model, choose, runtime):
    await choose("FALLBACK", "second")
    await choose("SECOND_FALLBACK", "third")
    model.script(say("one ", "two"), call("get_time"), say('{"city": "Paris"}'))
    model.script(say("one two"), say("It is late."), *[say("Paris")] * 3, fail(401, "Incorrect API key"))
    checks = await examine_models(runtime)
    aspects = ("streaming", "tool calls", "structured answers")
    assert [(check.name, check.ok) for check in checks] == [
        *((f"model first: {aspect}", True) for aspect in aspects),
        *((f"model second: {aspect}", False) for aspect in aspects),
        ("model third", False),
    ]
    assert "rejected the key" in checks[-1].detail
