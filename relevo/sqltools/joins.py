"""Joins follow foreign keys, in either direction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from infra.sql.types import Table
from relevo.sqltools.definition import Join
from relevo.sqltools.plan import Relation
from relevo.sqltools.problems import Mistake


@dataclass(frozen=True)
class Link:
    """A way from a table to `target`."""

    target: Table
    # The foreign key's own columns, and whether they are the target's.
    via: tuple[str, ...]
    backwards: bool
    # The target's columns, each with the first table's that it equals.
    pairs: tuple[tuple[str, str], ...]
    # Whether a row may meet several of the target's.
    many: bool


def links(table: Table, target: Table) -> Iterator[Link]:
    def link(via: tuple[str, ...], own: tuple[str, ...], theirs: tuple[str, ...], backwards: bool) -> Link:
        return Link(target, via, backwards, tuple(zip(theirs, own, strict=True)), not is_unique(target, theirs))

    for key in table.foreign_keys:
        if key.table == target.full_name:
            yield link(key.columns, key.columns, key.references, False)
    # A table's key to itself leads to the row that it names: an employee's manager.
    for key in target.foreign_keys if target.full_name != table.full_name else ():
        if key.table == table.full_name:
            yield link(key.columns, key.references, key.columns, True)


def is_unique(table: Table, columns: Sequence[str]) -> bool:
    return any(key and set(key) <= set(columns) for key in (table.primary_key, *table.unique_keys))


def relation(table: Table, alias: str) -> Relation:
    required = {column.name for column in table.columns if not column.nullable}
    key = table.primary_key or next((key for key in table.unique_keys if required.issuperset(key)), ())
    return Relation(alias=alias, schema_name=table.schema, name=table.name, key=key)


def joined(join: Join, target: Table, earlier: Sequence[tuple[Relation, Table]]) -> Relation:
    alias = join.name or target.name
    if alias.casefold() in (item.alias.casefold() for item, _ in earlier):
        raise Mistake(
            f"The tool already has a table called {alias}. Give this one another name.",
            f"La herramienta ya tiene una tabla llamada {alias}. Dale a esta otro nombre (name).",
        )
    ways = {
        (position, link.pairs): (item.alias, table, link)
        for position, (item, table) in enumerate(earlier)
        if join.to is None or join.to.casefold() in (item.alias.casefold(), table.full_name.casefold())
        for link in links(table, target)
        if not join.via or set(map(str.casefold, join.via)) == set(map(str.casefold, link.via))
    }
    if join.to:
        ways = {place: way for place, way in ways.items() if way[0].casefold() == join.to.casefold()} or ways
    if not ways:
        names = join.to or ", ".join(item.alias for item, _ in earlier)
        raise Mistake(
            f"No such foreign key links {target.full_name} with {names}. Join the table between them first.",
            f"Ninguna clave ajena así une {target.full_name} con {names}. Une antes la tabla intermedia.",
        )
    if len(ways) > 1:
        choices = "; ".join(f"to: {name}, via: [{', '.join(link.via)}]" for name, _, link in ways.values())
        raise Mistake(
            f"{target.full_name} can be joined in several ways. Choose one: {choices}.",
            f"{target.full_name} se puede unir de varias formas. Elige una: {choices}.",
        )
    [((parent, pairs), (_, table, link))] = ways.items()
    many_parents = not is_unique(table, [theirs for _, theirs in pairs])
    return relation(target, alias).model_copy(
        update={"parent": parent, "pairs": pairs, "many_per_parent": link.many, "many_parents": many_parents}
    )
