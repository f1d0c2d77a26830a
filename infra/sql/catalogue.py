"""Puts an engine's listing together as tables, and finds a table by the name that a person gave."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from infra.errors import Invalid, NotFound
from infra.sql.types import Column, ForeignKey, Table

MAX_COLUMNS = 200_000


class ListedColumn(NamedTuple):
    schema: str
    table: str
    is_view: bool
    table_comment: str
    column: Column


class KeyPart(NamedTuple):
    """One column of a key. `role` is primary, unique or foreign; the last three are a foreign key's."""

    schema: str
    table: str
    key: str
    role: str
    column: str | None
    target_schema: str
    target_table: str
    target_column: str


@dataclass(frozen=True)
class Listing:
    """Columns come in their table's order, and parts in their key's."""

    default_schema: str
    columns: list[ListedColumn]
    keys: list[KeyPart]

    def full_name(self, schema: str, table: str) -> str:
        return table if schema == self.default_schema else f"{schema}.{table}"


def assemble(listing: Listing) -> list[Table]:
    """A key is left out unless the login can read all of its columns."""
    columns: dict[tuple[str, str], list[ListedColumn]] = defaultdict(list)
    for listed in listing.columns:
        columns[listed.schema, listed.table].append(listed)
    keys: dict[tuple[str, str], dict[tuple[str, str], list[KeyPart]]] = defaultdict(lambda: defaultdict(list))
    for part in listing.keys:
        keys[part.schema, part.table][part.role, part.key].append(part)
    tables = [_table(listing, listed, keys[place]) for place, listed in columns.items()]
    return sorted(tables, key=lambda table: (table.schema != listing.default_schema, table.full_name.lower()))


def _table(listing: Listing, listed: list[ListedColumn], keys: dict[tuple[str, str], list[KeyPart]]) -> Table:
    schema, name, is_view, comment, _ = listed[0]
    readable = {item.column.name for item in listed}
    primary: tuple[str, ...] = ()
    unique, foreign = [], []
    for (role, key), parts in sorted(keys.items()):
        names = tuple(part.column or "" for part in parts)
        if not readable.issuperset(names):
            continue
        if role == "primary":
            primary = names
        elif role == "unique":
            unique.append(names)
        else:
            target = listing.full_name(parts[0].target_schema, parts[0].target_table)
            foreign.append(ForeignKey(key, names, target, tuple(part.target_column for part in parts)))
    columns = tuple(item.column for item in listed)
    full_name = listing.full_name(schema, name)
    return Table(schema, name, full_name, is_view, comment or "", columns, primary, tuple(unique), tuple(foreign))


def candidates(name: str) -> list[str]:
    """The bare table names that `name` may mean: a table's own name may hold a dot."""
    return [name, name.partition(".")[2]]


def choose(tables: list[Table], name: str) -> Table:
    """By full name, else by bare name; in another letter case only when nothing matches exactly."""
    for fold in (str, str.lower):
        qualified = [table for table in tables if fold(name) in map(fold, _spellings(table))]
        found = qualified or [table for table in tables if fold(table.name) == fold(name)]
        if len(found) == 1:
            return found[0]
        if found:
            names = ", ".join(table.full_name for table in found[:10])
            raise Invalid(
                f"Several tables are called {name}. Choose one of: {names}.",
                es=f"Hay varias tablas llamadas {name}. Elige una: {names}.",
            )
    raise NotFound(
        f"The source has no table or view {name[:200]} that its login can read. Check the name and the grants.",
        es=f"La fuente no tiene una tabla o vista {name[:200]} que su usuario pueda leer. Revisa nombre y permisos.",
    )


def _spellings(table: Table) -> tuple[str, str]:
    return table.full_name, f"{table.schema}.{table.name}"
