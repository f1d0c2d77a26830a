"""The backup file: a zip whose comment is the SHA-256 of every byte before it."""

import asyncio
import hashlib
import os
import tempfile
from collections.abc import AsyncIterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel, ConfigDict

from infra.errors import Invalid
from infra.migrations.upgrade import revisions
from infra.sealing import sync_folder
from infra.storage import CHUNK_BYTES

FORMAT = 1
MANIFEST, TABLES, OBJECTS, KEYS, DEMO = "manifest.json", "tables/", "objects/", "keys/", "demo.json"
_MARK = b"relevo-backup sha256:"
_DIGITS = 64


class Versions(BaseModel):
    """What every release can read of a manifest."""

    format: int
    migration: str


class Manifest(Versions):
    model_config = ConfigDict(ser_json_bytes="hex", val_json_bytes="hex")

    created_at: datetime
    # Where the keys were, and the start of a sealed value, by which the right one is recognised.
    keys: Path
    lock: bytes
    columns: dict[str, list[str]]
    rows: dict[str, int]
    sequences: dict[str, int]
    # Objects that were copied, and then deleted before the database was read.
    gone: list[str]


@contextmanager
def written(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that takes `path`'s place once it is whole and on disk."""
    try:
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".part")
        try:
            with os.fdopen(descriptor, "w+b") as draft:
                yield draft
                draft.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
        sync_folder(path.parent)
    except OSError as error:
        raise Invalid(f"{path} can't be written: {error.strerror}.") from None


def new_zip(file: IO[bytes]) -> ZipFile:
    return ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1)


async def add(archive: ZipFile, name: str, pieces: AsyncIterable[bytes]) -> None:
    with archive.open(name, "w", force_zip64=True) as member:
        async for piece in pieces:
            await asyncio.to_thread(member.write, piece)


@contextmanager
def writing_backup(path: Path) -> Iterator[ZipFile]:
    if path.exists() and not _is_backup(path):
        raise Invalid(f"{path} exists and is not a backup. Give the name of a new file.")
    with written(path) as file:
        with new_zip(file) as archive:
            archive.comment = _MARK + b"0" * _DIGITS
            yield archive
        digest = _digest(file)
        file.write(digest)


@contextmanager
def reading_backup(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads the whole file once, and refuses one that is damaged or that a later release made."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise Invalid(f"{path} can't be read: {error.strerror}.") from None
    with file:
        if not _is_backup(path):
            raise Invalid(f"{path} is not a Relevo backup, or was cut short. Copy it again, or use another.")
        if _digest(file) != file.read():
            raise Invalid(f"{path} has changed since it was made: its checksum differs. Copy it again, or use another.")
        with ZipFile(file) as archive:
            versions = Versions.model_validate_json(archive.read(MANIFEST))
            if versions.format > FORMAT or versions.migration not in revisions():
                raise Invalid(
                    f"A later release of Relevo made {path} (format {versions.format}, "
                    f"migration {versions.migration}). Upgrade Relevo, then restore it."
                )
            yield archive, Manifest.model_validate_json(archive.read(MANIFEST))


def members(archive: ZipFile, folder: str) -> set[str]:
    return {name.removeprefix(folder) for name in archive.namelist() if name.startswith(folder)}


def _is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _DIGITS - len(_MARK)))
        return file.read(len(_MARK)) == _MARK


def _digest(file: IO[bytes]) -> bytes:
    """Leaves the file at the place where the digest belongs."""
    digest, left = hashlib.sha256(), file.seek(0, os.SEEK_END) - _DIGITS
    file.seek(0)
    while piece := file.read(min(left, CHUNK_BYTES)):
        digest.update(piece)
        left -= len(piece)
    return digest.hexdigest().encode()
