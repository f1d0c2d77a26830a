import pytest

from tests.documents.shelf import Shelf


@pytest.fixture
def shelf(runtime, admin):
    return Shelf(runtime, admin)
