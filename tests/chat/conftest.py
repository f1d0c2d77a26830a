import pytest

from tests.support.turns import load_handbook


@pytest.fixture
def more_settings():
    return {}


@pytest.fixture
def overrides(model, more_settings):
    return {"model": "scripted", "model_url": model.url, **more_settings}


@pytest.fixture
async def passages(runtime, admin, worker):
    return await load_handbook(runtime, admin)


@pytest.fixture
def ask(api, worker):
    async def ask(message="¿Cuántos días tengo?", client=api, **more):
        body = (await client.post("/chat/send", {"message": message, **more})).json()
        assert body["ok"], body
        return body["data"]

    return ask
