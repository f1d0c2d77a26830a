from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pytest

from infra.errors import Conflict, Forbidden
from infra.sql.login import parse_url
from relevo.demo.database import load_demo_database, load_demo_into
from relevo.demo.database_loading import reader_name
from relevo.demo.database_rows import demo_rows
from relevo.sources.service import open_source

TODAY = date(2027, 3, 10)
SALES = """
SELECT s.name, COUNT(*), SUM(l.amount), MAX(o.ordered_at), MAX(c.name)
FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN customers c ON c.id = o.customer_id
JOIN sellers s ON s.id = c.seller_id GROUP BY s.id, s.name ORDER BY s.id
"""


async def sales(runtime, admin, code):
    async with runtime.work() as work:
        reader = await open_source(work, admin, code)
    assert [table.name for table in await reader.tables()] == [
        *("customers", "deliveries", "order_lines", "orders", "products", "sellers")
    ]
    return await reader.read(lambda session: session.rows(SALES, 10).rows)


def test_the_business_follows_the_demos_documents_and_runs_until_today():
    rows = demo_rows(TODAY)
    zones = {customer[0]: customer[3] for customer in rows["customers"]}
    orders = {order[0]: order for order in rows["orders"]}
    subtotals = Counter()
    for _, order_id, _, quantity, price, amount in rows["order_lines"]:
        assert amount == quantity * price
        subtotals[order_id] += amount
    for order_id, customer, _, _, subtotal, discount, shipping, total in orders.values():
        share = 6 if subtotal >= 5000 else 4 if subtotal >= 2000 else 2 if subtotal >= 800 else 0
        minimum, carriage = {"Urbana": (150, 9), "Comarcal": (300, 18), "Provincial": (500, 35)}[zones[customer]]
        assert abs(discount - subtotal * share / 100) <= Decimal("0.005")
        assert (subtotal, shipping) == (subtotals[order_id], carriage * (subtotal < minimum))
        assert total == subtotal - discount + shipping
    for _, order_id, promised, delivered, *_ in rows["deliveries"]:
        route_days = {"Urbana": range(6), "Comarcal": (0, 2, 4), "Provincial": (1, 3)}[zones[orders[order_id][1]]]
        assert promised.weekday() in route_days
        assert delivered is None or orders[order_id][2].date() < promised <= delivered < TODAY

    assert 0.04 < sum(delivery[5] > 0 for delivery in rows["deliveries"]) / len(rows["deliveries"]) < 0.1
    assert {customer[4] for customer in rows["customers"]} == {"Inicial", "Habitual", "Preferente"}
    assert rows["orders"][-1][2].date() == TODAY
    assert demo_rows(TODAY + timedelta(days=1))["order_lines"][: len(rows["order_lines"])] == rows["order_lines"]


async def test_it_loads_the_same_on_both_engines_and_can_be_loaded_again(runtime, admin, mysql, local_demo):
    try:
        for _ in range(2):
            async with runtime.work() as work:
                local = await load_demo_database(work, admin)
                await load_demo_into(work, admin, parse_url(mysql.owner_url), "shop")
        on_postgres, on_mysql = await sales(runtime, admin, "demo"), await sales(runtime, admin, "shop")
    finally:
        mysql.execute(f"DROP USER IF EXISTS {reader_name(mysql.name)}")

    assert (local.code, local.time_zone, len(on_postgres)) == ("demo", "Europe/Madrid", 5)
    assert on_postgres == on_mysql


async def test_it_touches_nobodys_own_tables_or_source(runtime, admin, postgres):
    postgres.execute("CREATE TABLE orders (id int)", "INSERT INTO orders VALUES (1)")
    theirs = await postgres.register(runtime, admin, "demo")
    owner, own = parse_url(postgres.owner_url), parse_url(runtime.settings.database_url.get_secret_value())
    async with runtime.work() as work:
        assert (await load_demo_database(work, admin)).database == theirs.database
        with pytest.raises(Conflict, match="not the demo's"):
            await load_demo_into(work, admin, owner)
        with pytest.raises(Conflict, match="orders"):
            await load_demo_into(work, admin, owner, "other")
        with pytest.raises(Forbidden):
            await load_demo_into(work, admin, own, "other")
    assert postgres.execute("SELECT * FROM orders") == [(1,)]
