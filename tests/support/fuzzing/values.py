"""Random arguments mostly meet "not found". These swap some for what the database holds, and some for hard values."""

import re
from functools import cache
from uuid import UUID

import graphql
from sqlalchemy import select

from infra.database import Base

HARD = {
    "String": [
        *("", " ", "\0", "a\0b", "%", "\\", "'", "../..", "\u202e", "İß", "²", "a" * 300, "é" * 9_000),
        *("0001-01-01", "9999-12-31", "9999-W52", "0001", "9" * 30, "W10=", "WzFd", "WzEsMV0=", "Europe", "UTC"),
    ],
    "ID": ["0", "-1", "²", "\0", str(2**31), str(2**63), "9" * 5_000],
    "Int": [0, -1, 1, 2**31 - 1, -(2**31)],
    "Float": [0.0, -1.0, 1e308, 5e-324],
    "Decimal": ["NaN", "sNaN", "Infinity", "-1", "0", "1e999999", "1e-999999", "9" * 40, "1.5"],
    "Date": ["0001-01-01", "0001-01-02", "1899-12-31", "9999-12-31", "9999-12-30"],
    "DateTime": [
        *("0001-01-01T00:00:00Z", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
        *("9999-12-31T23:59:59Z", "2026-03-29T02:30:00"),
    ],
}
_LEAVES = [None, True, [], {}, 2**70, 1e308, *HARD["String"], *HARD["Int"]]
_ALSO_IN = {"source": "code", "role": "name", "area": "name", "tool": "name", "into": "name", "person": "name"}


async def stored_values(work):
    """A few of each column's, by table and column."""
    found = {}
    for table in Base.metadata.tables.values():
        for row in (await work.db.execute(select(table).limit(6))).mappings():
            for column, value in row.items():
                if isinstance(value, UUID | int | dict) or (isinstance(value, str) and len(value) < 2_000):
                    found.setdefault((table.name, column), []).append(value)
    return found


class Chooser:
    def __init__(self, random, stored, pinned, today):
        self.random, self._stored, self._pinned, self._today = random, stored, pinned, today
        self.boldness = 0

    def begin_case(self):
        """A case with one hard value among good ones gets furthest."""
        self.boldness = self.random.choice([0.05, 0.2, 0.2, 0.5])

    def value(self, operation, name, kind, generated):
        if name in self._pinned:
            return self._pinned[name]
        if self.random.random() < self.boldness:
            return self.random.choice(HARD[kind]) if kind in HARD and self.random.random() < 0.7 else generated
        return self._plausible(operation, name, kind, generated)

    def _plausible(self, operation, name, kind, generated):
        usual = {"Int": self.random.choice([1, 5, 30]), "Decimal": "2", "Float": 40.0, "Date": self._today}
        if kind in usual or kind == "DateTime":
            return usual.get(kind, f"{self._today}T00:00:00Z")
        if name == "after":
            return None
        wanted = {"UUID": UUID, "ID": int, "String": str, "JSON": dict}.get(kind, ())
        own = "_".join(_words(name))
        columns = {"id"} if kind in ("UUID", "ID") else {own, _ALSO_IN.get(name)}
        places = [p for p, held in self._stored.items() if p[1] in columns and isinstance(held[0], wanted)]
        if not places:
            return f"prueba{self.random.randrange(999)}" if kind == "String" else generated
        table, column = max(places, key=lambda p: _likeness(operation, name, p[0]) + self.random.random() * 1.5)
        value = self.random.choice(self._stored[table, column])
        return self._spoiled(value) if isinstance(value, dict) else str(value)

    def _spoiled(self, value):
        """With one part replaced."""
        if not (isinstance(value, dict | list) and value and self.random.random() < 0.85):
            return self.random.choice(_LEAVES)
        copy = value.copy()
        key = self.random.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        copy[key] = self._spoiled(copy[key])
        return copy


def rewritten(schema, operation, document, chooser):
    """The GraphQL document with its arguments chosen again."""
    types = graphql.TypeInfo(schema)

    class Rewriter(graphql.Visitor):
        def leave_argument(self, node, *_):
            return type(node)(name=node.name, value=self.chosen(node.name.value, node.value))

        leave_object_field = leave_argument

        def chosen(self, name, node):
            kind = graphql.get_named_type(types.get_input_type())
            if not graphql.is_scalar_type(kind) or isinstance(node, graphql.NullValueNode):
                return node
            if isinstance(node, graphql.ListValueNode) and kind.name != "JSON":
                return graphql.ListValueNode(values=tuple(self.chosen(name, item) for item in node.values))
            value = chooser.value(operation, name, kind.name, graphql.value_from_ast_untyped(node))
            return literal(value[0] if isinstance(value, list) and kind.name != "JSON" else value)

    return graphql.print_ast(graphql.visit(graphql.parse(document), graphql.TypeInfoVisitor(types, Rewriter())))


def literal(value):
    if isinstance(value, dict):
        named = [(key, item) for key, item in value.items() if re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", key)]
        fields = (graphql.ObjectFieldNode(name=graphql.NameNode(value=k), value=literal(v)) for k, v in named)
        return graphql.ObjectValueNode(fields=tuple(fields))
    if isinstance(value, list):
        return graphql.ListValueNode(values=tuple(map(literal, value)))
    if isinstance(value, str):
        return graphql.StringValueNode(value=value)
    return graphql.parse_value("null" if value is None else str(value).lower())


@cache
def _words(name):
    return tuple(word.lower() for word in re.findall("[A-Z]?[a-z0-9]+", name))


@cache
def _likeness(operation, name, table):
    def stems(text):
        return {re.sub("(ies|s|y)$", "", word.replace("people", "person")) for word in _words(text)}

    own = stems(table)
    return 4 * len(own & stems(name)) + 2 * len(own & stems(operation)) - len(own - stems(operation) - stems(name))
