"""The one place where a source's values become JSON values.

Every engine hands over a value as the text that it prints, so no driver's idea of a date or a number comes between.

| Kind | JSON |
|---|---|
| integer, float, decimal of up to 15 digits | a number |
| bigint, any other decimal | its digits, as text |
| date, datetime | ISO 8601, as stored |
| datetime-with-zone | ISO 8601 in the source's zone, with the offset |
| time | `08:30:00`; from MySQL also `37:30:00` and `-01:30:00` |
| interval | an ISO 8601 duration, such as `P1M2D` or `PT-1H-30M` |
| binary | `0x00fffe`, or `<4096 bytes>` when long |
| json | its text, because the numbers in it may be of any size |
"""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, tzinfo
from decimal import Decimal
from typing import Any, Literal

from psycopg import postgres
from psycopg.adapt import Transformer
from psycopg.pq import Format

from infra.sql.types import Column, Kind

JsonType = Literal["integer", "number", "string", "boolean", "array"]
# Raises ValueError for a value that the column's JSON type can't hold.
Converter = Callable[[bytes], Any]

# A decimal of this many digits comes back from a double unchanged.
EXACT_DIGITS = 15
MAX_SAFE_INTEGER = 2**53 - 1
MAX_SHOWN_BYTES = 256
# An array takes up to thirty times its text once it is a list.
MAX_ARRAY_BYTES = 2**18

_JSON_TYPES: dict[Kind, JsonType] = {
    Kind.INTEGER: "integer",
    Kind.FLOAT: "number",
    Kind.BOOLEAN: "boolean",
    Kind.ARRAY: "array",
}


def json_type(column: Column) -> JsonType:
    """A number only where JSON holds every value of the column exactly. Any value may also be null."""
    if column.kind is Kind.DECIMAL and column.precision and column.scale is not None:
        # Postgres allows a negative scale, and one above the precision.
        digits = max(column.precision, column.precision - column.scale, column.scale)
        if digits <= EXACT_DIGITS:
            return "number" if column.scale > 0 else "integer"
    return _JSON_TYPES.get(column.kind, "string")


def converter(column: Column, zone: tzinfo, printed_in: tzinfo) -> Converter:
    """`printed_in` is the zone of an instant that the engine prints with no offset."""
    match column.kind, json_type(column):
        case _, "integer":
            return _integer
        case Kind.FLOAT, _:
            return _float
        case _, "number":
            return _short_decimal
        case Kind.BOOLEAN, _:
            return lambda raw: raw not in (b"f", b"0")
        case Kind.DATE, _:
            return _date
        case Kind.DATETIME, _:
            return _datetime
        case Kind.DATETIME_WITH_ZONE, _:
            return lambda raw: _instant(raw, zone, printed_in)
        case Kind.BINARY, _:
            return lambda raw: f"0x{raw.hex()}" if len(raw) <= MAX_SHOWN_BYTES else f"<{len(raw)} bytes>"
        case Kind.ARRAY, _:
            # Postgres prints an array's binary items in hexadecimal already.
            kind = Kind.TEXT if column.item in (None, Kind.BINARY) else column.item
            return _array(converter(replace(column, kind=kind or Kind.TEXT), zone, printed_in))
    return _text


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def _integer(raw: bytes) -> int:
    if abs(value := int(raw)) > MAX_SAFE_INTEGER:
        raise ValueError("JSON readers would round it")
    return value


def _float(raw: bytes) -> float:
    if not math.isfinite(value := float(raw)):
        raise ValueError("JSON has no such number")
    return value


def _short_decimal(raw: bytes) -> float:
    value = _float(raw)
    if len(raw) > EXACT_DIGITS and Decimal(repr(value)) != Decimal(raw.decode()):
        raise ValueError("JSON readers would round it")
    return value


def _beyond_calendar(text: str) -> bool:
    """True values of Postgres's that Python's calendar lacks. They stay as printed."""
    return text.endswith(("infinity", " BC")) or text[:5].isdigit()


def _date(raw: bytes) -> str:
    text = raw.decode()
    return text if _beyond_calendar(text) else date.fromisoformat(text[:10]).isoformat()


def _datetime(raw: bytes) -> str:
    text = raw.decode()
    return text if _beyond_calendar(text) else datetime.fromisoformat(text).isoformat()


def _instant(raw: bytes, zone: tzinfo, printed_in: tzinfo) -> str:
    text = raw.decode()
    if _beyond_calendar(text):
        return text
    moment = datetime.fromisoformat(text)
    moment = moment if moment.tzinfo else moment.replace(tzinfo=printed_in)
    try:
        return moment.astimezone(zone).isoformat()
    except OverflowError:
        return moment.isoformat()


def _array(convert: Converter) -> Converter:
    split = Transformer().get_loader(postgres.types["text"].array_oid, Format.TEXT).load

    def items(value: Any) -> Any:
        if isinstance(value, list):
            return [items(item) for item in value]
        return None if value is None else convert(value.encode())

    def array(raw: bytes) -> Any:
        if len(raw) > MAX_ARRAY_BYTES:
            raise ValueError("the array is too long")
        return items(split(raw))

    return array
