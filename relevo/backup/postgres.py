"""Tables in and out through COPY, in its text form.

Unlike pg_dump, that needs no program of the server's version and no right beyond owning the tables. The backup
holds no definitions: the migrations rebuild them.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, cast
from zipfile import ZipFile

import psycopg
from psycopg.sql import SQL, Composed, Identifier
from sqlalchemy import NullPool, exc, text
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from infra.database import Base, driver_url
from infra.errors import Unavailable
from infra.migrations.upgrade import migrate
from infra.settings import Settings
from infra.storage import CHUNK_BYTES
from relevo.backup.archive import TABLES, Manifest, add

_OURS = "c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND c.relname <> 'alembic_version'"
_COLUMNS = f"""
SELECT c.relname, array_agg(a.attname::text ORDER BY a.attnum) FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
WHERE {_OURS} AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = '' GROUP BY 1 ORDER BY 1
"""
_SEQUENCES = "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value > 0"
_FOREIGN_KEYS = f"""
SELECT c.relname, k.conname, pg_get_constraintdef(k.oid) FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
WHERE {_OURS} AND k.contype = 'f' AND c.relname = ANY(:tables)
"""
_TRIGGER_FUNCTIONS = f"""
SELECT DISTINCT t.tgfoid::regprocedure::text FROM pg_trigger t JOIN pg_class c ON c.oid = t.tgrelid
WHERE {_OURS} AND NOT t.tgisinternal AND c.relname = ANY(:tables)
"""
# A managed server may come with limits, and with other ways of writing dates and numbers.
_SESSION = (
    "-c timezone=UTC -c datestyle=ISO -c intervalstyle=postgres -c extra_float_digits=3 -c client_encoding=UTF8 "
    "-c statement_timeout=0 -c idle_in_transaction_session_timeout=0 -c lock_timeout=60s"
)


@asynccontextmanager
async def transaction(settings: Settings, isolation: str = "READ COMMITTED") -> AsyncIterator[AsyncConnection]:
    """One that may take as long as it needs."""
    arguments = {"connect_timeout": 5, "options": _SESSION}
    engine = create_async_engine(
        driver_url(settings),
        poolclass=NullPool,
        isolation_level=isolation,
        hide_parameters=True,
        connect_args=arguments,
    )
    try:
        async with engine.begin() as db:
            yield db
    except (exc.DBAPIError, psycopg.Error) as error:
        reason = str(getattr(error, "orig", error)).partition("\n")[0]
        raise Unavailable(f"Postgres stopped it, and nothing was changed: {reason}") from None


async def columns_of(db: AsyncConnection) -> dict[str, list[str]]:
    """As Postgres has them, since a backup may be made by a release that has not migrated yet."""
    return {table: columns for table, columns in await db.execute(text(_COLUMNS))}  # noqa: C416


async def sequences_of(db: AsyncConnection) -> dict[str, int]:
    return {name: last for name, last in await db.execute(text(_SEQUENCES))}  # noqa: C416


async def dump_table(db: AsyncConnection, archive: ZipFile, table: str, columns: list[str]) -> int:
    """Returns the number of rows."""
    async with (await _driver(db)).cursor() as cursor:

        async def pieces() -> AsyncIterator[bytes]:
            piece = bytearray()
            async with cursor.copy(_copy(table, columns, "TO STDOUT")) as copy:
                async for row in copy:
                    piece += row
                    if len(piece) >= CHUNK_BYTES:
                        yield bytes(piece)
                        piece.clear()
            yield bytes(piece)

        await add(archive, TABLES + table, pieces())
        return cursor.rowcount


async def lock_tables(db: AsyncConnection) -> None:
    """Gives way and tries again, since running work takes its locks in any order."""
    for attempts_left in reversed(range(200)):
        try:
            async with db.begin_nested():
                # Shorter than deadlock_timeout, so that it is never the other's transaction that fails.
                await db.execute(text("SET LOCAL lock_timeout = '300ms'"))
                await db.execute(text(f"LOCK TABLE {', '.join(Base.metadata.tables)}"))
                await db.execute(text("SET LOCAL lock_timeout TO DEFAULT"))
                return
        except exc.OperationalError:
            if not attempts_left:
                raise


async def replace_tables(db: AsyncConnection, archive: ZipFile, manifest: Manifest) -> list[str]:
    """Builds the tables as they were, fills them and migrates them. Returns the backup's that aren't Relevo's."""
    driver, ours = await _driver(db), list(Base.metadata.tables)
    functions = (await db.scalars(text(_TRIGGER_FUNCTIONS), {"tables": ours})).all()
    # Dropped, since the working-time record refuses to be emptied.
    await db.execute(text(f"DROP TABLE alembic_version, {', '.join(ours)}"))
    for function in functions:
        await db.execute(text(f"DROP FUNCTION {function}"))
    foreign = await columns_of(db)
    await db.run_sync(migrate, manifest.migration)
    tables = sorted((await columns_of(db)).keys() - foreign.keys())
    # Checked once at the end, which is quicker than row by row and needs no order among the tables.
    keys = (await db.execute(text(_FOREIGN_KEYS), {"tables": tables})).all()
    for table, name, _ in keys:
        await driver.execute(SQL("ALTER TABLE {} DROP CONSTRAINT {}").format(Identifier(table), Identifier(name)))
    for table in manifest.columns.keys() & tables:
        async with driver.cursor() as cursor, cursor.copy(_copy(table, manifest.columns[table], "FROM STDIN")) as copy:
            with archive.open(TABLES + table) as member:
                while piece := member.read(CHUNK_BYTES):
                    await copy.write(piece)
    for table, name, definition in keys:
        added = SQL("ALTER TABLE {} ADD CONSTRAINT {} {}").format(Identifier(table), Identifier(name), SQL(definition))
        await driver.execute(added)
    for name, last in manifest.sequences.items():
        await driver.execute("SELECT setval(to_regclass(quote_ident(%s)), %s)", [name, last])
    await db.run_sync(migrate)
    await db.execute(text(f"ANALYZE {', '.join(ours)}"))
    return sorted(manifest.columns.keys() - tables)


def _copy(table: str, columns: list[str], direction: str) -> Composed:
    return SQL("COPY {} ({}) {}").format(Identifier(table), SQL(", ").join(map(Identifier, columns)), SQL(direction))


async def _driver(db: AsyncConnection) -> psycopg.AsyncConnection[Any]:
    return cast("psycopg.AsyncConnection[Any]", (await db.get_raw_connection()).driver_connection)
