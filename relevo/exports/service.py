"""Excel files behind links that need no login and last seven days.

with Workbook(zone, language) as book:
    await reader.read(lambda session: book.add(title, columns, session.stream(statement), labels))
    export = await publish(runtime, book, name)
"""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime
from weakref import WeakKeyDictionary

from infra.errors import NotFound
from infra.workbook import Workbook
from relevo.exports.links import LIFE, PREFIX, Link, gone, make_link, read_link
from relevo.runtime import Runtime, Work

__all__ = ["Export", "Workbook", "download", "expire_exports", "publish"]

WRITERS = 2
# A file is stored and sent in parts, so that no process holds the whole of it.
PART_BYTES = 4 * 2**20

_writers: WeakKeyDictionary[Runtime, asyncio.Semaphore] = WeakKeyDictionary()


@dataclass(frozen=True)
class Export:
    url: str
    file_name: str
    size: int
    expires_at: datetime


async def publish(runtime: Runtime, book: Workbook, name: str) -> Export:
    """Touches no table. The caller has checked that its person may see the rows."""
    async with _writers.setdefault(runtime, asyncio.Semaphore(WRITERS)):
        path = await book.write()
        link = make_link(name, path.stat().st_size, datetime.now(UTC))
        with path.open("rb") as file:
            for part in _parts(link):
                await runtime.storage.put(link.key(part), await asyncio.to_thread(file.read, PART_BYTES))
    return Export(runtime.settings.public_url.rstrip("/") + link.path, link.file_name, link.size, link.expires_at)


async def download(runtime: Runtime, token: str, file_name: str, now: datetime) -> tuple[Link, AsyncIterator[bytes]]:
    """Raises NotFound before the first byte."""
    link = read_link(token, file_name, now)
    try:
        first = await runtime.storage.get(link.key(0))
    except NotFound:
        raise gone() from None

    async def content() -> AsyncIterator[bytes]:
        yield first
        for part in _parts(link)[1:]:
            yield await runtime.storage.get(link.key(part))

    return link, content()


async def expire_exports(work: Work, now: datetime) -> int:
    """By the store's own listing, so the parts of an upload that was interrupted go too."""
    storage = work.runtime.storage
    old = [key for key, written in (await storage.written(PREFIX)).items() if written < now - LIFE][:1_000]
    await storage.delete(*old)
    return len(old)


def _parts(link: Link) -> range:
    return range(-(-link.size // PART_BYTES))
