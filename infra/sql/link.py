"""What each engine provides: one connection that only reads."""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from datetime import tzinfo
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar, cast
from zoneinfo import ZoneInfo

from infra.errors import Unavailable
from infra.sql.login import Login
from infra.sql.types import Column, EngineKind

if TYPE_CHECKING:
    from sqlalchemy import Dialect

    from infra.sql.catalogue import Listing
    from infra.sql.rights import Right
    from infra.sql.session import Session

# Seconds for connecting, and for the small statements round a query.
PATIENCE = 10
# The engine is told the deadline. This much later the client gives up by itself.
GRACE = 1

T = TypeVar("T")
RawRow = Sequence[bytes | None]


class Link(Protocol):
    """Used by one thread at a time, except for `abort`. Past a deadline it raises TimeoutError."""

    # Its parameters are positional.
    dialect: ClassVar["Dialect"]
    # False once the connection can't be trusted with another statement.
    usable: bool
    # The zone of an instant that this engine prints with no offset.
    printed_in: tzinfo

    def __init__(self, login: Login, address: str, zone: ZoneInfo) -> None:
        """Connects to `address`. The login's host only names the certificate."""

    def begin(self) -> None:
        """Opens a read-only snapshot."""

    def run(
        self, sql: str, parameters: Sequence[Any] | None, seconds: float
    ) -> tuple[list[Column], Generator[RawRow, None, None]]:
        """Starts one statement. Its rows come one at a time, each value as the text that the engine prints."""

    def skip_rest(self) -> None:
        """Ends the statement that is running, if any, and keeps the snapshot."""

    def end(self) -> None:
        """Rolls back, and gives up the locks and settings that a query took."""

    def abort(self) -> None:
        """Stops the statement at the server, and wakes the thread that waits for it."""

    def close(self) -> None: ...

    def listing(self, session: "Session", names: Sequence[str] | None) -> "Listing":
        """The catalogue, or only its tables with either of two names, in any letter case."""

    def write_rights(self, session: "Session") -> "list[Right]":
        """All that the login may do besides reading, through any role."""


def first_to_answer(addresses: Sequence[str], connect: Callable[[str], T]) -> T:
    for address in addresses[:-1]:
        with suppress(Unavailable):
            return connect(address)
    return connect(addresses[-1])


def link_class(engine: EngineKind) -> type[Link]:
    return cast("type[Link]", import_module(f"infra.sql.{engine}.link").LINK)
