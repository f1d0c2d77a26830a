"""The portable kind of each Postgres type."""

import json
from dataclasses import replace
from typing import NamedTuple

from psycopg import postgres

from infra.sql.link import RawRow
from infra.sql.types import Column, Kind

_NAMES = {
    Kind.INTEGER: "int2 int4 oid",
    Kind.BIGINT: "int8",
    Kind.DECIMAL: "numeric",
    Kind.FLOAT: "float4 float8",
    Kind.TEXT: 'text varchar bpchar name "char"',
    Kind.BOOLEAN: "bool",
    Kind.DATE: "date",
    Kind.DATETIME: "timestamp",
    Kind.DATETIME_WITH_ZONE: "timestamptz",
    Kind.TIME: "time",
    Kind.INTERVAL: "interval",
    Kind.UUID: "uuid",
    Kind.BINARY: "bytea",
    Kind.JSON: "json jsonb",
}
_TYPES = [(postgres.types[name], kind) for kind, names in _NAMES.items() for name in names.split()]
_KINDS = {info.oid: kind for info, kind in _TYPES}
_ITEMS = {info.array_oid: info.oid for info, _ in _TYPES}

# Domains, enums and text types such as citext, which each database numbers for itself.
OWN_TYPES = """
SELECT t.oid, t.typarray, t.typbasetype, t.typtypmod,
       (SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_catalog.pg_enum WHERE enumtypid = t.oid)
FROM pg_catalog.pg_type t
WHERE t.typtype IN ('d', 'e') OR (t.typcategory = 'S' AND t.oid >= 16384)
"""


class _Own(NamedTuple):
    base: int
    modifier: int
    choices: tuple[str, ...]


class Kinds:
    def __init__(self, own_types: list[RawRow]) -> None:
        self._own: dict[int, _Own] = {}
        self._items = dict(_ITEMS)
        for row in own_types:
            oid, array, base, modifier = (int(value or 0) for value in row[:4])
            self._own[oid] = _Own(base, modifier, tuple(json.loads(row[4] or "[]")))
            self._items[array] = oid

    def column(self, name: str, oid: int, modifier: int) -> Column:
        if oid in self._items:
            item = self.column(name, self._items[oid], modifier)
            return replace(item, kind=Kind.ARRAY, item=Kind.OTHER if item.kind is Kind.ARRAY else item.kind)
        if own := self._own.get(oid):
            if own.base:
                return self.column(name, own.base, own.modifier)
            return Column(name, Kind.TEXT, choices=own.choices)
        kind = _KINDS.get(oid, Kind.OTHER)
        if kind is Kind.DECIMAL and modifier >= 4:
            # The precision is in the upper half, and the scale is the lowest eleven bits, signed.
            return Column(name, kind, (modifier - 4) >> 16, (((modifier - 4) & 0x7FF) ^ 0x400) - 0x400)
        return Column(name, kind)
