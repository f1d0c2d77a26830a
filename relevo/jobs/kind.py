"""How a feature puts its work on the administrators' page."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, Text, cast, select, type_coerce
from sqlalchemy.types import BigInteger, Boolean

from infra.errors import Language, RelevoError
from relevo.actions.preview import Words
from relevo.identity.actor import Actor
from relevo.runtime import Work

Rows = Select[*tuple[Any, ...]]
# Gets the id of a job that `rows` has just listed for the administrator's organisation.
Act = Callable[[Work, Actor, str], Awaitable[object]]


class Cancelled(RelevoError):
    code = "cancelled"


def cancelled() -> Cancelled:
    return Cancelled("An administrator cancelled it.", es="Lo canceló un administrador.")


@dataclass(frozen=True)
class JobKind:
    name: str
    label: Words
    # `job_rows(...)`, narrowed to those of this organisation that are running or have failed.
    rows: Callable[[int, Language], Rows]
    cancel: Act | None = None
    retry: Act | None = None


def job_rows(
    *, id: Any, at: Any, failed: Any, reason: Any, person_id: Any = None, name: Any = None, retriable: Any = True
) -> Rows:
    """Each is a column or an expression. Administrators read `name` and `reason`, so they hold nobody's text."""
    return select(
        cast(id, Text).label("id"),
        at.label("at"),
        failed.label("failed"),
        cast(reason, Text).label("reason"),
        cast(person_id, BigInteger).label("person_id"),
        cast(name, Text).label("name"),
        type_coerce(retriable, Boolean).label("retriable"),
    )
