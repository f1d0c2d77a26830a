"""Random definitions give, on both engines, what plain Python works out. SQL Server's SQL for them must parse."""

from datetime import UTC, date, datetime
from decimal import Decimal

import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy.dialects import mssql
from sqlglot import exp

from relevo.sqltools import reading
from relevo.sqltools.arguments import given_in, input_model
from relevo.sqltools.checks import failure_in, run_checks
from relevo.sqltools.definition import read_definition
from relevo.sqltools.resolution import resolve
from relevo.sqltools.results import output_model
from relevo.sqltools.statements import Statements
from relevo.tools.gate import valid_arguments
from tests.sqltools import oracle, shop

OWN_NUMBERS = ["quantity", "price", "quantity * price", "quantity * packs", "quantity / packs", "packs - quantity"]
NUMBERS = [*OWN_NUMBERS, "orders.amount", "orders.reference", "orders.huge", "orders.paid - orders.due"]
DATES = ["orders.due", "orders.placed", "orders.paid"]
# Lower-case ASCII, which every collation compares and sorts alike.
WORDS = ["orders.status", "customers.city"]
ANY = NUMBERS + DATES + WORDS
one_of = st.sampled_from


@st.composite
def filters(draw):
    if draw(st.integers(0, 5)) == 0:
        pieces = ["%", "0% ñ", "_", "a_b", "ÑANDÚ", "nandu", "\\", "[ok]/", "'", ":x", "."]
        return draw(st.tuples(st.just("orders.note"), st.just("contains"), one_of(pieces)))
    ops = ["equals", "not_equals", "greater_than", "at_least", "less_than", "at_most", "between", "in", "empty"]
    op = draw(one_of(ops))
    if op == "empty":
        return draw(one_of([*ANY, "orders.note"])), op, draw(st.booleans())
    column = draw(one_of(NUMBERS + WORDS if op == "in" else DATES * 2 + ANY))
    seen = {oracle.value_of(row, column) for row in oracle.JOINED} - {None}
    values = one_of(sorted({value.date() if isinstance(value, datetime) else value for value in seen}))
    several = st.lists(values, min_size=2, max_size=2).map(sorted)
    return column, op, draw(several if op in ("between", "in") else values)


totals = st.one_of(
    st.just(("count", None)),
    st.tuples(one_of(["sum", "avg"]), one_of(NUMBERS)),
    st.tuples(one_of(["min", "max", "count", "count_distinct"]), one_of(ANY)),
)
groups = st.one_of(
    st.tuples(one_of(DATES), one_of(["day", "week", "month", "year"])), st.tuples(one_of(WORDS + NUMBERS), st.none())
)


@st.composite
def tools(draw):
    form = draw(one_of(["groups", "groups", "list", "summary"]))
    tool = {
        "columns": draw(st.lists(one_of(ANY), min_size=1, max_size=3)) if form == "list" else [],
        "filters": draw(st.lists(filters(), max_size=2)),
        "groups": draw(st.lists(groups, min_size=1, max_size=2, unique=True)) if form == "groups" else [],
        "totals": draw(st.lists(totals, min_size=form == "summary", max_size=3)),
    }
    width = len(tool["columns"]) or (len(tool["groups"]) and len(tool["groups"]) + len(tool["totals"]))
    tool["order"] = draw(st.lists(st.tuples(st.integers(0, width - 1), st.booleans()), max_size=2)) if width else []
    tool["top"] = draw(one_of([None, 1, 5])) if tool["order"] else None
    return tool


def as_typed(value):
    return (
        [as_typed(item) for item in value]
        if isinstance(value, list)
        else value
        if isinstance(value, bool)
        else str(value)
    )


def written(tool, fixed):
    """The definition, and the arguments of a call. Every computed number is text, as some have over 15 digits."""
    fields = [{"column": column} for column in tool["columns"]] + [{"column": c, "by": by} for c, by in tool["groups"]]
    fields = [field | {"name": f"f{place}", "as_text": True} for place, field in enumerate(fields)]
    sums = [
        {"function": f, "column": c, "name": f"t{i}", "as_text": f in ("sum", "avg")}
        for i, (f, c) in enumerate(tool["totals"])
    ]
    conditions, arguments = [], {}
    for place, (column, op, value) in enumerate(tool["filters"]):
        conditions.append(
            {"column": column, "op": op, "name": f"a{place}"} | ({"value": as_typed(value)} if fixed else {})
        )
        names = [f"a{place}_from", f"a{place}_to"] if op == "between" else [f"a{place}"]
        arguments |= dict(zip(names, as_typed(value) if op == "between" else [as_typed(value)], strict=True))
    names = [field["name"] for field in fields + sums]
    return shop.definition(
        table="items",
        joins=["orders", "customers"],
        **{"columns" if tool["columns"] else "group_by": fields},
        filters=conditions,
        totals=sums,
        order_by=[{"by": names[place], "descending": descending} for place, descending in tool["order"]],
        top=tool["top"],
    ), ({} if fixed else arguments)


