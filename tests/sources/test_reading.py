"""Snapshots, caps, deadlines and cancelling, and the engine's own refusal to write with no parser in front."""

import asyncio
import threading
import tracemalloc

import pytest

from infra.errors import Invalid, NotFound, RelevoError, TooLarge
from infra.sql.failures import Refused, TooSlow
from infra.sql.reader import CONNECTIONS
from infra.sql.types import ForeignKey, Kind

DIGITS = " UNION ALL ".join(f"SELECT {n} AS n" for n in range(10))


TEN_THOUSAND = f"SELECT a.n FROM ({DIGITS}) a, ({DIGITS}) b, ({DIGITS}) c, ({DIGITS}) d LIMIT 10000"
ENDLESS = f"SELECT a.n * b.n AS n FROM ({TEN_THOUSAND}) a, ({TEN_THOUSAND}) b"


def asleep(database, seconds=60):
    return f"SELECT {'pg_sleep' if database.engine_kind == 'postgres' else 'SLEEP'}({seconds})"


def running(database):
    if database.engine_kind == "postgres":
        sql = f"SELECT pid FROM pg_stat_activity WHERE usename = '{database.username}' AND state = 'active'"
    else:
        sql = f"SELECT id FROM information_schema.processlist WHERE user = '{database.username}' AND command = 'Query'"
    return len(database.execute(sql))


async def until(condition):
    async with asyncio.timeout(30):
        while not await asyncio.to_thread(condition):
            await asyncio.sleep(0.02)


def rows(reader, sql, **options):
    return reader.read(lambda session: session.rows(sql, 10, **options).rows)


async def test_one_snapshot_outlasts_a_cap_an_error_and_other_peoples_writes(database):
    database.execute("CREATE TABLE scratch (n int)", "INSERT INTO scratch VALUES (1)")

    def story(session):
        before = session.rows("SELECT n FROM scratch", 1)
        database.execute("INSERT INTO scratch VALUES (2)")
        endless = session.rows(ENDLESS, 3)
        with pytest.raises(Refused, match="missing"):
            session.rows("SELECT missing FROM scratch", 1)
        return before, endless, session.rows("SELECT n FROM scratch", 10)

    reader = database.reader()
    before, endless, after = await reader.read(story)

    assert (before.rows, before.capped) == (after.rows, after.capped) == ([[1]], False)
    assert (len(endless.rows), endless.capped) == (3, True)
    assert await rows(reader, "SELECT n FROM scratch ORDER BY n") == [[1], [2]]

    kept = await reader.read(lambda session: session.stream("SELECT n FROM scratch"))
    with pytest.raises(RuntimeError, match="ended"):
        list(kept)


async def test_the_engine_refuses_writes_even_from_a_login_that_could_make_them(database):
    database.execute("CREATE TABLE scratch (n int)", "INSERT INTO scratch VALUES (1)")
    reader = database.reader(url=database.owner_url)
    attempts = [
        ["WITH gone AS (DELETE FROM scratch RETURNING n) SELECT * FROM gone"],
        ["SELECT 1; COMMIT; INSERT INTO scratch VALUES (7)"],
        ["INSERT INTO scratch VALUES (7)"],
        ["DROP TABLE scratch"],
        ["SET SESSION TRANSACTION READ WRITE", "COMMIT", "INSERT INTO scratch VALUES (7)", "COMMIT"],
        ["SELECT set_config('transaction_read_only', 'off', false)", "INSERT INTO scratch VALUES (7)", "COMMIT"],
    ]

    def attempt(session, statements):
        for statement in statements:
            with pytest.raises(RelevoError):
                session.rows(statement, 10)

    for statements in attempts:
        await reader.read(lambda session, statements=statements: attempt(session, statements))
    assert await rows(reader, "SELECT n FROM scratch") == [[1]]


async def test_a_lock_does_not_outlive_its_call(database):
    if database.engine_kind == "postgres":
        take, is_free = "SELECT pg_advisory_lock(42)", "SELECT pg_try_advisory_lock(42)"
    else:
        take, is_free = f"SELECT GET_LOCK('{database.name}', 0)", f"SELECT IS_FREE_LOCK('{database.name}')"
    await rows(database.reader(), take)
    assert database.execute(is_free) == [(1,)]


async def test_a_deadline_stops_the_query_at_the_server(database):
    reader = database.reader()
    slow = [asleep(database), f"SELECT /*+ MAX_EXECUTION_TIME(600000) */ SUM(SQRT(n)) FROM ({ENDLESS}) n"]
    for sql in slow:
        with pytest.raises(TooSlow):
            await rows(reader, sql, deadline=0.1)
        await until(lambda: not running(database))
    assert await rows(reader, "SELECT 'still here'") == [["still here"]]


