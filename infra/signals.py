"""Postgres LISTEN/NOTIFY: one connection per process, fanned out to whoever watches a topic."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from sqlalchemy import ColumnElement, func

CHANNEL = "relevo"
# Postgres refuses a payload of 8,000 bytes, topic included.
MAX_NEWS_BYTES = 7_500

log = logging.getLogger(__name__)

Inbox = asyncio.Queue[tuple[str, str]]


def announcement(topic: str, news: str = "") -> ColumnElement[Any]:
    """Select this inside a transaction: watchers of `topic` hear it if and when that commits."""
    return func.pg_notify(CHANNEL, f"{topic} {news}")


class Signals:
    """A signal is a hint, never the record. Empty news means: read the database again."""

    def __init__(self, url: str, on_outage: Callable[[], Awaitable[None]]) -> None:
        self._url = url
        self._on_outage = on_outage
        self._inboxes: dict[str, set[Inbox]] = {}
        self._listener: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._listener = self._listener or asyncio.create_task(self._listen())

    @contextmanager
    def watch(self, *topics: str) -> Iterator[Inbox]:
        """Yields a queue of (topic, news), in commit order across the topics."""
        self.start()
        inbox: Inbox = asyncio.Queue()
        for topic in topics:
            self._inboxes.setdefault(topic, set()).add(inbox)
        try:
            yield inbox
        finally:
            for topic in topics:
                self._inboxes[topic].discard(inbox)
                if not self._inboxes[topic]:
                    del self._inboxes[topic]

    async def close(self) -> None:
        if self._listener:
            self._listener.cancel()
            await asyncio.wait([self._listener])

    def _deliver(self, topic: str, news: str) -> None:
        for inbox in self._inboxes.get(topic, ()):
            inbox.put_nowait((topic, news))

    async def _listen(self) -> None:
        while True:
            try:
                async with await psycopg.AsyncConnection.connect(
                    self._url, autocommit=True, connect_timeout=5, keepalives_idle=15
                ) as connection:
                    await connection.execute(f"LISTEN {CHANNEL}")
                    # Whatever was announced while nobody listened is gone.
                    for topic in self._inboxes:
                        self._deliver(topic, "")
                    async for notification in connection.notifies():
                        topic, _, news = notification.payload.partition(" ")
                        self._deliver(topic, news)
            except psycopg.OperationalError:
                log.warning("Postgres is not answering; listening again in a second")
                await self._on_outage()
                await asyncio.sleep(1)
