"""The demo's database in a backup. It lies on Relevo's own Postgres server, so no one else would keep it."""

import asyncio
import secrets
from dataclasses import replace
from datetime import date
from typing import Any

import orjson
import psycopg
from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from infra.database import database_url
from infra.sealing import seal
from infra.settings import Settings
from relevo.demo.database import local_database, local_place
from relevo.demo.database_loading import load
from relevo.demo.database_tables import DEMO, MARK
from relevo.runtime import Work
from relevo.sources.service import password_purpose
from relevo.sources.tables import Source


async def copy_demo(db: AsyncConnection, settings: Settings) -> bytes | None:
    url = database_url(settings)
    place = await asyncio.to_thread(local_place, url)
    ours = select(Source.id).where(Source.username == place.username, Source.host == place.host, Source.by_operator)
    if not (sources := (await db.scalars(ours)).all()):
        return None
    try:
        async with await psycopg.AsyncConnection.connect(url, dbname=place.database) as demo:
            rows = {name: await (await demo.execute(f"TABLE {name}")).fetchall() for name in DEMO.tables}
    except psycopg.Error:
        # Someone has dropped it, which must not cost them their backups.
        return None
    return orjson.dumps({"sources": sources, "rows": rows}, default=str)


async def restore_demo(work: Work, copy: bytes) -> None:
    """Loads it on this installation's server, with a new login, and points its source there."""
    saved, settings = orjson.loads(copy), work.runtime.settings
    url = database_url(settings)
    reader = replace(await asyncio.to_thread(local_place, url), password=f"Rv{secrets.token_hex(20)}")

    def write() -> None:
        with local_database(url, reader.database) as connection:
            load(connection, reader, saved["rows"], date.fromisoformat(saved["rows"][MARK.name][0][0]))

    await asyncio.to_thread(write)
    place: dict[str, Any] = {name: getattr(reader, name) for name in ("host", "port", "database", "username", "tls")}
    for id_ in saved["sources"]:
        sealed = seal(settings, reader.password.encode(), password_purpose(id_))
        moved = update(Source).values(**place, sealed_password=sealed, revision=Source.revision + 1, problem=None)
        await work.db.execute(moved.where(Source.id == id_))
