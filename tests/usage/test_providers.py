import json

import pytest
from sqlalchemy import text, update

from relevo.identity.tables import Organisation
from tests.support.client import GraphQLFailure
from tests.support.scripted_model import call, fail, say

KEY = "sk-zarzamora-71"
SAVE = """mutation($id: UUID, $url: String!, $key: String) {
    saveProvider(id: $id, name: "Local", profile: "generic", url: $url, key: $key) { id hasKey url } }"""
CHOOSE = "mutation($id: UUID!, $model: String!) { chooseModel(providerId: $id, model: $model) { model } }"
TEST = 'mutation($id: UUID!) { testModel(providerId: $id, model: "small") { ok callsTools problem } }'


async def test_connecting_trying_and_changing_a_model(api, model, worker, runtime, people):
    assert await api.graphql("{ hasModel }") == {"hasModel": False}
    provider = (await api.graphql(SAVE, url=model.url, key=f" {KEY}\n"))["saveProvider"]["id"]
    assert (await api.graphql("query($id: UUID!) { providerModels(providerId: $id) }", id=provider)) == {
        "providerModels": ["scripted"]
    }
    model.script(fail(401, f"Incorrect API key {KEY}"), call("get_time"), say("Hola."), say("Adiós."))
    refused = (await api.graphql(TEST, id=provider))["testModel"]
    assert (refused["ok"], "clave" in refused["problem"], KEY in refused["problem"]) == (False, True, False)
    assert (await api.graphql(TEST, id=provider))["testModel"] == {"ok": True, "callsTools": True, "problem": None}

    for name in ("small", "large"):
        await api.graphql(CHOOSE, id=provider, model=name)
        assert (await api.post("/chat/send", {"message": "Hola"})).json()["data"]["model"] == name
    assert model.headers[-1]["authorization"] == f"Bearer {KEY}"
    assert await (await api.acting_as(await people.outsider())).graphql("{ hasModel }") == {"hasModel": False}
    checks = (await api.graphql("{ diagnosis { name ok } }"))["diagnosis"]
    assert {check["name"] for check in checks if check["ok"]} >= {"postgres", "temporal", "opensearch", "s3", "model"}

    async with runtime.work() as work:
        stored = [
            list(await work.db.scalars(text(f"SELECT t::text FROM {table} t")))
            for table in ("providers", "audit_entries")
        ]
    assert all(stored)
    assert KEY not in json.dumps(stored) and KEY.encode().hex() not in json.dumps(stored)
    await api.graphql("mutation($id: UUID!) { deleteProvider(id: $id) }", id=provider)
    assert await api.graphql("{ hasModel }") == {"hasModel": False}


async def test_a_stored_key_never_follows_a_new_address(api, model):
    provider = (await api.graphql(SAVE, url=model.url, key=KEY))["saveProvider"]["id"]
    assert (await api.graphql(SAVE, id=provider, url=model.url))["saveProvider"]["hasKey"]
    with pytest.raises(GraphQLFailure, match="key again"):
        await api.graphql(SAVE, id=provider, url=f"{model.url}/elsewhere")
    assert not (await api.graphql(SAVE, id=provider, url=f"{model.url}/elsewhere", key=""))["saveProvider"]["hasKey"]


async def test_a_private_address_needs_the_operators_leave_at_every_call(api, model, people, runtime, settings):
    outsider = await people.outsider()
    client = await api.acting_as(outsider)

    async def allow(*hosts):
        async with runtime.work() as work:
            theirs = Organisation.id == outsider.organisation_id
            await work.db.execute(update(Organisation).where(theirs).values(allowed_hosts=list(hosts)))

    for caller, url in ((client, model.url), (api, settings.opensearch_url.get_secret_value())):
        with pytest.raises(GraphQLFailure) as refusal:
            await caller.graphql(SAVE, url=url)
        assert refusal.value.code == "forbidden"
    await allow("127.0.0.1")
    provider = (await client.graphql(SAVE, url=model.url))["saveProvider"]["id"]
    model.script(say("Hola"))
    assert (await client.graphql(TEST, id=provider))["testModel"]["ok"]
    await allow()
    assert not (await client.graphql(TEST, id=provider))["testModel"]["ok"]
    assert len(model.requests) == 1
