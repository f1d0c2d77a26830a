"""Adds the people listed in a CSV or Excel file: all of them, or none."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import ARRAY, Text, any_, literal, select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Conflict, Invalid, Language, RelevoError
from infra.sheets import Row, read_sheet
from infra.text import checked_name
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.identity.authority import begin_change
from relevo.identity.names import clean_email
from relevo.identity.people import email_taken
from relevo.identity.permissions import USERS_MANAGE
from relevo.identity.roles import role_to_grant, roles_of
from relevo.identity.tables import Person, Role
from relevo.runtime import Work

MAX_BYTES = 5_000_000
MAX_ROWS = 20_000

HEADINGS = {
    "email": ["correo", "email", "mail", "correo electrónico", "correo corporativo", "dirección de correo",
              "dirección de correo electrónico", "email address", "work email"],
    "full_name": ["nombre completo", "full name", "nombre y apellidos", "nombre y apellido", "nombres y apellidos",
                  "apellidos y nombre", "apellidos y nombres", "display name", "nombre para mostrar"],
    "name": ["nombre", "name", "nombres", "first name", "given name", "nombre de pila"],
    "surname": ["apellidos", "last name", "apellido", "primer apellido", "apellido paterno", "apellido 1", "surname",
                "family name"],
    "second_surname": ["segundo apellido", "apellido materno", "apellido 2"],
    "role": ["rol", "role", "roles", "perfil"],
}  # fmt: skip


@dataclass
class Line:
    number: int
    email: str
    name: str
    role: str
    # "existing" and "repeated" lines change nothing.
    status: Literal["new", "existing", "repeated", "error"] = "new"
    error: RelevoError | None = None
    role_id: int = field(default=0, repr=False)


@dataclass(frozen=True)
class Import:
    lines: Sequence[Line]
    ignored_columns: Sequence[str]
    applied: bool

    def count(self, status: str) -> int:
        return sum(line.status == status for line in self.lines)

    def report(self, language: Language) -> dict[str, Any]:
        rows = [
            {"row": line.number, "email": line.email, "name": line.name, "role": line.role, "status": line.status}
            | {"error": line.error and line.error.message(language)}
            for line in self.lines
        ]
        counts = {status: self.count(status) for status in ("new", "existing", "repeated", "error")}
        return {"applied": self.applied, "counts": counts, "ignored_columns": self.ignored_columns, "rows": rows}


async def import_people(work: Work, actor: Actor, content: bytes, *, preview: bool = False) -> Import:
    """Applies nothing if any line is wrong. People who exist stay as they are. New ones have no password."""
    actor.require(USERS_MANAGE)
    sheet = await asyncio.to_thread(
        read_sheet, content, HEADINGS, [["email"], ["name", "full_name"]], max_bytes=MAX_BYTES, max_rows=MAX_ROWS
    )
    actor = await begin_change(work, actor, USERS_MANAGE)
    lines = await asyncio.to_thread(_lines, sheet.rows, actor, await roles_of(work, actor.organisation_id))
    await _mark_existing(work, actor, [line for line in lines if line.status == "new"])
    applied = not preview and not any(line.error for line in lines)
    if applied and (new := [line for line in lines if line.status == "new"]):
        await _add(work, actor, new)
    return Import(lines, sheet.ignored_columns, applied)


def _lines(rows: Sequence[Row], actor: Actor, roles: Sequence[Role]) -> list[Line]:
    lines, firsts = [], dict[str, Line]()
    granted: dict[str, Role] = {}
    for row in rows:
        line = Line(row.number, _address(row.cells["email"]), _name(row.cells), row.cells["role"] or "user")
        try:
            if row.problem:
                raise row.problem
            line.email, line.name = clean_email(line.email), checked_name(line.name)
            if line.role not in granted:
                granted[line.role] = role_to_grant(actor, roles, line.role)
            line.role, line.role_id = granted[line.role].name, granted[line.role].id
            if (first := firsts.setdefault(line.email, line)) is not line:
                _require_same(first, line)
                line.status = "repeated"
        except RelevoError as error:
            line.status, line.error = "error", error
        lines.append(line)
    return lines


def _address(cell: str) -> str:
    """Mail programs copy an address as `Ana <ana@example.com>`, and spreadsheets as a link."""
    bracketed = re.fullmatch("[^<@]*<([^<>]*)>", cell)
    return (bracketed[1] if bracketed else cell).removeprefix("mailto:")


def _name(cells: Mapping[str, str]) -> str:
    return cells["full_name"] or " ".join(filter(None, (cells["name"], cells["surname"], cells["second_surname"])))


def _require_same(first: Line, again: Line) -> None:
    if (first.name.casefold(), first.role) != (again.name.casefold(), again.role):
        raise Invalid(
            f"Row {first.number} has this email with another name or role. Keep one of the two.",
            es=f"La fila {first.number} tiene este correo con otro nombre u otro rol. Deja solo una de las dos.",
        )


async def _mark_existing(work: Work, actor: Actor, lines: Sequence[Line]) -> None:
    by_email = {line.email: line for line in lines}
    listed = Person.email == any_(literal(list(by_email), ARRAY(Text)))
    for email, organisation_id in await work.db.execute(select(Person.email, Person.organisation_id).where(listed)):
        line = by_email[email]
        if organisation_id == actor.organisation_id:
            line.status = "existing"
        else:
            line.status, line.error = "error", email_taken(email)


async def _add(work: Work, actor: Actor, lines: Sequence[Line]) -> None:
    values = [
        {"organisation_id": actor.organisation_id, "email": line.email, "name": line.name, "role_id": line.role_id}
        for line in lines
    ]
    added = await work.db.scalars(insert(Person).on_conflict_do_nothing().returning(Person.id), values)
    if len(added.all()) != len(lines):
        raise Conflict(
            "One of these emails got an account just now, so nobody was added. Import the file again.",
            es="Uno de estos correos acaba de recibir una cuenta y no se añadió a nadie. Importa el archivo otra vez.",
        )
    # In batches that the log's search can take in whole, so that any of these people is found there.
    for start in range(0, len(lines), 100):
        roles = {line.email: line.role for line in lines[start : start + 100]}
        await record(work, actor, "person.import", details=roles)
