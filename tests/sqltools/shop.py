"""A small generated shop with awkward values, and ways to use a definition on a database with no installation."""

import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import partial

from relevo.sqltools import reading
from relevo.sqltools.arguments import given_in, input_model
from relevo.sqltools.checks import run_checks
from relevo.sqltools.definition import read_definition
from relevo.sqltools.resolution import resolve
from relevo.sqltools.statements import Statements
from relevo.tools.gate import valid_arguments

ZONE = "Europe/Madrid"
NOTES = ["100% Ñandú", "100 ñandúes", "a_b", "aXb", "back\\slash", "it's [ok]/:x", "NANDU", "", "  ", None]
SELLERS = ["person1@example.com", "PERSON1@example.com", "persón1@example.com", "person1@example.com ", "", None]
# A new year, and both of Madrid's changes of the clock.
_EDGES = [datetime(2025, 12, 31, 23), datetime(2026, 3, 29, 0), datetime(2026, 6, 30, 22), datetime(2026, 10, 25, 0)]  # noqa: DTZ001

_TABLES = [
    "customers (id INT PRIMARY KEY, city VARCHAR(20), seller VARCHAR(40), credit DECIMAL(10,2))",
    """orders (id INT PRIMARY KEY, customer_id INT, status VARCHAR(10), note VARCHAR(40), reference BIGINT,
        amount DECIMAL(10,2), huge DECIMAL(25,2), due DATE, placed {wall}, paid {instant} NULL,
        FOREIGN KEY (customer_id) REFERENCES customers (id))""",
    """items (id INT PRIMARY KEY, order_id INT NOT NULL, quantity INT, packs INT, price DECIMAL(8,2),
        FOREIGN KEY (order_id) REFERENCES orders (id))""",
]


def _generate():
    chance = random.Random(5)

    def maybe(value):
        return None if chance.random() < 0.12 else value

    def moment():
        days = chance.choice([0, 0, 0, -1, 1, 7, -6])
        return chance.choice(_EDGES) + timedelta(days=days, minutes=chance.choice([-61, -1, 0, 30, 59, 60, 90, 1439]))

    def money(most):
        return Decimal(chance.randrange(-most // 10, most)) / 100

    customers = [
        {
            "id": id,
            "city": maybe(chance.choice(["avila", "burgos", "cadiz"])),
            "seller": SELLERS[id % 6],
            "credit": money(90_000),
        }
        for id in range(1, 13)
    ]
    orders = [
        {
            "id": id,
            "customer_id": maybe(chance.randrange(1, 12)),
            "status": maybe(chance.choice(["open", "sent", "void"])),
            "note": chance.choice(NOTES),
            "reference": maybe(9007199254740992 + chance.randrange(4)),
            "amount": maybe(money(500_000)),
            "huge": maybe(Decimal("12345678901234567.00") + Decimal(chance.randrange(4)) / 100),
            "due": maybe(moment().date()),
            "placed": maybe(moment()),
            "paid": maybe(moment().replace(tzinfo=UTC)),
        }
        for id in range(1, 81)
    ]
    items = [
        {
            "id": id,
            "order_id": chance.randrange(1, 75),
            "quantity": maybe(chance.choice([1, 2, 7, 2_000_000])),
            "packs": maybe(chance.choice([0, 3, 7, 2_000])),
            "price": maybe(money(9_000)),
        }
        for id in range(1, 161)
    ]
    return {"customers": customers, "orders": orders, "items": items}


ROWS = _generate()


def load(database):
    mysql = database.engine_kind == "mysql"
    types = {"wall": "DATETIME", "instant": "TIMESTAMP"} if mysql else {"wall": "TIMESTAMP", "instant": "TIMESTAMPTZ"}

    def literal(value):
        if value is None:
            return "NULL"
        text = str(value.replace(tzinfo=None) if isinstance(value, datetime) else value).replace("'", "''")
        return f"'{text.replace(chr(92), chr(92) * 2) if mysql else text}'" if isinstance(value, str | date) else text

    database.execute(
        "SET time_zone = '+00:00'" if mysql else "SET TIME ZONE 'UTC'",
        *(f"CREATE TABLE {table.format(**types)}" for table in _TABLES),
        *(
            f"INSERT INTO {name} VALUES " + ", ".join(f"({', '.join(map(literal, row.values()))})" for row in rows)
            for name, rows in ROWS.items()
        ),
    )
    database.default_reader = database.reader(ZONE)
    return database


def definition(**parts):
    return {"name": "probe", "description": "A probe.", "source": "erp"} | parts


async def statements_of(reader, **parts):
    plan = await reader.read(partial(resolve, read_definition(definition(**parts))))
    return Statements(plan, reader.engine_kind, reader.dialect, reader.time_zone)


async def run(reader, arguments=None, caller=None, room=10**7, **parts):
    statements = await statements_of(reader, **parts)
    chosen = statements.choose(given_in(valid_arguments(input_model(statements.plan), arguments or {})), caller)
    return await reader.read(lambda session: reading.read(session, statements, chosen, room))


async def check(reader, **parts):
    statements = await statements_of(reader, **parts)
    return {item.kind: item for item in await reader.read(lambda session: list(run_checks(session, statements, None)))}
