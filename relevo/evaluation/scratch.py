"""A scratch installation beside the real one, with its own Postgres schema, index and prefix in S3.

Its owner holds a Postgres lock under its name. That lock goes when the process does, however it ends, so a space
whose lock is free can be removed by anyone.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import event, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from infra.database import Base
from relevo.identity.actor import Actor
from relevo.identity.organisations import found_installation
from relevo.identity.rights import local_actor
from relevo.runtime import Runtime, Work

_PREFIX = "relevo_scratch_"
# Locks and signals are named by organisation and span the database, so this id must be nobody else's.
_ORGANISATION = 2**40


@asynccontextmanager
async def scratch_space(runtime: Runtime) -> AsyncIterator[tuple[Runtime, Actor]]:
    """With its administrator. No worker serves it."""
    async with runtime.work(atomic=False) as work:
        await remove_abandoned(work)
    schema = _PREFIX + secrets.token_hex(6)
    async with _holding(runtime, schema) as (connection, _):
        scratch = _runtime_in(runtime, schema)
        try:
            await connection.execute(text(f"CREATE SCHEMA {schema}"))
            yield scratch, await _found(scratch)
        finally:
            await _remove(scratch, connection, schema)


async def remove_abandoned(work: Work, _now: datetime | None = None) -> int:
    named = text("SELECT nspname FROM pg_namespace WHERE nspname ~ :pattern")
    removed = 0
    for schema in await work.db.scalars(named, {"pattern": f"^{_PREFIX}[0-9a-f]{{12}}$"}):
        async with _holding(work.runtime, schema) as (connection, was_free):
            if was_free:
                await _remove(_runtime_in(work.runtime, schema), connection, schema)
                removed += 1
    return removed


@asynccontextmanager
async def _holding(runtime: Runtime, schema: str) -> AsyncIterator[tuple[AsyncConnection, bool]]:
    async with runtime.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
        try:
            yield connection, bool(await connection.scalar(select(func.pg_try_advisory_lock(func.hashtext(schema)))))
        finally:
            # Closed, not returned to the pool with its lock.
            await connection.invalidate()


def _runtime_in(runtime: Runtime, schema: str) -> Runtime:
    name = f"{runtime.settings.installation}-scratch-{schema.removeprefix(_PREFIX)}"
    scratch = Runtime(runtime.settings.model_copy(update={"installation": name}), runtime.catalogue)

    @event.listens_for(scratch.engine.sync_engine, "connect", insert=True)
    def confine(connection: Any, _record: object) -> None:
        # With no other schema on the path, a missing table is an error and never the real one.
        connection.cursor().execute(f"SET search_path = {schema}")
        connection.commit()

    return scratch


async def _found(scratch: Runtime) -> Actor:
    async with scratch.work() as work:
        await (await work.db.connection()).run_sync(Base.metadata.create_all, checkfirst=False)
        await work.db.execute(text(f"ALTER TABLE organisations ALTER id RESTART WITH {_ORGANISATION}"))
        await found_installation(work, email="scratch@relevo.localhost", name="Scratch", password=secrets.token_hex())
        return await local_actor(work, None)


async def _remove(scratch: Runtime, connection: AsyncConnection, schema: str) -> None:
    """The schema goes last, because it is the only record that the rest exists."""
    from infra.opensearch import reaching_opensearch

    try:
        with reaching_opensearch():
            # By name, since a server may refuse to delete by a pattern.
            for name in await scratch.opensearch.indices.get_alias(index=f"{scratch.settings.installation}-*"):
                await scratch.opensearch.indices.delete(index=name, params={"ignore_unavailable": "true"})
        await asyncio.gather(*map(scratch.storage.delete, await scratch.storage.written()))
    finally:
        await scratch.close()
    await connection.execute(text(f"DROP SCHEMA IF EXISTS {schema} CASCADE"))
