"""SQL Server. Never run against a server: testing a source checks its values and deadlines on the real one.

It has no read-only transaction, so every statement is rolled back. Reads share one snapshot only in a database that
allows snapshot isolation.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import tzinfo
from typing import Any, ClassVar, cast
from zoneinfo import ZoneInfo

from sqlalchemy import Dialect
from sqlalchemy.dialects.mssql.base import MSDialect

from infra.sql import failures
from infra.sql.catalogue import Listing
from infra.sql.link import PATIENCE, Link, RawRow
from infra.sql.login import Login
from infra.sql.mssql import catalogue, rights
from infra.sql.mssql.connection import connect
from infra.sql.mssql.kinds import printed, result_column
from infra.sql.rights import Right
from infra.sql.session import Session
from infra.sql.types import Column

# The server cuts a long value at TEXTSIZE. Even counted in UTF-16, one that it cut is then over the row's limit.
_SETUP = f"""
SET NOCOUNT ON; SET QUOTED_IDENTIFIER ON; SET DATEFORMAT ymd; SET TEXTSIZE {2 * failures.MAX_ROW_BYTES + 4};
IF EXISTS (SELECT 1 FROM sys.databases WHERE database_id = DB_ID() AND snapshot_isolation_state = 1)
    SET TRANSACTION ISOLATION LEVEL SNAPSHOT
"""


def _dialect() -> Dialect:
    dialect: Any = MSDialect(paramstyle="qmark")  # type: ignore[no-untyped-call]
    # What a connection to SQL Server 2017 or later would have told it.
    dialect.server_version_info = (14,)
    dialect._supports_offset_fetch = dialect._supports_nvarchar_max = dialect.deprecate_large_types = True
    return cast("Dialect", dialect)


class MssqlLink:
    dialect: ClassVar[Dialect] = _dialect()

    def __init__(self, login: Login, address: str, zone: ZoneInfo) -> None:
        self.usable = True
        self.printed_in: tzinfo = zone
        self._connection = connect(login, address)
        self._cursor: Any = None

    def begin(self) -> None:
        with self._talking():
            self._connection.autocommit, self._connection.timeout = True, PATIENCE
            with closing(self._connection.cursor()) as cursor:
                # Not prepared, because what a prepared statement sets ends with it.
                cursor.execute(_SETUP, use_prepare=False)
            self._connection.autocommit = False

    def run(
        self, sql: str, parameters: Sequence[Any] | None, seconds: float
    ) -> tuple[list[Column], Generator[RawRow, None, None]]:
        with self._talking():
            self._connection.timeout = math.ceil(seconds)
            cursor = self._cursor = self._connection.cursor()
            cursor.execute(sql, *(parameters or ()))
        if not cursor.description:
            self.usable = False
            raise failures.not_a_query()
        return list(map(result_column, cursor.description, cursor._column_sql_types)), self._rows(cursor)

    def skip_rest(self) -> None:
        cursor, self._cursor = self._cursor, None
        if cursor is not None:
            with self._talking():
                cursor.close()

    def end(self) -> None:
        self.skip_rest()
        with self._talking():
            self._connection.rollback()

    def abort(self) -> None:
        self.usable = False
        if (cursor := self._cursor) is not None:
            with suppress(self._connection.Error):
                cursor.cancel()

    def close(self) -> None:
        """The driver rolls back as it closes."""
        self.usable = False
        with suppress(self._connection.Error):
            self._connection.close()

    def listing(self, session: Session, names: Sequence[str] | None) -> Listing:
        return catalogue.listing(session, names)

    def write_rights(self, session: Session) -> list[Right]:
        return rights.write_rights(session)

    def _rows(self, cursor: Any) -> Generator[RawRow, None, None]:
        with self._talking():
            while (fetched := cursor.fetchone()) is not None:
                row = [printed(value) for value in fetched]
                if sum(len(value) for value in row if value) > failures.MAX_ROW_BYTES:
                    raise failures.row_too_large()
                yield row

    @contextmanager
    def _talking(self) -> Iterator[None]:
        connection = self._connection
        try:
            yield
        except connection.Error as error:
            if "timeout expired" in str(error).lower():
                self.usable = False
                raise TimeoutError from None
            if isinstance(error, connection.OperationalError | connection.InterfaceError):
                self.usable = False
                raise failures.Lost from None
            raise failures.Refused(str(error)) from None


LINK: type[Link] = MssqlLink
