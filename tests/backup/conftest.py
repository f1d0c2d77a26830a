import pytest

from tests.documents.shelf import Shelf
from tests.memoir.library import Library
from tests.support.company import Company
from tests.support.sql import local_demo  # noqa: F401


@pytest.fixture
def shelf(runtime, admin):
    return Shelf(runtime, admin)


@pytest.fixture
async def library(runtime, people, admin):
    return await Library.open(runtime, people, admin)


@pytest.fixture
async def company(runtime, admin, people):
    return await Company.found(runtime, admin, people)
