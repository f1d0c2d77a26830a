"""The portable kind of each MySQL type, as the catalogue names it and as a result reports it."""

import re
from typing import Any

from pymysql.constants import FIELD_TYPE, FLAG

from infra.sql.types import Column, Kind

_BINARY_CHARSET = 63
# By kind: the catalogue's names, and the protocol's.
_NAMES = {
    Kind.INTEGER: ("tinyint smallint mediumint int year", "TINY SHORT INT24 LONG YEAR"),
    Kind.BIGINT: ("bigint bit", "LONGLONG BIT"),
    Kind.DECIMAL: ("decimal", "DECIMAL NEWDECIMAL"),
    Kind.FLOAT: ("float double", "FLOAT DOUBLE"),
    Kind.TEXT: ("char varchar tinytext text mediumtext longtext enum set uuid inet4 inet6", "NULL"),
    Kind.DATE: ("date", "DATE NEWDATE"),
    Kind.DATETIME: ("datetime", "DATETIME"),
    Kind.DATETIME_WITH_ZONE: ("timestamp", "TIMESTAMP"),
    Kind.TIME: ("time", "TIME"),
    Kind.JSON: ("json", "JSON"),
}
_LISTED = {name: kind for kind, (names, _) in _NAMES.items() for name in names.split()}
_REPORTED = {getattr(FIELD_TYPE, name): kind for kind, (_, names) in _NAMES.items() for name in names.split()}


def listed_column(name: str, native: str, nullable: bool, comment: str) -> Column:
    """`native` is like `decimal(10,2) unsigned`. What is not named here, such as a geometry, arrives as bytes."""
    base = re.split(r"\W", native)[0].lower()
    kind = Kind.BOOLEAN if native == "bit(1)" else _LISTED.get(base, Kind.BINARY)
    precision, scale = map(int, re.findall(r"\d+", native)) if kind is Kind.DECIMAL else (None, None)
    labels = re.findall(r"'((?:[^']|'')*)'", native) if base == "enum" else []
    choices = tuple(label.replace("''", "'").replace("\\\\", "\\") for label in labels)
    return Column(name, kind, precision, scale, None, nullable, comment, native, choices)


def result_column(field: Any) -> Column:
    kind = _REPORTED.get(field.type_code) or (Kind.BINARY if field.charsetnr == _BINARY_CHARSET else Kind.TEXT)
    if field.type_code == FIELD_TYPE.BIT and field.length == 1:
        return Column(field.name, Kind.BOOLEAN)
    if kind is Kind.DECIMAL:
        # The length counts the point and the sign.
        precision = field.length - bool(field.scale) - (not field.flags & FLAG.UNSIGNED)
        return Column(field.name, kind, precision, field.scale)
    return Column(field.name, kind)
