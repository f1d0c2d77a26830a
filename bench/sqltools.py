"""SQL tools on real Postgres and MySQL: equality with SQL written directly, the gate's cost, and a large table.

--chinook names a folder with Chinook_PostgreSql.sql and Chinook_MySql.sql, from github.com/lerocha/chinook-database.
"""

import asyncio
import os
import statistics
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from decimal import Decimal
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any

import orjson
import psutil

from bench import sqltools_chinook as chinook_tools
from bench.harness import Bench, Product
from infra.database import database_url
from relevo.sources.service import open_source
from relevo.sqltools import files, publishing
from relevo.tools.gate import Call, call_tool
from tests.support.sql import Database, running_mysql

_SCRIPTS = {"postgres": "Chinook_PostgreSql.sql", "mysql": "Chinook_MySql.sql"}
_SALES = """CREATE UNLOGGED TABLE {name} AS SELECT n AS id, n % 997 AS customer, DATE '2020-01-01' + n % 2000 AS day,
    (n % 100000 / 100.0)::numeric(10,2) AS amount, 'Product ' || n % 5000 AS product, 'Town ' || n % 300 AS town,
    n % 12 AS units, n % 2 = 0 AS paid, TIMESTAMP '2020-01-01' + n * INTERVAL '17 s' AS entered, 'Note ' || n AS note
    FROM generate_series(1, {rows}) n; ALTER TABLE {name} ADD PRIMARY KEY (id); ANALYZE {name}"""


async def measure(bench: Bench, chinook: Path | None = None, rows: int = 5_000_000, calls: int = 500) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    async with bench.product() as product:
        if chinook:
            mysql = os.environ.get("MYSQL_TEST_URL") or bench.enter_context(running_mysql(bench.services))
            for server in (database_url(bench.services), mysql):
                with Database(server) as database:
                    figures[f"chinook_{database.engine_kind}"] = await _chinook(product, database, chinook)
        with Database(database_url(bench.services)) as database:
            await database.register(product.runtime, product.admin, "big")
            figures["gate"] = await _gate(product, database, calls)
            for size in (rows // 10, rows):
                figures[f"table_of_{size}_rows"] = await _large(product, database, size)
    return figures


async def _publish(product: Product, name: str, source: str, rest: str) -> None:
    text = f"{{name: {name}, description: For the benchmark, source: {source}, {rest}}}"
    async with product.runtime.work() as work:
        [started] = await publishing.apply(work, product.admin, files.read_file(text))
    version = await publishing.checked_version(product.runtime, product.admin, started.id)
    if version.failure:
        raise RuntimeError(f"{name}: {version.failure['en']}")


async def _call(product: Product, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    async with product.runtime.work(atomic=False) as work:
        outcome = await call_tool(work, product.admin, Call(name, orjson.dumps(arguments).decode(), "bench"))
    if outcome.error:
        raise outcome.error
    return outcome.result


async def _chinook(product: Product, database: Any, folder: Path) -> dict[str, Any]:
    engine, different, compared = database.engine_kind, [], 0
    database.execute(*chinook_tools.statements_in((folder / _SCRIPTS[engine]).read_text("utf-8-sig")))
    await database.register(product.runtime, product.admin, engine)
    for name, (definition, arguments, sql) in chinook_tools.TOOLS.items():
        await _publish(product, f"{name}_{engine}", engine, chinook_tools.spelt(definition, engine))
        got = [list(map(_plain, row.values())) for row in (await _call(product, f"{name}_{engine}", arguments))["rows"]]
        expected = [list(map(_plain, row)) for row in database.execute(chinook_tools.direct_sql(sql, engine))]
        compared += len(expected)
        if got != expected or not expected:
            different.append(name)
    return {"tools": len(chinook_tools.TOOLS), "rows_compared": compared, "different": different}


def _plain(value: Any) -> Any:
    if isinstance(value, int | float | Decimal):
        return Decimal(str(value))
    return value.isoformat() if isinstance(value, datetime) else value and str(value)


async def _gate(product: Product, database: Any, calls: int) -> dict[str, Any]:
    """A call with its lookup, permission, validation and audit row, against the same query on the same pool."""
    database.execute(_SALES.format(name="few", rows=1000))
    await _publish(product, "few", "big", "table: few, filters: {column: id, op: at_most, name: last}")
    async with product.runtime.work() as work:
        reader = await open_source(work, product.admin, "big")
    figures = {}
    for last in (1, 100):
        sql = f"SELECT * FROM few WHERE id <= {last} ORDER BY id"
        bare = await _timed(partial(reader.read, methodcaller("rows", sql, 1000)), calls)
        whole = await _timed(partial(_call, product, "few", {"last": last}), calls)
        figures[f"{last}_rows"] = {
            "query_ms": round(bare[0], 2),
            "call_ms": round(whole[0], 2),
            "added_ms": round(whole[0] - bare[0], 2),
            "added_cpu_ms": round(whole[1] - bare[1], 2),
        }
    return figures


async def _timed(action: Callable[[], Awaitable[object]], times: int) -> tuple[float, float]:
    """The median time, and this process's mean CPU time."""
    for _ in range(10):
        await action()
    taken, cpu = [], time.process_time()
    for _ in range(times):
        began = time.perf_counter()
        await action()
        taken.append(time.perf_counter() - began)
    return statistics.median(taken) * 1000, (time.process_time() - cpu) / times * 1000


async def _large(product: Product, database: Any, rows: int) -> dict[str, Any]:
    """Ten columns of every row are asked for, so the result is cut and its Excel file is written."""
    name = f"sales_{rows}"
    await asyncio.to_thread(database.execute, _SALES.format(name=name, rows=rows))
    columns = "id, customer, day, amount, product, town, units, paid, entered, note"
    began = time.perf_counter()
    await _publish(product, name, "big", f"table: {name}, columns: [{columns}], totals: [sum(amount)]")
    published, process = time.perf_counter(), psutil.Process()
    call = asyncio.create_task(_call(product, name, {}))
    peak = before = process.memory_info().rss
    while not call.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.wait([call], timeout=0.02)
    took, result = time.perf_counter() - published, call.result()
    exact = database.execute(f"SELECT count(*), sum(amount) FROM {name}")[0]
    return {
        "publish_seconds": round(published - began, 1),
        "call_with_excel_seconds": round(took, 1),
        "has_excel": result["excel_url"] is not None,
        "totals_exact": (result["row_count"], _plain(result["totals"]["sum_amount"])) == exact,
        "memory_added_mb": round((peak - before) / 2**20, 1),
    }
