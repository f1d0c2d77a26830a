"""Writes the demo's tables and its read-only login, on any of the three engines. Everything here blocks."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import date
from importlib import import_module
from typing import Any

from sqlalchemy import Dialect, create_mock_engine

from infra.errors import Conflict, Invalid
from infra.sql.failures import own_database
from infra.sql.link import first_to_answer
from infra.sql.login import Login
from infra.sql.types import EngineKind
from relevo.demo.database_rows import Row
from relevo.demo.database_tables import DEMO, MARK
from relevo.identity.tables import SigningKey

_DRIVERS = {"postgres": "postgresql+psycopg://", "mysql": "mysql+pymysql://", "mssql": "mssql+mssqlpython://"}
_SCHEMA = {"postgres": "current_schema()", "mysql": "DATABASE()", "mssql": "SCHEMA_NAME()"}
# SQL Server takes 2,100 parameters in a statement.
_ROWS_AT_ONCE = 200


def reader_name(database: str) -> str:
    """A login belongs to the whole server, and this one's password is set anew: it must be nobody else's."""
    return f"relevo_demo_{hashlib.sha256(database.encode()).hexdigest()[:10]}"


def connect_as_owner(owner: Login, addresses: Sequence[str]) -> Any:
    """The driver's own connection, which commits each statement outside a transaction."""
    connect = import_module(f"infra.sql.{owner.engine}.connection").connect
    return first_to_answer(addresses, lambda address: connect(owner, address))


def load(connection: Any, reader: Login, rows: Mapping[str, Sequence[Row]], today: date) -> None:
    """Replaces the rows in one transaction. Refuses a database whose tables of these names are not the demo's."""
    engine = reader.engine
    dialect, definitions = schema_statements(engine)
    try:
        with closing(connection.cursor()) as cursor:
            cursor.execute(f"SELECT table_name FROM information_schema.tables WHERE table_schema = {_SCHEMA[engine]}")
            present = {_text(row[0]).lower() for row in cursor.fetchall()}
            _check_is_free(present)
            cursor.execute("BEGIN TRANSACTION" if engine == "mssql" else "BEGIN")
            if not present.issuperset(DEMO.tables):
                # MySQL commits each table by itself, so a load that was interrupted may have left some.
                left = [table.name for table in reversed(DEMO.sorted_tables) if table.name in present]
                for statement in [*(f"DROP TABLE {name}" for name in left), *definitions]:
                    cursor.execute(statement)
            if engine == "mysql":
                cursor.execute("BEGIN")
            _fill(cursor, "?" if engine == "mssql" else "%s", {**rows, MARK.name: [(today,)]})
            cursor.execute("COMMIT")
            for statement in login_statements(reader, dialect):
                cursor.execute(statement)
    except connection.Error as error:
        reason = str(error).partition("\n")[0].replace(reader.password, "…")
        raise Invalid(f"Could not load the demo. Give a login that may create tables and users. {reason}") from None


def schema_statements(engine: EngineKind) -> tuple[Dialect, list[str]]:
    statements: list[str] = []

    def keep(ddl: Any, *_: Any) -> None:
        statements.append(str(ddl.compile(dialect=mock.dialect)))

    mock: Any = create_mock_engine(_DRIVERS[engine], keep)
    dialect = mock.dialect
    if engine == "mssql":
        # What a connection would have told the dialect. Without it, a date becomes a datetime.
        dialect.server_version_info, dialect.default_schema_name, dialect.supports_comments = (14,), "dbo", True
    MARK.create(mock, checkfirst=False)
    DEMO.create_all(mock, [table for table in DEMO.tables.values() if table is not MARK], checkfirst=False)
    return dialect, statements


def login_statements(reader: Login, dialect: Dialect) -> list[str]:
    """Relevo made both the name and the password, of letters and digits."""
    name, password = reader.username, reader.password
    assert password.isalnum()
    database = dialect.identifier_preparer.quote_identifier(reader.database).replace("%%", "%")
    made = {
        "postgres": [
            f"DO $$ BEGIN CREATE ROLE {name}; EXCEPTION WHEN duplicate_object THEN NULL; END $$",
            f"ALTER ROLE {name} LOGIN PASSWORD '{password}'",
            f"GRANT CONNECT ON DATABASE {database} TO {name}",
        ],
        "mysql": [
            f"CREATE USER IF NOT EXISTS {name} IDENTIFIED BY '{password}'",
            f"ALTER USER {name} IDENTIFIED BY '{password}'",
        ],
        "mssql": [
            f"IF SUSER_ID('{name}') IS NULL CREATE LOGIN {name} WITH PASSWORD = '{password}'",
            f"ALTER LOGIN {name} WITH PASSWORD = '{password}'",
            f"IF USER_ID('{name}') IS NULL CREATE USER {name} FOR LOGIN {name}",
        ],
    }
    return made[reader.engine] + [f"GRANT SELECT ON {table} TO {name}" for table in DEMO.tables if table != MARK.name]


def _check_is_free(present: set[str]) -> None:
    if SigningKey.__tablename__ in present:
        raise own_database()
    if MARK.name not in present and (taken := sorted(present & set(DEMO.tables))):
        raise Conflict(f"That database has tables of its own called {', '.join(taken)}. Give an empty database.")


def _fill(cursor: Any, placeholder: str, rows: Mapping[str, Sequence[Row]]) -> None:
    for table in reversed(DEMO.sorted_tables):
        cursor.execute(f"DELETE FROM {table.name}")
    for table in DEMO.sorted_tables:
        one = f"({', '.join([placeholder] * len(table.columns))})"
        for start in range(0, len(rows[table.name]), _ROWS_AT_ONCE):
            batch = rows[table.name][start : start + _ROWS_AT_ONCE]
            values = [value for row in batch for value in row]
            cursor.execute(f"INSERT INTO {table.name} VALUES {', '.join([one] * len(batch))}", values)


def _text(value: str | bytes) -> str:
    return value.decode() if isinstance(value, bytes) else value
