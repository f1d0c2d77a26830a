import json
from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from relevo import housekeeping
from relevo.actions.tables import Action
from relevo.outbox.service import sweep
from tests.agents.desk import Desk, notices
from tests.support.client import GraphQLFailure
from tests.support.scripted_model import Gate, call, calls, fail, say
from tests.support.turns import load_handbook, tool_results

WORK = "{ workItems { nodes { kind id name person failed reason canCancel canRetry } } }"


@pytest.fixture
def overrides(model):
    return {"model": "scripted", "model_url": model.url}


async def test_a_report_is_guarded_and_silence_is_earned(runtime, admin, people, worker, desk, model):
    passages, colleague = await load_handbook(runtime, admin), await people.add()
    tools = ["fetch", "retire_document"]
    agent = await desk.save(name="watch", instruction="Vigila.", tools=tools, recipients=["me", colleague.email])
    look = call("fetch", id=passages["VAC"])

    async def outcome(*steps, rehearsal=False, agent=agent):
        model.reset()
        model.script(*steps)
        story = await desk.run(agent, rehearsal)
        return story | {"end": story["failureCode"] or story["status"]}

    first = calls(("fetch", {"id": passages["VAC"]}), ("search", {"query": "prima"}), text="Miro.")
    story = await outcome(first, say(f"Son 23 días [#{passages['VAC']}]."))
    assert (story["end"], story["text"]) == ("delivered", "Son 23 días [1].\n\n[1] Vacaciones — Duración")
    assert [tool["function"]["name"] for tool in model.requests[0]["tools"]] == tools
    assert tool_results(model.requests[1])[1]["error"] == "not_found"
    await outcome(call("fetch", id=passages["SAL"]), say("Son 900 euros."))
    assert ["23" in one.body or "900" in one.body for one in await notices(runtime, colleague)] == [True, False]

    assert (await outcome(look, say("**NO_FINDINGS**")))["end"] == "no_findings"
    assert (await outcome(look, say("Son 99 días."), say("Son 98 días.")))["end"] == "no_report"
    assert (await outcome(say("NO_FINDINGS")))["end"] == "no_report"
    assert (await outcome(call("fetch", id="gone"), say("NO_FINDINGS")))["end"] == "tool_failed"
    assert (await outcome(fail(401, "Bad key")))["end"] == "no_model"
    assert [one.subject for one in await notices(runtime, admin)].count("El agente «Watch» está fallando") == 1

    for rehearsal, left in ((True, []), (False, ["pending"])):
        story = await outcome(call("retire_document", document="DEV"), say("Propongo retirarlo."), rehearsal=rehearsal)
        assert "DEV" in story["timeline"][0]["text"] or "Devoluciones" in story["timeline"][0]["text"]
        async with runtime.work() as work:
            assert list(await work.db.scalars(select(Action.status))) == left
    assert (await notices(runtime, admin))[-1].subject == "«Watch» propone un cambio"

    step = {"call": "fetch", "arguments": {"id": passages["DEV"]}}
    await desk.save(agent, name="both", instruction="Resume.", steps=[step], limits={"tokens": 10})
    story = await outcome(say("Son 45 días."))
    assert (story["end"], story["version"]) == ("delivered", 2)
    assert (await outcome(look))["end"] == "over_limit"
    listed = await desk.api.graphql("{ conversations { nodes { id } } assistants { name } }")
    assert listed["conversations"]["nodes"] == [] and {"name": "agent"} not in listed["assistants"]

    drafted = {"title": "Días libres", "tools": ["buscar"], "instruction": "Mira.", "schedule": "daily 08:00"}
    model.script(say(json.dumps(drafted)), say(json.dumps(drafted | {"tools": ["search"], "recipients": ["x@y.z"]})))
    draft = (await desk.api.graphql('mutation { draftAgent(description: "Cada día, mira") }'))["draftAgent"]
    assert draft == drafted | {"name": "dias_libres", "tools": ["search"]}


async def test_a_run_never_stays_running(runtime, admin, people, worker, desk, model):
    owner = await people.add("agents.manage")
    theirs = Desk(await desk.api.acting_as(owner))
    agent = await theirs.save(name="slow", instruction="Un secreto.")

    async def held(start=lambda: theirs.start(agent)):
        model.script(say("Un ", gate := Gate()))
        run = await start()
        await gate.reached()
        return run, gate

    run, gate = await held()
    with pytest.raises(GraphQLFailure) as overlap:
        await theirs.start(agent)
    assert overlap.value.code == "conflict"
    (item,) = (await desk.api.graphql(WORK))["workItems"]["nodes"]
    assert (item["kind"], item["name"], item["person"], item["canCancel"]) == ("agent", "slow", owner.name, True)
    outsider = await desk.api.acting_as(await people.outsider())
    assert (await outsider.graphql(WORK))["workItems"]["nodes"] == []
    await desk.api.graphql(f'mutation {{ cancelWork(kind: "agent", id: "{run}") }}')
    await gate.abandoned()
    assert (await theirs.ended(run))["failureCode"] == "cancelled"

    await held(lambda: desk.api.graphql(f'mutation {{ retryWork(kind: "agent", id: "{run}") }}'))
    run = (await theirs.runs(agent))[0]["id"]
    await (await runtime.temporal()).get_workflow_handle(run).terminate()
    await sweep(runtime)
    assert await housekeeping.expire(runtime, "lost agent runs", datetime.now(UTC)) == 1
    (item,) = (await desk.api.graphql(WORK))["workItems"]["nodes"]
    assert (item["id"], item["failed"], "interrump" in item["reason"]) == (run, True, True)

    await theirs.save(agent, name="slow", instruction="Un secreto.", limits={"minutes": 0.02})
    model.script(say(Gate()))
    assert (await theirs.run(agent))["failureCode"] == "over_limit"
