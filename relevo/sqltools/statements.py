"""A plan as SQLAlchemy Core statements. Values are always parameters, and names come only from the catalogue."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, lru_cache, partial
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import (
    CTE,
    ClauseElement,
    Dialect,
    FromClause,
    Select,
    and_,
    bindparam,
    case,
    column,
    func,
    not_,
    or_,
    select,
    table,
)
from sqlalchemy.sql import quoted_name
from sqlalchemy.sql.compiler import SQLCompiler

from infra.errors import Invalid
from infra.sql.types import Kind
from relevo.identity.actor import Actor
from relevo.sqltools import days
from relevo.sqltools.arguments import Comparison, comparisons
from relevo.sqltools.definition import Caller, Function, Op, Period
from relevo.sqltools.engines import ENGINES, Sql, cast, infix, raw
from relevo.sqltools.plan import TEMPORAL, Output, Plan, Term

# Which comparisons apply, by position, each with whether it is turned round.
Applied = tuple[tuple[int, bool], ...]
Query = Select[*tuple[Any, ...]]


@dataclass(frozen=True)
class Selection:
    """Which rows a call is about."""

    applied: Applied
    scoped: bool
    parameters: dict[str, Any]


class Bound(ClauseElement):
    """A compiled statement with one call's values. A session would otherwise compile it anew for each call."""

    def __init__(self, compiled: SQLCompiler, parameters: dict[str, Any]) -> None:
        self._compiled = copy(compiled)
        vars(self._compiled)["construct_expanded_state"] = partial(compiled.construct_expanded_state, parameters)

    def compile(self, *_: Any, **__: Any) -> Any:
        return self._compiled


