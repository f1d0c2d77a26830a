"""The portable kind of each SQL Server type, and the text that the other engines would print for a value."""

from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any
from uuid import UUID

from infra.sql.types import Column, Kind

_NAMES = {
    Kind.INTEGER: "tinyint smallint int",
    Kind.BIGINT: "bigint",
    Kind.DECIMAL: "decimal numeric money smallmoney",
    Kind.FLOAT: "float real",
    Kind.TEXT: "char varchar text nchar nvarchar ntext sysname",
    Kind.BOOLEAN: "bit",
    Kind.DATE: "date",
    Kind.DATETIME: "datetime datetime2 smalldatetime",
    Kind.DATETIME_WITH_ZONE: "datetimeoffset",
    Kind.TIME: "time",
    Kind.UUID: "uniqueidentifier",
    # SQL Server's timestamp is a row version, not a time.
    Kind.BINARY: "binary varbinary image timestamp geography geometry hierarchyid",
    Kind.JSON: "json",
}
_LISTED = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_REPORTED = {
    int: Kind.INTEGER,
    Decimal: Kind.DECIMAL,
    float: Kind.FLOAT,
    str: Kind.TEXT,
    bool: Kind.BOOLEAN,
    date: Kind.DATE,
    datetime: Kind.DATETIME,
    time: Kind.TIME,
    UUID: Kind.UUID,
    bytes: Kind.BINARY,
}
# ODBC's codes for the two types that the driver's description doesn't tell from others.
_CODES = {-5: Kind.BIGINT, -155: Kind.DATETIME_WITH_ZONE}


def listed_column(name: str, native: str, precision: int, scale: int, nullable: bool, comment: str) -> Column:
    kind = _LISTED.get(native, Kind.OTHER)
    column = Column(name, kind, nullable=nullable, comment=comment, native=native)
    return replace(column, precision=precision, scale=scale) if kind is Kind.DECIMAL else column


def result_column(described: tuple[Any, ...], code: int) -> Column:
    name, python_type, _, _, precision, scale, _ = described
    kind = _CODES.get(code) or _REPORTED.get(python_type, Kind.OTHER)
    return Column(name, kind, precision, scale) if kind is Kind.DECIMAL else Column(name, kind)


def printed(value: Any) -> bytes | None:
    match value:
        case None:
            return None
        case bytes() | bytearray():
            return bytes(value)
        case bool():
            return b"1" if value else b"0"
        case Decimal():
            return format(value, "f").encode()
    return str(value).encode(errors="replace")
