"""What the wizard shows while a tool is being built: the source's tables, and a definition's first rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from infra.errors import Invalid, TooLarge
from infra.sql import catalogue
from infra.sql.types import Table
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.sources.service import open_source
from relevo.sqltools import joins
from relevo.sqltools.access import TOOLS_MANAGE, read_source
from relevo.sqltools.calls import Runnable
from relevo.sqltools.definition import Definition, read_definition
from relevo.sqltools.plan import Plan
from relevo.sqltools.problems import BadDefinition, Problem
from relevo.sqltools.resolution import resolve
from relevo.tools.gate import valid_arguments
from relevo.tools.rules import cleaned

PREVIEW_ROWS = 20
_UNNAMED = {"name": "preview", "description": "Preview"}


@dataclass(frozen=True)
class Preview:
    problems: Sequence[Problem] = ()
    # These are set once the definition is valid, and the result if it ran.
    runnable: Runnable | None = None
    sql: str | None = None
    result: dict[str, Any] | None = None


async def source_tables(work: Work, actor: Actor, source: str) -> list[Table]:
    actor.require(TOOLS_MANAGE)
    return await read_source(work, await open_source(work, actor, source), lambda session: session.tables())


async def table_with_links(work: Work, actor: Actor, source: str, name: str) -> tuple[Table, list[joins.Link]]:
    """The table, and the ways to each one that a foreign key links it with."""
    tables = await source_tables(work, actor, source)
    table = catalogue.choose(tables, name)
    links = [link for target in tables for link in joins.links(table, target)]
    return table, sorted(links, key=lambda link: link.backwards)


async def plan_of(work: Work, actor: Actor, definition: Definition) -> Plan:
    actor.require(TOOLS_MANAGE)
    return await read_source(work, await open_source(work, actor, definition.source), partial(resolve, definition))


async def preview(work: Work, actor: Actor, given: Any, arguments: dict[str, Any], *, rows: bool = True) -> Preview:
    """A definition that has no name or description yet is previewed all the same, and no argument is required."""
    actor.require(TOOLS_MANAGE)
    if isinstance(given, dict):
        given = given | {key: value for key, value in _UNNAMED.items() if not given.get(key)}
    try:
        definition = read_definition(given)
        plan = await plan_of(work, actor, definition)
    except BadDefinition as bad:
        return Preview(bad.problems)
    runnable = Runnable("preview", definition, plan)
    optional = tuple(condition.model_copy(update={"required": False}) for condition in plan.conditions)
    lenient = Runnable("preview", definition, plan.model_copy(update={"conditions": optional}))
    try:
        valid = valid_arguments(lenient.tool.input, cleaned(arguments))
        sql = await lenient.sql(work, actor, valid)
        result = await lenient.first_rows(work, actor, valid, PREVIEW_ROWS) if rows else None
    except (Invalid, TooLarge) as error:
        return Preview([Problem("", str(error), error.es)], runnable)
    return Preview((), runnable, sql, cleaned(result.model_dump(mode="json")) if result else None)
