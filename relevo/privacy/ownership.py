"""Which rows of a table are a person's or an organisation's, read from the foreign keys."""

from collections.abc import Collection, Iterator

from sqlalchemy import ColumnElement, Table, or_, select

from infra.database import Base
from relevo.privacy.holdings import Files, Holdings, Owner
from relevo.runtime import Runtime


def holdings_of(runtime: Runtime) -> list[Holdings]:
    return [feature.holdings for feature in runtime.catalogue.features if feature.holdings]


def owned(table: Table, owner: Owner, about: Collection[str] = ()) -> ColumnElement[bool] | None:
    """None if the table has no rows of that kind of owner.

    A row is its owner's if it names them, and if it names nobody, whoever's its parent row is. A row that outlives
    the person whom it names is theirs only in the tables of `about`.
    """
    root, id_ = ("people", owner.person_id) if owner.person_id else ("organisations", owner.organisation_id)
    if table.name == root:
        return table.c.id == id_
    if naming := [key for key in table.foreign_keys if key.column.table.name == root]:
        own = [key.parent == id_ for key in naming if key.ondelete == "CASCADE" or table.name in about]
        return or_(*own) if own else None
    for column in table.c:
        for key in () if column.nullable else column.foreign_keys:
            if (parent := owned(key.column.table, owner, about)) is not None:
                return column.in_(select(key.column).where(parent).correlate(None))
    return None


def owned_tables(owner: Owner, about: Collection[str] = ()) -> Iterator[tuple[Table, ColumnElement[bool]]]:
    """Parents first."""
    for table in Base.metadata.sorted_tables:
        if (rows := owned(table, owner, about)) is not None:
            yield table, rows


def table_of(files: Files) -> Table | None:
    if files.rows is None:
        return None
    (table,) = files.rows.get_final_froms()
    assert isinstance(table, Table)
    return table
