"""Trying a draft: directly, or in a chat that only its builder has."""

from typing import Any

import orjson

from infra.errors import Invalid
from relevo.chat.turns import Question, Started, start_turn
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.sqltools.access import managed_tool
from relevo.sqltools.capabilities import RUN, running
from relevo.sqltools.definition import read_definition
from relevo.sqltools.published import trial_scope
from relevo.tools.gate import Call, Outcome, call_tool


async def try_draft(work: Work, actor: Actor, name: str, arguments: dict[str, Any]) -> Outcome:
    """Through the gate, as a real call would go: with its required arguments, its row scope and an audit row."""
    tool = await managed_tool(work, actor, name)
    return await call_tool(work, actor, Call(tool.name, _as_text(arguments), "panel", scope=trial_scope(tool.name)))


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
