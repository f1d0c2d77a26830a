import pytest

from tests.actions.conftest import admin  # noqa: F401
from tests.notices.office import Office
from tests.support.mail import mailbox  # noqa: F401
from tests.support.push import push_service  # noqa: F401
from tests.support.sql import postgres  # noqa: F401


@pytest.fixture
def office(runtime, admin):  # noqa: F811
    return Office(runtime, admin)
