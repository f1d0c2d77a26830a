import pytest
from sqlalchemy import update

from relevo.identity.rights import load_actor
from relevo.identity.tables import Organisation
from tests.actions.desk import Desk
from tests.documents.shelf import Shelf


@pytest.fixture
async def admin(runtime, admin):
    """Of an organisation that reads English."""
    async with runtime.work() as work:
        await work.db.execute(update(Organisation).values(language="en"))
        return await load_actor(work, admin.id)


@pytest.fixture
def desk(runtime, admin):
    return Desk(runtime, admin)


@pytest.fixture
def shelf(runtime, admin):
    return Shelf(runtime, admin)