async def test_a_stuck_source_stalls_no_other_and_cancelling_frees_it(database):
    stuck, other = database.reader(), database.reader()
    calls = [asyncio.create_task(rows(stuck, asleep(database))) for _ in range(CONNECTIONS + 2)]
    await until(lambda: running(database) == CONNECTIONS)

    assert await rows(other, "SELECT 'free'") == [["free"]]

    for call in calls:
        call.cancel()
    await asyncio.wait(calls)
    await until(lambda: not running(database))
    assert await rows(stuck, "SELECT 'free'") == [["free"]]


async def test_a_connection_is_reused_and_replaced_once_the_server_drops_it(database):
    postgres = database.engine_kind == "postgres"
    reader, own_id = database.reader(), f"SELECT {'pg_backend_pid' if postgres else 'CONNECTION_ID'}()"
    [[first]] = await rows(reader, own_id)
    assert await rows(reader, own_id) == [[first]]
    database.execute(f"SELECT pg_terminate_backend({first}, 5000)" if postgres else f"KILL {first}")
    assert await rows(reader, own_id) != [[first]]


async def test_neither_many_rows_nor_one_huge_cell_fill_the_memory(database):
    reader = database.reader()
    wide = f"SELECT REPEAT('x', 10000) FROM ({TEN_THOUSAND}) n"

    def streamed(session):
        assert threading.current_thread() is not threading.main_thread()
        tracemalloc.start()
        try:
            return sum(len(text) for [text] in session.stream(wide)), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    total, peak = await reader.read(streamed)
    assert (total, peak < 2**20) == (10**8, True)
    with pytest.raises(TooLarge, match="result is larger"):
        await reader.read(lambda session: session.rows(wide, 10_000))
    with pytest.raises(TooLarge, match="row of the result"):
        await rows(reader, "SELECT REPEAT('x', 9000000), REPEAT('y', 9000000)")
    assert await rows(reader, "SELECT 'still here'") == [["still here"]]


async def test_the_catalogue_has_keys_and_comments_and_only_what_the_login_reads(database):
    database.execute(
        "CREATE TABLE shops (region int, number int, name varchar(40) NOT NULL UNIQUE, PRIMARY KEY (number, region))",
        "CREATE TABLE sales (id int PRIMARY KEY, shop int, region int, total decimal(10,2), card varchar(20) UNIQUE, "
        "CONSTRAINT sold_at FOREIGN KEY (shop, region) REFERENCES shops (number, region))",
        "CREATE TABLE wages (amount int)",
        "CREATE VIEW names AS SELECT name FROM shops",
    )
    user = database.username
    if database.engine_kind == "postgres":
        database.execute("COMMENT ON TABLE shops IS 'Tiendas'", f"REVOKE SELECT ON sales, wages FROM {user}")
    else:
        database.execute(
            "ALTER TABLE shops COMMENT 'Tiendas'",
            f"REVOKE ALL ON {database.name}.* FROM {user}",
            *(f"GRANT SELECT ON {name} TO {user}" for name in ("shops", "names")),
        )
    database.execute(f"GRANT SELECT (id, shop, region, total) ON sales TO {user}")
    reader = database.reader()

    names, sales, shops = await reader.tables()

    assert (names.full_name, names.is_view, shops.is_view, shops.comment) == ("names", True, False, "Tiendas")
    assert (shops.primary_key, shops.unique_keys) == (("number", "region"), (("name",),))
    assert [(c.name, c.nullable) for c in sales.columns] == [
        ("id", False),
        *((n, True) for n in ("shop", "region", "total")),
    ]
    assert sales.unique_keys == ()
    assert sales.foreign_keys == (ForeignKey("sold_at", ("shop", "region"), "shops", ("number", "region")),)
    assert await reader.table("SHOPS") == await reader.table(f"{shops.schema}.shops") == shops
    for name in ("wages", "sho\0ps", "' OR '1' = '1"):
        with pytest.raises(NotFound):
            await reader.table(name)


async def test_a_name_that_several_schemas_share_needs_its_schema(postgres):
    postgres.execute(*(f"CREATE SCHEMA {name} CREATE TABLE orders (id int)" for name in ("north", "south")))
    reader = postgres.reader()
    with pytest.raises(Invalid, match=r"north\.orders, south\.orders"):
        await reader.table("orders")
    assert (await reader.table("south.orders")).schema == "south"


async def test_a_pasted_query_is_described_without_its_rows(database):
    database.execute("CREATE TABLE sales (day date, total decimal(10,2), note varchar(9))")
    reader = database.reader()
    pasted = "WITH s AS (SELECT * FROM sales WHERE note LIKE 'a:b%') SELECT day, total FROM s; -- by day"

    columns = await reader.read(lambda session: session.describe(pasted))

    assert [(c.name, c.kind, c.scale) for c in columns] == [("day", Kind.DATE, None), ("total", Kind.DECIMAL, 2)]
    with pytest.raises(Invalid, match="day"):
        await reader.read(lambda session: session.describe("SELECT day, day FROM sales"))
