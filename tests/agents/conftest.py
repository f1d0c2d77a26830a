import pytest

from tests.agents.desk import Desk
from tests.support.installations import unschedule


@pytest.fixture
async def desk(api, settings, runtime):
    yield Desk(api)
    await runtime.settled()
    await unschedule(settings)
