"""Makes a GraphQL object from a service's value."""

import dataclasses
from typing import Any, TypeVar

T = TypeVar("T")


def copy(kind: type[T], value: object, **given: Any) -> T:
    """Takes from `value` the attributes that `kind` declares, and no others, so nothing is exposed by accident."""
    names = (field.name for field in dataclasses.fields(kind) if field.init)  # type: ignore[arg-type]
    return kind(**{name: getattr(value, name) for name in names if name not in given}, **given)
