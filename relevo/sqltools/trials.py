"""Trying a draft: against its checks, directly, or in a chat that only its builder has."""

from typing import Any

import orjson

from infra.errors import Invalid
from relevo.chat.turns import Question, Started, start_turn
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.sources.service import open_source
from relevo.sqltools.access import TOOLS_MANAGE, managed_tool, read_source
from relevo.sqltools.capabilities import RUN, running
from relevo.sqltools.checks import Check, run_checks
from relevo.sqltools.definition import read_definition
from relevo.sqltools.previews import plan_of
from relevo.sqltools.published import trial_scope
from relevo.sqltools.statements import Statements
from relevo.tools.gate import Call, Outcome, call_tool


async def check_definition(work: Work, actor: Actor, given: Any) -> list[Check]:
    """The checks that publishing would run. Nothing is saved."""
    actor.require(TOOLS_MANAGE)
    definition = read_definition(given)
    plan = await plan_of(work, actor, definition)
    reader = await open_source(work, actor, definition.source)
    statements = Statements(plan, reader.engine_kind, reader.dialect, reader.time_zone)
    return await read_source(work, reader, lambda session: list(run_checks(session, statements, actor)))


async def try_draft(work: Work, actor: Actor, name: str, arguments: dict[str, Any], published: bool = False) -> Outcome:
    """Through the gate, as a real call would go: with its required arguments, its row scope and an audit row."""
    tool = await managed_tool(work, actor, name)
    scope = None if published else trial_scope(tool.name)
    return await call_tool(work, actor, Call(tool.name, _as_text(arguments), "panel", scope=scope))


async def start_trial(work: Work, actor: Actor, name: str, message: str | None, arguments: dict[str, Any]) -> Started:
    """With no message the turn begins by running the draft, which needs no model."""
    tool = await managed_tool(work, actor, name)
    question = Question(message or read_definition(tool.draft).heading, scope=trial_scope(tool.name))
    first_call = {"name": RUN.name, "arguments": _as_text(running(tool.name, arguments))}
    return await start_turn(work, actor, question, first_call=None if message else first_call)


def _as_text(arguments: dict[str, Any]) -> str:
    try:
        return orjson.dumps(arguments).decode()
    except TypeError:
        raise Invalid(
            "The arguments have a value that JSON can't hold. Send long numbers as text.",
            es="Los argumentos tienen un valor que no cabe en JSON. Envía los números largos como texto.",
        ) from None
