import json

import pytest

from relevo.identity.rights import load_actor
from relevo.tools.gate import Call, call_tool
from tests.sqltools import shop
from tests.sqltools.builder import Builder
from tests.support.sql import *  # noqa: F403
from tests.support.sql import ENGINES, Database


@pytest.fixture(scope="session")
def shops(servers):
    """The same generated shop on each engine. Tests that change a database make their own."""
    with Database(servers["postgres"]) as postgres, Database(servers["mysql"]) as mysql:
        yield {database.engine_kind: shop.load(database) for database in (postgres, mysql)}


@pytest.fixture(params=ENGINES)
def each_shop(request, shops):
    return shops[request.param]


@pytest.fixture
def builder(api, worker):
    return Builder(api)


@pytest.fixture
async def erp(shops, runtime, admin):
    """The shop on Postgres, as the source `erp`."""
    await shops["postgres"].register(runtime, admin, time_zone=shop.ZONE)
    return shops["postgres"]


@pytest.fixture
def call(runtime):
    async def call(actor, tool, arguments=None, **options):
        async with runtime.work() as work:
            request = Call(tool, json.dumps(arguments or {}), "test", **options)
            return (await call_tool(work, await load_actor(work, actor.id), request)).result

    return call
