"""A result that has `columns` and `rows`, as text. No digit is changed on the way."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import orjson

_PERIOD_LENGTH = {"year": 4, "month": 7}


def cell(row: Mapping[str, Any], column: Mapping[str, str]) -> str:
    value = row[column["name"]]
    if value is None:
        return ""
    if isinstance(value, float):
        return format(Decimal(repr(value)).normalize(), "f") if column["kind"] == "decimal" else repr(value)
    if not isinstance(value, str):
        return orjson.dumps(value).decode()
    if column["kind"].startswith("datetime"):
        return value.replace("T", " ")
    return value[: _PERIOD_LENGTH.get(column.get("by", "")) if value[:1].isdigit() else None]