class Statements:
    """One plan's SQL for one engine and zone. Statements are kept, so SQLAlchemy compiles each only once."""

    def __init__(self, plan: Plan, engine: str, dialect: Dialect, zone: str) -> None:
        self.plan = plan
        self.engine = ENGINES[engine](zone)
        self.zone = ZoneInfo(zone)
        self.comparisons = [part for condition in plan.conditions for part in comparisons(condition)]
        self._dialect = dialect
        self._compiled = lru_cache(maxsize=64)(lambda build, *key: build(*key).compile(dialect=dialect))

    def choose(self, arguments: Mapping[str, Any], caller: Actor | None, today: date | None = None) -> Selection:
        """`arguments` were read by the input model. Only a publish check has no caller, and so no row scope."""
        today = today or datetime.now(self.zone).date()
        applied, parameters = [], {}
        starts: dict[int, Any] = {}
        for index, part in enumerate(self.comparisons):
            value = arguments.get(part.name) if part.fixed is None else part.read(part.fixed)
            if value is None:
                continue
            applied.append((index, part.op is Op.EMPTY and not value))
            low, high = self._bounds(part, value, today)
            if part.condition.op is Op.BETWEEN and part.op is Op.AT_MOST:
                _in_order(part, starts.get(index - 1), high)
            starts[index] = low
            if part.type.kind is Kind.DATETIME_WITH_ZONE:
                low, high = self.engine.instant(low), self.engine.instant(high)
            parameters[f"low{index}"], parameters[f"high{index}"] = low, high
        if (scope := self.plan.scope) and caller:
            own = caller.email if scope.caller is Caller.EMAIL else caller.id
            parameters["caller"] = str(own) if scope.term.type.kind is Kind.TEXT else own
        return Selection(tuple(applied), caller is not None and scope is not None, parameters)

    def rows(self, chosen: Selection, limit: int) -> Bound:
        return self._keep(chosen, self._rows, min(limit, self.plan.top or limit))

    def totals(self, chosen: Selection) -> Bound:
        """One row: how many rows match, then each total."""
        return self._keep(chosen, self._totals)

    def group_count(self, chosen: Selection) -> Bound:
        return self._keep(chosen, self._group_count)

    def bound(self, query: Query, chosen: Selection) -> Bound:
        return Bound(query.compile(dialect=self._dialect), chosen.parameters)

    def limited(self, query: Query, limit: int) -> Query:
        return query.prefix_with(f"TOP {limit}") if self.engine.sqlglot == "tsql" else query.limit(raw(limit))

    def over(self, applied: Applied, scoped: bool, values: Sequence[Sql]) -> Query:
        """`values` over the matching rows, named c0, c1 and so on."""
        where = [self._negated(index) if negated else self.holds(index) for index, negated in applied]
        if scoped and (scope := self.plan.scope):
            owner, caller = self.value(scope.term), _parameter("caller")
            where.append(self.engine.is_email(owner, caller) if scope.term.type.kind is Kind.TEXT else owner == caller)
        labelled = (value.label(f"c{index}") for index, value in enumerate(values))
        return select(*labelled).select_from(self._joined).where(*where).add_cte(*self._pasted[1])

    def grouped(self, applied: Applied, scoped: bool, totals: Sequence[Sql]) -> Query:
        keys = [self.output(group) for group in self.plan.groups]
        # By position where it is allowed: MySQL does not always see that two expressions are the same.
        places = keys if self.engine.sqlglot == "tsql" else [raw(place + 1) for place in range(len(keys))]
        return self.over(applied, scoped, [*keys, *totals]).group_by(*places)

    def stored(self, position: int, name: str) -> Sql:
        return column(quoted_name(name, quote=True), _selectable=self._tables[position])

    def value(self, term: Term) -> Sql:
        """As it is shown: a date that is not one is NULL, and a quotient is rounded."""
        value = self._computed(term)
        return func.round(value, raw(term.type.scale)) if term.type.rounded else value

    def output(self, output: Output) -> Sql:
        if output.term is None:
            return self.engine.count(raw("*"))
        value, kind = self.value(output.term), output.term.type.kind
        if output.period:
            day = self.engine.day(value, kind)
            return day if output.period is Period.DAY else self.engine.start_of(output.period, day)
        match output.function:
            case None:
                return value
            case Function.COUNT:
                return self.engine.count(value)
            case Function.COUNT_DISTINCT:
                return self.engine.count(value.distinct())
            case Function.SUM:
                return func.sum(self._roomy(value, output.term))
            case Function.AVG if kind is not Kind.FLOAT:
                return func.round(func.avg(cast(value, self.engine.wide)), raw(output.type.scale))
        aggregate: Sql = getattr(func, output.function)(value)
        return aggregate

    def holds(self, index: int) -> Sql:
        part = self.comparisons[index]
        term, low, high = part.condition.term, _parameter(f"low{index}"), _parameter(f"high{index}")
        if part.op is Op.EMPTY:
            value = self.value(term)
            return (
                or_(value.is_(None), func.trim(value) == raw("''")) if term.type.kind is Kind.TEXT else value.is_(None)
            )
        # The bare column is compared, so that its index serves.
        value, usable = self._bare(term) if term.op == "column" else (self.value(term), None)
        from_start, after_start = value >= low, value > high
        to_end = value <= high
        if term.type.kind in (Kind.DATETIME, Kind.DATETIME_WITH_ZONE):
            after_start, to_end = value >= high, value < high
        match part.op:
            case Op.EQUALS | Op.NOT_EQUALS:
                test = and_(from_start, to_end) if term.type.kind in TEMPORAL else value == low
            case Op.IN:
                test = value.in_(bindparam(f"low{index}", expanding=True))
            case Op.CONTAINS:
                test = self.engine.contains(value, low)
            case _:
                ends = {Op.AT_LEAST: from_start, Op.AT_MOST: to_end, Op.GREATER_THAN: after_start}
                test = ends.get(part.op, value < low)
        test = test if usable is None else and_(test, usable)
        return or_(not_(test), self.value(term).is_(None)) if part.op is Op.NOT_EQUALS else test

    def _negated(self, index: int) -> Sql:
        return case((self.holds(index), raw(1)), else_=raw(0)) == raw(0)

    def _keep(self, chosen: Selection, build: Callable[..., Query], *more: object) -> Bound:
        return Bound(self._compiled(build, chosen.applied, chosen.scoped, *more), chosen.parameters)

    def _rows(self, applied: Applied, scoped: bool, limit: int) -> Query:
        plan = self.plan
        if plan.groups:
            # Sorted outside, because MySQL refuses an expression on a group's key in ORDER BY.
            groups = self.grouped(applied, scoped, list(map(self.output, plan.totals))).subquery("g")
            rows, keys = select(*groups.c), [groups.c[plan.fields.index(sort.output)] for sort in plan.order]
        else:
            rows = self.over(applied, scoped, list(map(self.output, plan.columns)))
            keys = [self.output(sort.output) for sort in plan.order]  # type: ignore[misc]
        for key, sort in zip(keys, plan.order, strict=True):
            rows = rows.order_by(*self.engine.sorted(key, descending=sort.descending, type=sort.output.type))
        return self.limited(rows, limit)

    def _totals(self, applied: Applied, scoped: bool) -> Query:
        return self.over(applied, scoped, [self.engine.count(raw("*")), *map(self.output, self.plan.totals)])

    def _group_count(self, applied: Applied, scoped: bool) -> Query:
        return select(self.engine.count(raw("*")).label("c0")).select_from(
            self.grouped(applied, scoped, []).subquery("g")
        )

    @cached_property
    def _pasted(self) -> tuple[FromClause | None, list[CTE]]:
        if self.plan.query is None:
            return None, []
        # Imported here because sqlglot is slow to load, and most tools have no pasted query.
        from relevo.sqltools.pasted import as_subquery

        return as_subquery(self.plan.query, self.engine.sqlglot, "t0")

    @cached_property
    def _tables(self) -> list[FromClause]:
        if self._pasted[0] is not None:
            return [self._pasted[0]]
        return [
            table(
                quoted_name(item.name, quote=True),
                schema=item.schema_name and quoted_name(item.schema_name, quote=True),
            ).alias(f"t{index}")
            for index, item in enumerate(self.plan.relations)
        ]

    @cached_property
    def _joined(self) -> FromClause:
        """Outer joins: a row is never lost because what it points to is missing."""
        joined = self._tables[0]
        for index, relation in list(enumerate(self.plan.relations))[1:]:
            pairs = (self.stored(index, own) == self.stored(relation.parent, other) for own, other in relation.pairs)
            joined = joined.outerjoin(self._tables[index], and_(*pairs))
        return joined

    def _bare(self, term: Term) -> tuple[Sql, Sql | None]:
        stored = self.stored(term.table, term.text)
        return self.engine.stored(stored, term.type), self.engine.is_usable(stored, term.type)

    def _computed(self, term: Term) -> Sql:
        if term.op == "number":
            return raw(f"({term.text})")
        if term.op == "column":
            value, usable = self._bare(term)
            return value if usable is None else case((usable, value))
        if term.operands[0].type.kind in TEMPORAL:
            return self.engine.days_between(*(self.engine.day(self.value(end), end.type.kind) for end in term.operands))
        left, right = (self._roomy(self._computed(operand), operand) for operand in term.operands)
        if term.type.kind is Kind.FLOAT:
            left, right = cast(left, self.engine.double), cast(right, self.engine.double)
        elif term.op == "/":
            left = cast(left, self.engine.wide)
        return infix(left, term.op, func.nullif(right, raw(0)) if term.op == "/" else right)

    def _roomy(self, value: Sql, term: Term) -> Sql:
        """Integers overflow, can't go below zero when unsigned, and lose their remainder. Decimals do none of it."""
        if term.type.kind is Kind.INTEGER and term.op in ("column", "number"):
            return cast(value, "DECIMAL(20, 0)")
        return value

    def _bounds(self, part: Comparison, value: Any, today: date) -> tuple[Any, Any]:
        kind = part.type.kind
        if part.op is Op.CONTAINS:
            value = self.engine.pattern(value)
        if kind not in TEMPORAL:
            return value, value
        stretch = days.read(value, today)
        if kind is Kind.DATE:
            whole = days.as_days(stretch, self.zone)
            return whole.first, whole.last
        return days.as_moments(stretch, self.zone, in_utc=kind is Kind.DATETIME_WITH_ZONE)


def _parameter(name: str) -> Sql:
    return bindparam(name)


def _in_order(end: Comparison, low: Any, high: Any) -> None:
    # Text is left alone: only the source knows its alphabet's order.
    if low is None or isinstance(low, str):
        return
    if low >= high if isinstance(low, datetime) else low > high:
        name = end.condition.name
        raise Invalid(
            f"{name}_from comes after {name}_to. Swap them.", es=f"{name}_from va después de {name}_to. Intercámbialos."
        )
