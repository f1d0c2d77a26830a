"""A source's pool: connections and threads of its own, so that a slow source holds up no other."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from zoneinfo import ZoneInfo

from infra.errors import RelevoError, Unavailable
from infra.sql.failures import Lost
from infra.sql.link import Link, first_to_answer, link_class
from infra.sql.login import Login
from infra.sql.rights import Right
from infra.sql.session import Session
from infra.sql.types import Table
from infra.telemetry import metrics

T = TypeVar("T")

CONNECTIONS = 6
MAX_WAITING = 200
MAX_WAIT = 30
IDLE_SECONDS = 120
_ADDRESS_SECONDS = 30


class _Read:
    """Lets the event loop stop a read, but never a later one that was given the same connection."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._link: Link | None = None
        self.cancelled = False

    def hold(self, link: Link | None) -> None:
        with self._lock:
            self._link = link

    def cancel(self) -> None:
        self.cancelled = True
        threading.Thread(target=self._abort, name="source-cancel").start()

    def _abort(self) -> None:
        with self._lock:
            if self._link:
                self._link.abort()


class Reader:
    """`locate` returns the server's vetted addresses. No other address is ever connected to."""

    def __init__(self, login: Login, time_zone: str, locate: Callable[[], Awaitable[list[str]]]) -> None:
        self._link_class = link_class(login.engine)
        self.engine_kind = login.engine
        self.dialect = self._link_class.dialect
        self.time_zone = time_zone
        self._login, self._zone, self._locate = login, ZoneInfo(time_zone), locate
        self._addresses: list[str] = []
        self._located_at = 0.0
        self._threads = ThreadPoolExecutor(CONNECTIONS, "source")
        self._slots = asyncio.Semaphore(CONNECTIONS)
        self._waiting = 0
        self._idle: list[Link] = []
        self._idle_timer: asyncio.TimerHandle | None = None
        self._closed = False

    async def read(self, fn: Callable[[Session], T]) -> T:
        """Runs `fn` in one read-only snapshot. Cancelling the caller stops the statement at the server.

        Call it outside a unit of work where you can, so that a slow source keeps none of Relevo's own connections.
        """
        return await self._run(lambda _, session: fn(session))

    async def tables(self) -> list[Table]:
        """The tables and views that the login can read, with the columns that it can read."""
        return await self.read(Session.tables)

    async def table(self, name: str) -> Table:
        return await self.read(lambda session: session.table(name))

    async def audit_login(self) -> list[Right]:
        """All that the login may do besides reading. Empty is good."""

        def audit(link: Link, session: Session) -> list[Right]:
            try:
                return sorted(set(link.write_rights(session)))
            finally:
                link.usable = False  # An audit may have switched roles on.

        # A connection keeps some of the rights that it was opened with.
        self.disconnect()
        return await self._run(audit)

    def disconnect(self) -> None:
        """Closes the connections that are idle, so that the next read logs in again."""
        while link := self._take_idle():
            link.close()

    def close(self) -> None:
        """Reads that are running finish first. A later read still works, on a connection that is not kept."""
        self._closed = True
        if self._idle_timer:
            self._idle_timer.cancel()
        self.disconnect()

    async def _run(self, fn: Callable[[Link, Session], T]) -> T:
        if not self._addresses or (not self._idle and time.monotonic() - self._located_at > _ADDRESS_SECONDS):
            self._addresses, self._located_at = await self._locate(), time.monotonic()
        with metrics.observed(metrics.SQL_READS, "sql", self.engine_kind):
            await self._take_slot()
            read = _Read()
            running = asyncio.get_running_loop().run_in_executor(self._threads, self._in_thread, read, fn)
            running.add_done_callback(self._finished)
            try:
                return await asyncio.shield(running)
            except asyncio.CancelledError:
                read.cancel()
                raise

    async def _take_slot(self) -> None:
        self._waiting += 1
        try:
            async with asyncio.timeout(MAX_WAIT if self._waiting <= MAX_WAITING else 0):
                await self._slots.acquire()
        except TimeoutError:
            raise Unavailable(
                "The source is busy with other queries. Try again in a moment.",
                es="La fuente está ocupada con otras consultas. Inténtalo de nuevo en un momento.",
                retry_after=5,
            ) from None
        finally:
            self._waiting -= 1

    def _finished(self, running: "asyncio.Future[T]") -> None:
        if not running.cancelled():
            running.exception()  # A caller who was cancelled won't ask for it.
        self._slots.release()
        if self._idle_timer:
            self._idle_timer.cancel()
        if self._closed:
            self.disconnect()
        else:
            self._idle_timer = running.get_loop().call_later(IDLE_SECONDS, self.disconnect)

    def _take_idle(self) -> Link | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _in_thread(self, read: _Read, fn: Callable[[Link, Session], T]) -> T:
        link = self._begin()
        read.hold(link)
        session = Session(link, self.engine_kind, self._zone)
        try:
            if read.cancelled:
                raise Lost
            return fn(link, session)
        except TimeoutError:  # Of one of the link's own small statements.
            raise Lost from None
        finally:
            session.close()
            read.hold(None)
            self._put_back(link)

    def _begin(self) -> Link:
        if link := self._take_idle():
            if _attempt(link, link.begin):
                return link
            # The server restarted or dropped it, and then the others are dead too.
            self.disconnect()
        link = first_to_answer(self._addresses, lambda address: self._link_class(self._login, address, self._zone))
        try:
            link.begin()
        except BaseException as error:
            link.close()
            raise Lost() if isinstance(error, TimeoutError) else error from None
        return link

    def _put_back(self, link: Link) -> None:
        if not link.usable:
            link.close()
        elif _attempt(link, link.end):
            self._idle.append(link)


def _attempt(link: Link, step: Callable[[], None]) -> bool:
    try:
        step()
    except (RelevoError, TimeoutError):
        link.close()
        return False
    return True
