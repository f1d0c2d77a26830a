import pytest

from tests.support.company import Company


@pytest.fixture
async def company(runtime, admin, people):
    return await Company.found(runtime, admin, people)
