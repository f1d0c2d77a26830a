"""Stored files on this machine's disk, for the parsers. One download serves all the pages read in a while."""

import asyncio
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO

from infra.settings import Settings
from relevo.runtime import Runtime, Work

IDLE_SECONDS = 30
# Longer than any one use, so only what a killed process left behind gets this old.
ABANDONED_SECONDS = 2 * 3600


@dataclass
class _Copy:
    file: IO[bytes] | None = None
    users: int = 0
    fetching: asyncio.Lock = field(default_factory=asyncio.Lock)
    removal: asyncio.TimerHandle | None = None


_copies: dict[tuple[str, str], _Copy] = {}


def scratch_file(settings: Settings) -> IO[bytes]:
    """It has a path in `name`, and is deleted when it is closed."""
    (settings.home / "scratch").mkdir(mode=0o700, parents=True, exist_ok=True)
    return tempfile.NamedTemporaryFile(dir=settings.home / "scratch")


@asynccontextmanager
async def local_copy(runtime: Runtime, key: str, *, keep: bool = True) -> AsyncIterator[Path]:
    """The content under `key` must never change. Without `keep`, no further use is expected."""
    name = (runtime.settings.installation, key)
    copy = _copies.setdefault(name, _Copy())
    copy.users += 1
    if copy.removal:
        copy.removal.cancel()
    try:
        async with copy.fetching:
            if copy.file is None:
                file = scratch_file(runtime.settings)
                await runtime.storage.save(key, file)
                copy.file = file
        path = Path(copy.file.name)
        await asyncio.to_thread(path.touch)
        yield path
    finally:
        copy.users -= 1
        if not copy.users:
            copy.removal = asyncio.get_running_loop().call_later(IDLE_SECONDS if keep else 0, _remove, name)


def _remove(name: tuple[str, str]) -> None:
    if file := _copies.pop(name).file:
        file.close()


async def expire_copies(work: Work, _now: datetime) -> int:
    return await asyncio.to_thread(remove_abandoned, work.runtime.settings)


def remove_abandoned(settings: Settings) -> int:
    removed = 0
    for path in (settings.home / "scratch").glob("*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                path.unlink()
                removed += 1
    return removed
