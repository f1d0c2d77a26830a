"""What a feature declares about the data that it holds. Whose a row is follows from the foreign keys."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Select, true
from sqlalchemy.orm import InstrumentedAttribute

from relevo.identity.actor import Actor
from relevo.runtime import Work

Row = dict[str, Any]


@dataclass(frozen=True)
class Owner:
    """A person, or with no `person_id` the whole organisation."""

    organisation_id: int
    person_id: int | None = None


@dataclass(frozen=True)
class Note:
    """Something that an erasure keeps or stops, told before it is confirmed and again afterwards."""

    en: str
    es: str
    kept_until: date | None = None


@dataclass(frozen=True)
class Files:
    """The stored objects under a prefix."""

    prefix: str
    # Of one table: each row's key, and the name that it has in an export. None for what nobody owns and time removes.
    rows: Select[str, str] | None = None


@dataclass(frozen=True)
class Running:
    """A column with the id of a workflow that may be running."""

    column: InstrumentedAttribute[Any]
    when: ColumnElement[bool] = field(default_factory=true)


@dataclass(frozen=True)
class Holdings:
    """Every table is named in one of the first three, and a test says which is missing."""

    # In an administrator's export of the organisation or of a person, and in the person's own.
    open: tuple[str, ...] = ()
    # Only in the person's own.
    private: tuple[str, ...] = ()
    # Credentials, and what is derived from other tables.
    unexported: tuple[str, ...] = ()
    # Tables whose rows are a person's although they outlive the account.
    about: tuple[str, ...] = ()
    # Before some rows of a table are exported, takes out what the actor may no longer see or adds what they lack.
    shown: Mapping[str, Callable[[Work, Actor, list[Row]], Awaitable[None]]] = field(default_factory=dict)
    files: tuple[Files, ...] = ()
    running: tuple[Running, ...] = ()
    # Tables that erasing an organisation leaves to `erase`, while a note has a `kept_until`.
    kept: tuple[str, ...] = ()
    notes: Callable[[Work, Owner], Awaitable[Sequence[Note]]] | None = None
    # What the foreign keys don't do. It runs before a person's rows are deleted, and after an organisation's.
    erase: Callable[[Work, Owner], Awaitable[None]] | None = None
