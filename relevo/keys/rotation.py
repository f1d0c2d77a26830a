"""Replaces the master key while Relevo runs.

The old key stays on disk and goes on opening what it sealed, so a rotation may stop anywhere and be run again.
Sealed values are known by their content, in any bytea column, so no feature has to declare its own.
"""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from infra.errors import Conflict
from infra.sealing import FORMAT, HEADER, master_key_file, replace_master_key, rewrapped, wrong_master_key
from infra.settings import Settings
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.runtime import Runtime

# A little longer than Postgres lets one of Relevo's transactions sit idle.
_MAX_WAIT = 130
_LOCK = func.hashtext("relevo key rotation")
_COLUMNS = """
SELECT c.oid::regclass::text, quote_ident(a.attname) FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND a.atttypid = 'bytea'::regtype
"""
_OLDER = """
SELECT 1 FROM pg_stat_activity
WHERE datname = current_database() AND backend_type = 'client backend' AND xact_start < :since LIMIT 1
"""


@dataclass(frozen=True)
class Rotation:
    secrets: int
    master_key: Path
    retired_key: Path
    # False when a transaction that may hold a value under the old key was still open.
    is_complete: bool


async def rotate_master_key(runtime: Runtime, actor: Actor) -> Rotation:
    actor.require_operator()
    settings = runtime.settings
    async with runtime.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as db:
        try:
            if not await db.scalar(select(func.pg_try_advisory_lock(_LOCK))):
                raise Conflict("The master key is being rotated by another command. Wait for it to end.")
            # Every installation has its signing key, so finding nothing means that these are not its keys.
            if not master_key_file(settings).exists() or not await _sealed(db, settings):
                raise wrong_master_key()
            try:
                retired = replace_master_key(settings, datetime.now(UTC))
            except OSError as error:
                raise Conflict(
                    f"Can't write a new key in {settings.keys}: {error.strerror}. Nothing is lost."
                ) from None
            is_complete = await _outwait_transactions(db)
            secrets = await _rewrap(db, settings)
        finally:
            await db.invalidate()  # Which gives up the lock.
    async with runtime.work() as work:
        await record(work, actor, "master_key.rotate", details={"secrets": secrets})
    return Rotation(secrets, master_key_file(settings), retired, is_complete)


async def _outwait_transactions(db: AsyncConnection) -> bool:
    """One that is open now may yet commit a value that it sealed under the old key."""
    since = await db.scalar(select(func.clock_timestamp()))
    for _ in range(_MAX_WAIT * 10):
        if not await db.scalar(text(_OLDER), {"since": since}):
            return True
        await asyncio.sleep(0.1)
    return False


async def _rewrap(db: AsyncConnection, settings: Settings) -> int:
    """Writes only where the value is still the one that was read, and looks again until none is left."""
    while True:
        sealed = await _sealed(db, settings)
        if not (stale := [value for value in sealed if value["old"] != value["new"]]):
            return len(sealed)
        for value in stale:
            await replace_header(db, value)


async def replace_header(db: AsyncConnection, value: dict[str, Any]) -> None:
    """`value` is one of `headers`, with `new` added."""
    column = value["column"]
    change = (
        f"UPDATE {value['table']} SET {column} = overlay({column} PLACING :new FROM 1) "
        f"WHERE ctid = CAST(:row AS tid) AND substring({column} FOR {HEADER}) = :old"
    )
    await db.execute(text(change), value)


async def headers(db: AsyncConnection) -> list[dict[str, Any]]:
    """Of every value that begins like a sealed one. Only a key can tell which are."""
    found = []
    for table, column in await db.execute(text(_COLUMNS)):
        starts = (
            f"SELECT ctid::text, substring({column} FOR {HEADER}) FROM {table} "
            f"WHERE length({column}) > {HEADER} AND substring({column} FOR {len(FORMAT)}) = :format"
        )
        for row, old in await db.execute(text(starts), {"format": FORMAT}):
            found.append({"table": table, "column": column, "row": row, "old": old})
    return found


async def _sealed(db: AsyncConnection, settings: Settings) -> list[dict[str, Any]]:
    return [{**value, "new": new} for value in await headers(db) if (new := rewrapped(settings, value["old"]))]
