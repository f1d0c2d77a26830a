import pytest

from infra.models.client import Models
from infra.models.types import Endpoint
from infra.settings import Settings
from tests.support.scripted_model import ScriptedModel


@pytest.fixture
def provider():
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def endpoint(provider):
    return Endpoint(provider.url, "scripted", key="sk-secret")


@pytest.fixture
async def models(tmp_path):
    client = Models(Settings(home=tmp_path))
    yield client
    await client.close()
