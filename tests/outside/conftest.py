import pytest

from tests.sqltools.builder import Builder
from tests.support.sql import postgres  # noqa: F401
from tests.support.turns import load_handbook

ORDERS = [
    "CREATE TABLE orders (id bigint PRIMARY KEY, units int NOT NULL, note text NOT NULL)",
    "INSERT INTO orders SELECT 9007199254741000 + n, n, repeat('x', 60) FROM generate_series(1, 1000) n",
]


@pytest.fixture
async def passages(runtime, admin, worker):
    return await load_handbook(runtime, admin)


@pytest.fixture
async def orders(postgres, runtime, admin, api, worker):  # noqa: F811
    """Two published tools, `orders` and `notes`, over 1,000 rows of the source `erp`."""
    postgres.execute(*ORDERS)
    await postgres.register(runtime, admin)
    for name in ("orders", "notes"):
        filters = ["id"]
        await Builder(api).publish(name=name, description=f"Lists the {name}.", table="orders", filters=filters)


@pytest.fixture
def new_key():
    async def new_key(client, kb=250):
        create = 'mutation($kb: Int!) { createApiKey(name: "Desk", resultKb: $kb) }'
        return (await client.graphql(create, kb=kb))["createApiKey"]

    return new_key
