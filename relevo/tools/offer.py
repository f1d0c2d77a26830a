"""The one place that decides which tools a caller sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from relevo.chat.assistant import GENERAL
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.tools.gate import own_tools
from relevo.tools.tool import Tool, ToolClass

CAPABILITY_TOOLS = ("find_capability", "run_capability")
DOCUMENT_TOOLS = ("search", "fetch")
# The first two would reach every tool, the third needs an attachment, and an agent's owner fixes its recipients.
_NOT_FOR_AGENTS = (*CAPABILITY_TOOLS, "read_pdf", "send_notice")


@dataclass(frozen=True)
class Audience:
    kind: Literal["chat", "outside", "run"]
    # A chat's assistant's tools, or a run's own.
    asked: Sequence[str] = ()


def offered_names(work: Work, audience: Audience) -> Sequence[str]:
    """What the audience may call, whoever the person is. The gate then checks the person."""
    if audience.kind == "outside":
        return (*CAPABILITY_TOOLS, *DOCUMENT_TOOLS)
    if audience.kind == "chat":
        return audience.asked
    # With `run_capability` a run would reach every tool, and the other built-in ones need a conversation.
    built_in = work.runtime.catalogue.tools
    return [name for name in audience.asked if name in DOCUMENT_TOOLS or name not in built_in]


async def offered_tools(work: Work, actor: Actor, audience: Audience) -> list[Tool[Any, Any]]:
    """Those that this person may use right now, in a stable order."""
    names, tools = offered_names(work, audience), work.runtime.catalogue.tools
    if own := [name for name in names if name not in tools]:
        tools = {tool.name: tool for tool in await own_tools(work, actor, own)} | tools
    return [tools[name] for name in names if name in tools and actor.can(tools[name].permission)]


async def agent_tools(work: Work, actor: Actor) -> list[Tool[Any, Any]]:
    """Those that this person's agents may list: what reads, and what only proposes a change."""
    assistants = work.runtime.catalogue.assistants.values()
    confided = {name for one in assistants if one.confidence for name in one.tools} - set(GENERAL.tools)
    built_in = [
        tool
        for tool in work.runtime.catalogue.tools.values()
        if tool.name not in (*_NOT_FOR_AGENTS, *confided) and (tool.kind is ToolClass.READ or tool.only_proposes)
    ]
    return [tool for tool in (*await own_tools(work, actor), *built_in) if actor.can(tool.permission)]
