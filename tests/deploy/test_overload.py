from contextlib import AsyncExitStack

import pytest
import websockets
from sqlalchemy import select

from infra import database
from infra.seats import Seats
from tests.support.client import GraphQLFailure

FOLLOW = "subscription($id: UUID!) { turnEvents(turnId: $id) { __typename } }"


def refusal(response):
    return response.status_code, response.headers.get("retry-after")


@pytest.mark.parametrize("overrides", [{"max_requests": 4, "max_websockets": 2, "max_running_turns": 4}])
async def test_a_full_process_or_backlog_refuses_at_once_and_recovers(api, people, monkeypatch):
    """No worker runs, so each stream stays open."""
    ana, eva = [await api.acting_as(await people.add("chat.use")) for _ in range(2)]
    async with AsyncExitStack() as held:

        async def hold(caller):
            events = caller.events("POST", "/chat/stream", {"message": "Hola"})
            held.push_async_callback(events.aclose)
            return (await anext(events)).data["turn_id"]

        turns = [await hold(api), await hold(api)]
        assert refusal(await api.get("/auth/me")) == (429, "5")
        await hold(ana), await hold(ana)
        assert refusal(await eva.get("/auth/me")) == (503, "5")
        assert (await eva.get("/v1/models")).json()["error"]["code"] == "unavailable"
        assert [(await eva.get(f"/health/{probe}")).status_code for probe in ("live", "ready")] == [200, 200]

    while (await eva.get("/auth/me")).status_code != 200 or (await api.get("/auth/me")).status_code != 200:
        pass
    assert refusal(await eva.post("/chat/send", {"message": "Hola"})) == (503, "5")
    await api.post(f"/chat/turns/{turns[0]}/stop")
    assert await eva.graphql('mutation { sendMessage(message: "Hola") { __typename } }')

    address = f"{api.url.replace('http', 'ws')}/graphql"
    async with websockets.connect(address, subprotocols=["graphql-transport-ws"]):
        with pytest.raises(websockets.InvalidStatus) as refused:
            await websockets.connect(address, subprotocols=["graphql-transport-ws"])
    assert (refused.value.response.status_code, refused.value.response.headers["retry-after"]) == (429, "5")

    monkeypatch.setattr("schema.access._subscriptions", Seats(in_all=1, each=0))
    with pytest.raises(GraphQLFailure) as failure:
        await anext(api.subscribe(FOLLOW, id=turns[1]))
    assert failure.value.code == "rate_limited"


@pytest.mark.parametrize("overrides", [{"database_pool": 2}])
async def test_a_stalled_pool_refuses_without_queueing(api, runtime, monkeypatch):
    monkeypatch.setattr(database, "STALL_SECONDS", 0)
    async with runtime.work() as one, runtime.work() as other:
        await one.db.execute(select(1)), await other.db.execute(select(1))
        response = await api.get("/auth/me")
        assert (*refusal(response), "busy" in response.json()["message"]) == (503, "5", True)
        assert (await api.get("/health/live")).status_code == 200
    assert (await api.get("/auth/me")).status_code == 200
