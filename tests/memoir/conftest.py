import pytest

from tests.memoir.library import Library


@pytest.fixture
async def library(runtime, people, admin):
    return await Library.open(runtime, people, admin)
