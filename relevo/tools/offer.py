"""The one place that decides which tools a caller sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.tools.gate import own_tools
from relevo.tools.tool import Tool

CAPABILITY_TOOLS = ("find_capability", "run_capability")
DOCUMENT_TOOLS = ("search", "fetch")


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
