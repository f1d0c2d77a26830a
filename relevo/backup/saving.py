"""Makes a backup while Relevo runs."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZipFile

from sqlalchemy import select, text

from infra.errors import Invalid, NotFound
from infra.sealing import HEADER, opens, wrong_master_key
from relevo.backup import postgres
from relevo.backup.archive import DEMO, FORMAT, KEYS, MANIFEST, OBJECTS, Manifest, add, writing_backup
from relevo.backup.keys import keys_at
from relevo.demo.database_copy import copy_demo
from relevo.identity.tables import SigningKey
from relevo.runtime import Runtime


@dataclass(frozen=True)
class Backup:
    file: Path
    bytes: int
    created_at: datetime
    migration: str
    rows: int
    objects: int
    holds_key: bool
    # None when this home lacks the key that the database was sealed with.
    key_file: Path | None


async def back_up(runtime: Runtime, path: Path, *, with_key: bool = False) -> Backup:
    """Objects are copied before the snapshot and again after it.

    An object never changes, and is stored before its row commits. So each row finds its own, also one that is
    deleted while the backup runs.
    """
    settings, storage = runtime.settings, runtime.storage
    with writing_backup(path) as archive:
        early = await _add_objects(runtime, archive, await storage.written())
        gone = early - (await storage.written()).keys()
        async with postgres.transaction(settings, "REPEATABLE READ") as db:
            created_at, columns = datetime.now(UTC), await postgres.columns_of(db)
            current = select(SigningKey.sealed_private_pem).where(SigningKey.expires_at.is_(None))
            if SigningKey.__tablename__ not in columns or not (sealed := await db.scalar(current)):
                raise Invalid("There is nothing to back up: this database was never set up. Run `relevo up`.")
            keys = keys_at(settings.keys)
            key_file = next((settings.keys / name for name, key in keys.items() if opens(key, sealed[:HEADER])), None)
            if with_key and not key_file:
                raise wrong_master_key()
            late = await _add_objects(runtime, archive, (await storage.written()).keys() - early)
            manifest = Manifest(
                format=FORMAT,
                migration=await db.scalar(text("SELECT version_num FROM alembic_version")),
                created_at=created_at,
                keys=settings.keys,
                lock=sealed[:HEADER],
                columns=columns,
                rows={table: await postgres.dump_table(db, archive, table, columns[table]) for table in columns},
                sequences=await postgres.sequences_of(db),
                gone=sorted(gone),
            )
            if demo := await copy_demo(db, settings):
                archive.writestr(DEMO, demo)
        for name, key in keys.items() if with_key else ():
            archive.writestr(KEYS + name, key)
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    objects = len(early - gone) + len(late)
    rows = sum(manifest.rows.values())
    return Backup(path, path.stat().st_size, created_at, manifest.migration, rows, objects, with_key, key_file)  # noqa: ASYNC240


async def _add_objects(runtime: Runtime, archive: ZipFile, keys: Iterable[str]) -> set[str]:
    added = set()
    for key in keys:
        with suppress(NotFound):
            await add(archive, OBJECTS + key, (await runtime.storage.stream(key))[1])
            added.add(key)
    return added