def like(expected, got):
    """A JSON value as the type that the oracle has in its place."""
    if got is None or expected is None or isinstance(expected, str):
        return got
    if isinstance(expected, datetime):
        moment = datetime.fromisoformat(got)
        return moment.astimezone(UTC) if moment.tzinfo else moment
    return date.fromisoformat(got) if isinstance(expected, date) else Decimal(str(got))


class Remembered:
    """The catalogue is read once for all the examples."""

    def __init__(self, session):
        self.engine_kind, self.table = session.engine_kind, {table.name: table for table in session.tables()}.get


async def test_random_definitions_equal_the_oracle(each_shop):
    reader = each_shop.default_reader

    def examples(session):
        catalogue = Remembered(session)

        @settings(max_examples=200)
        @given(tools(), st.booleans(), one_of([10**7, 10**7, 400]))
        def equal(tool, fixed, room):
            definition, arguments = written(tool, fixed)
            plan = resolve(read_definition(definition), catalogue)
            statements = Statements(plan, reader.engine_kind, reader.dialect, shop.ZONE)
            chosen = statements.choose(given_in(valid_arguments(input_model(plan), arguments)), None)
            found = reading.read(session, statements, chosen, room)

            rows, overall, matching = oracle.answer(**tool)
            assert (found.matching, found.listed, dict(found.unreadable)) == (matching, len(rows), {})
            assert list(map(like, overall, found.totals.values())) == overall
            assert room == 400 or not found.is_cut
            got = [list(map(like, expected, row.values())) for expected, row in zip(rows, found.rows, strict=False)]
            assert got == rows[: len(found.rows)]
            head = {"id": "", "title": "", "time_zone": "", "row_count": 0, "columns": [], "total_columns": []}
            output_model(plan).model_validate(head | {"rows": found.rows, "totals": found.totals}, strict=True)

        equal()

    await reader.read(examples)


async def test_sound_definitions_pass_their_checks(each_shop):
    reader = each_shop.default_reader

    def examples(session):
        catalogue = Remembered(session)

        @settings(max_examples=40)
        @given(tools())
        def passes(tool):
            own = [
                (f, c) for f, c in tool["totals"] if c in (None, *OWN_NUMBERS) or f in ("min", "max", "count_distinct")
            ]
            definition, _ = written(tool | {"totals": [("count", None), *own], "order": [], "top": None}, False)
            statements = Statements(
                resolve(read_definition(definition), catalogue), reader.engine_kind, reader.dialect, shop.ZONE
            )
            assert failure_in(run_checks(session, statements, None)) is None

        passes()

    await reader.read(examples)


def for_sql_server(plan, arguments=None, caller=None):
    statements = Statements(plan, "mssql", mssql.dialect(paramstyle="qmark"), shop.ZONE)
    chosen = statements.choose(arguments or {}, caller)
    bound = [statements.totals(chosen)] + ([statements.rows(chosen, 50)] if plan.columns or plan.groups else [])
    bound += [statements.group_count(chosen)] if plan.groups else []
    return [item.compile().construct_expanded_state() for item in bound]


async def test_sql_server_gets_t_sql(shops):
    catalogue = await shops["postgres"].default_reader.read(Remembered)

    @settings(max_examples=40)
    @given(tools())
    def parses(tool):
        plan = resolve(read_definition(written(tool, True)[0]), catalogue)
        for state in for_sql_server(plan):
            tree = sqlglot.parse_one(state.statement, "tsql")
            assert isinstance(tree, exp.Select)
            assert len(list(tree.find_all(exp.Placeholder))) == len(state.positional_parameters)
            assert not any(word in state.statement.upper() for word in ("LIMIT", "NULLS LAST", "DATE_TRUNC", " COUNT("))
            assert not any(inner.args.get("order") for inner in tree.find_all(exp.Select) if inner is not tree)

    parses()
