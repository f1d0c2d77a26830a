import pytest

from tests.conversions.desk import Desk
from tests.documents.shelf import Shelf


@pytest.fixture
def shelf(runtime, admin):
    return Shelf(runtime, admin)


@pytest.fixture
def desk(api):
    return Desk(api)
