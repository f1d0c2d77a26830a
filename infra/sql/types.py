"""Tables, columns and results, described in the same words for every engine."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

EngineKind = Literal["postgres", "mysql", "mssql"]


class Kind(StrEnum):
    INTEGER = "integer"  # Up to 32 bits. MySQL's BOOLEAN is one: it holds -128 to 127.
    BIGINT = "bigint"
    DECIMAL = "decimal"
    FLOAT = "float"
    TEXT = "text"
    BOOLEAN = "boolean"
    DATE = "date"
    DATETIME = "datetime"
    DATETIME_WITH_ZONE = "datetime-with-zone"
    TIME = "time"
    INTERVAL = "interval"
    UUID = "uuid"
    BINARY = "binary"
    JSON = "json"
    ARRAY = "array"
    OTHER = "other"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    # Of a decimal, or of an array's decimals. None when the type sets no limit.
    precision: int | None = None
    scale: int | None = None
    # The kind of an array's items.
    item: Kind | None = None
    nullable: bool = True
    comment: str = ""
    # The engine's own name for the type. Only the catalogue fills it.
    native: str = ""
    # An enum's labels. Its kind is text, but Postgres compares it with text only after a cast.
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class ForeignKey:
    name: str
    columns: tuple[str, ...]
    # The `full_name` of the table that it points to.
    table: str
    references: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    schema: str
    name: str
    # What people and definitions call it: `name` in the login's default schema, else `schema.name`.
    full_name: str
    is_view: bool
    comment: str
    columns: tuple[Column, ...]
    primary_key: tuple[str, ...] = ()
    # Besides the primary key.
    unique_keys: tuple[tuple[str, ...], ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()


@dataclass(frozen=True)
class Rows:
    columns: tuple[Column, ...]
    rows: list[list[Any]]
    # Whether there were more rows than were asked for.
    capped: bool
    # By column, how many values became null because its JSON type can't hold them, such as the date 0000-00-00.
    unreadable: dict[str, int] = field(default_factory=dict)
