"""Integer ids, which travel as GraphQL's ID."""

import re

import strawberry


def id_of(number: int) -> strawberry.ID:
    return strawberry.ID(str(number))


def number_of(id_: str) -> int:
    """What is no id becomes 0, which nothing has, so it is not found like any other."""
    return int(id_) if re.fullmatch("[0-9]{1,18}", id_) else 0


def optional_number(id_: str | None) -> int | None:
    return None if id_ is None else number_of(id_)
