"""A person's or an organisation's data as a zip: a JSON file for each table, and the stored files."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import IO, Any

import orjson
from sqlalchemy import Column, ColumnElement, LargeBinary, Table, func, select

from infra.errors import Conflict, NotFound
from relevo.audit.service import record
from relevo.backup.archive import add, new_zip
from relevo.identity.actor import Actor
from relevo.identity.authority import person_within_reach
from relevo.identity.tables import Organisation
from relevo.privacy.holdings import Owner
from relevo.privacy.ownership import holdings_of, owned_tables, table_of
from relevo.privacy.tables import ErasedOrganisation
from relevo.runtime import Work

ROWS_AT_ONCE = 500
# Secrets, what would let one be guessed, links that need no sign-in, and words kept for searching.
_WITHHELD = re.compile(r"hash|digest|fingerprint|secret|sealed|access_key|excel_url|^words$")


@dataclass(frozen=True)
class Export:
    owner: Owner
    # The person's email or the organisation's name.
    name: str
    # With what no role may read, such as conversations and memoirs.
    is_own: bool

    @property
    def file_name(self) -> str:
        return f"relevo-{_plain(self.name)}-{datetime.now(UTC):%Y-%m-%d}.zip"


async def person_export(work: Work, actor: Actor, person_id: int | None = None) -> Export:
    """The actor's own, or an administrator's of someone else."""
    if person_id is None or person_id == actor.id:
        return Export(Owner(actor.organisation_id, actor.id), actor.email, is_own=True)
    return await administrators_export(work, actor, person_id)


async def administrators_export(work: Work, actor: Actor, person_id: int) -> Export:
    actor.require_administrator()
    person = await person_within_reach(work, actor, person_id)
    return Export(Owner(person.organisation_id, person.id), person.email, is_own=False)


async def organisation_export(work: Work, actor: Actor, organisation_id: int | None = None) -> Export:
    """The administrator's own. The operator also gets what is left of an erased one, since nobody else can."""
    actor.require_administrator()
    id_ = actor.organisation_id if organisation_id is None else organisation_id
    erased = await work.db.get(ErasedOrganisation, id_)
    if id_ != actor.organisation_id and not (actor.is_operator and erased):
        raise NotFound(
            "That is not your organisation. Ask one of its administrators to export it.",
            es="Esa no es tu organización. Pide a uno de sus administradores que la exporte.",
        )
    return Export(Owner(id_), (await work.db.get_one(Organisation, id_)).name, is_own=False)


async def count_rows(work: Work, export: Export) -> dict[str, int]:
    counts = {
        table.name: await work.db.scalar(select(func.count()).select_from(table).where(rows))
        for table, rows in _tables(work, export)
    }
    return {str(name): count for name, count in counts.items() if count}


async def write_export(work: Work, actor: Actor, export: Export, file: IO[bytes]) -> dict[str, Any]:
    """Returns what it also writes to contents.json. `work` must be fresh: it is released before files are copied."""
    if not await work.db.scalar(select(func.pg_try_advisory_xact_lock(func.hashtext(f"export {actor.id}")))):
        raise Conflict(
            "Another export of yours is being prepared. Wait for it to end.",
            es="Ya se está preparando otra exportación tuya. Espera a que termine.",
        )
    tables, counts, names = dict(_tables(work, export)), await count_rows(work, export), {}
    with new_zip(file) as archive:
        for table, rows in tables.items():
            if table.name in counts:
                await add(archive, f"{table.name}.json", _json(work, actor, table, rows))
        for files in (files for holdings in holdings_of(work.runtime) for files in holdings.files):
            if files.rows is not None and (source := table_of(files)) is not None and source in tables:
                for key, name in await work.db.execute(files.rows.where(tables[source])):
                    names[key] = f"files/{key.partition('.')[0]}/{_plain(name)}"
        await work.release()
        stored = 0
        for key, name in names.items():
            # A retired document keeps its row and loses its files.
            with suppress(NotFound):
                await add(archive, name, (await work.runtime.storage.stream(key))[1])
                stored += 1
        contents = {"of": export.name, "made_at": datetime.now(UTC), "rows": counts, "files": stored}
        archive.writestr("contents.json", orjson.dumps(contents, option=orjson.OPT_INDENT_2))
    file.flush()
    await record(work, actor, "person.export" if export.owner.person_id else "organisation.export", export.name)
    return contents


def exported_columns(table: Table) -> list[Column[Any]]:
    return [c for c in table.c if not (isinstance(c.type, LargeBinary) or c.computed or _WITHHELD.search(c.name))]


def _tables(work: Work, export: Export) -> Iterator[tuple[Table, ColumnElement[bool]]]:
    holdings = holdings_of(work.runtime)
    allowed = {name for one in holdings for name in (*one.open, *(one.private if export.is_own else ()))}
    about = {name for one in holdings for name in one.about}
    return ((table, rows) for table, rows in owned_tables(export.owner, about) if table.name in allowed)


async def _json(work: Work, actor: Actor, table: Table, which: ColumnElement[bool]) -> AsyncIterator[bytes]:
    """An array, with a row on each line."""
    shown = [one.shown[table.name] for one in holdings_of(work.runtime) if table.name in one.shown]
    order = [table.c.created_at] if "created_at" in table.c else []
    found = await work.db.stream(select(*exported_columns(table)).where(which).order_by(*order, *table.primary_key))
    before = b"\n"
    yield b"["
    async for some in found.mappings().partitions(ROWS_AT_ONCE):
        rows = [{str(name): value for name, value in row.items()} for row in some]
        for show in shown:
            await show(work, actor, rows)
        yield before + b",\n".join(orjson.dumps(row, default=str) for row in rows)
        before = b",\n"
    yield b"\n]\n"


def _plain(name: str) -> str:
    """A name that is one file's on any system."""
    return re.sub(r"[^\w@.-]+", "-", name)[-120:].strip(".-") or "file"
