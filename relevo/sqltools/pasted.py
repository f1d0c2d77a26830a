"""A pasted query as the table of a tool. `infra.sql.select_only` has already proved it to be one SELECT."""

from collections.abc import Sequence

import sqlglot
from sqlalchemy import CTE, FromClause, TextualSelect, text
from sqlalchemy.sql import quoted_name
from sqlglot import exp


def as_subquery(sql: str, dialect: str, name: str) -> tuple[FromClause, list[CTE]]:
    """Sent as it was written, except where SQL Server forbids WITH and a bare ORDER BY inside a subquery."""
    hoisted = []
    if dialect == "tsql":
        tree = sqlglot.parse_one(sql, dialect)
        idle_order = None if tree.args.get("limit") or tree.args.get("offset") else tree.args.get("order")
        ctes = list(tree.ctes) if isinstance(tree, exp.Query) else []
        for cte in ctes:
            hoisted.append(_verbatim(cte.this.sql(dialect)).cte(quoted_name(cte.args["alias"].sql(dialect), False)))
        for clause in filter(None, [idle_order, ctes and ctes[0].parent]):
            clause.pop()
            sql = tree.sql(dialect)
    return _verbatim(sql).subquery(name), hoisted


def own_order(sql: str, dialect: str, columns: Sequence[str]) -> list[tuple[str, bool]]:
    """Its ORDER BY as columns of its result, each with whether it descends. An engine may drop a subquery's."""
    tree = sqlglot.parse_one(sql, dialect)
    selected = tree.selects if isinstance(tree, exp.Query) and len(tree.selects) == len(columns) else []
    by_name = {name.lower(): name for name in columns}
    order = []
    for key in tree.args["order"].expressions if tree.args.get("order") else ():
        same = [name for name, item in zip(columns, selected, strict=False) if item.unalias() == key.this]
        if key.this.is_int and 1 <= key.this.to_py() <= len(columns):
            same = [columns[key.this.to_py() - 1]]
        elif isinstance(key.this, exp.Column) and not key.this.table and key.this.name.lower() in by_name:
            same = [by_name[key.this.name.lower()]]
        if not same:
            return []
        order.append((same[0], bool(key.args.get("desc"))))
    return order


def _verbatim(sql: str) -> TextualSelect:
    # SQLAlchemy would take `:30` in a time for a parameter.
    return text(sql.replace(":", r"\:")).columns()
