"""Keyset pagination: a page costs the same wherever it lies in a list."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import orjson
from pydantic import TypeAdapter
from sqlalchemy import Select, literal, tuple_
from sqlalchemy.orm import InstrumentedAttribute

from infra.errors import Invalid
from infra.text import storable
from relevo.runtime import Work

T = TypeVar("T")

MAX_PAGE = 100


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    cursors: Sequence[str]
    has_more: bool


async def page_of(
    work: Work,
    rows: Select[T],
    keys: Sequence[InstrumentedAttribute[Any]],
    first: int,
    after: str | None,
    *,
    descending: bool = False,
) -> Page[T]:
    """`rows` selects one entity, and `keys` are columns of it that are never null and together unique."""
    _check_size(first)
    if after is not None:
        position, mark = tuple_(*keys), tuple_(*_values(after, keys))
        rows = rows.where(position < mark if descending else position > mark)
    order = [key.desc() if descending else key.asc() for key in keys]
    found = (await work.db.scalars(rows.order_by(*order).limit(first + 1))).all()
    return Page(found[:first], [_cursor(item, keys) for item in found[:first]], len(found) > first)


def page_in(items: Sequence[T], first: int, after: str | None) -> Page[T]:
    """For a list that is worked out whole. Its cursors are positions."""
    _check_size(first)
    if after is not None and not (after.isascii() and after.isdigit() and len(after) < 10):
        raise _foreign_cursor()
    start = int(after or 0)
    found = items[start : start + first]
    return Page(found, [str(start + n + 1) for n in range(len(found))], len(items) > start + first)


def _check_size(first: int) -> None:
    if not 1 <= first <= MAX_PAGE:
        raise Invalid(f"A page has 1 to {MAX_PAGE} items.", es=f"Una página tiene entre 1 y {MAX_PAGE} elementos.")


def _foreign_cursor() -> Invalid:
    return Invalid(
        "That cursor is not from this list. Start again from the first page.",
        es="Ese cursor no es de esta lista. Vuelve a la primera página.",
    )


def _cursor(item: object, keys: Sequence[InstrumentedAttribute[Any]]) -> str:
    return base64.urlsafe_b64encode(orjson.dumps([getattr(item, key.key) for key in keys])).decode()


def _values(cursor: str, keys: Sequence[InstrumentedAttribute[Any]]) -> list[Any]:
    try:
        pairs = zip(keys, orjson.loads(base64.urlsafe_b64decode(cursor)), strict=True)
        return [
            literal(TypeAdapter(key.type.python_type).validate_python(_clean(value)), key.type) for key, value in pairs
        ]
    except (ValueError, TypeError):
        raise _foreign_cursor() from None


def _clean(value: object) -> object:
    if isinstance(value, int) and abs(value) >= 2**63:
        raise ValueError(value)
    return storable(value) if isinstance(value, str) else value
