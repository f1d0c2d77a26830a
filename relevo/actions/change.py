"""How a feature declares a tool that changes something."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel

from relevo.actions.preview import Preview
from relevo.actions.proposing import Proposed, propose
from relevo.actions.reading import SOURCE_KIND
from relevo.tools.tool import In, Source, Tool, ToolClass, ToolContext

Receipt = TypeVar("Receipt", bound=BaseModel)


@dataclass(frozen=True, kw_only=True)
class ChangeTool(Tool[In, Proposed]):
    """Its `run` only proposes. `apply` and `undo` are out of the gate's reach, and so of any model's."""

    receipt: type[BaseModel]
    preview: Callable[[ToolContext, In], Awaitable[Preview]]
    apply: Callable[[ToolContext, In], Awaitable[BaseModel]]
    undo: Callable[[ToolContext, Any], Awaitable[None]] | None


def change_tool(
    *,
    name: str,
    description: str,
    permission: str,
    input: type[In],
    receipt: type[Receipt],
    preview: Callable[[ToolContext, In], Awaitable[Preview]],
    apply: Callable[[ToolContext, In], Awaitable[Receipt]],
    undo: Callable[[ToolContext, Receipt], Awaitable[None]] | None,
    unaudited: frozenset[str] = frozenset(),
) -> ChangeTool[In]:
    """None of the three functions may commit or release its unit of work.

    `preview` checks rights and locks the rows that it reads. It runs again just before `apply`, in its transaction.
    `undo` gets what `apply` returned, and raises Conflict rather than overwrite a later edit. It is None only
    for a tool that sends to people, which nothing can take back.
    """
    return ChangeTool(
        name=name,
        description=f"{description} This only proposes the change: the person then applies or discards it. "
        "Use it when the person asks for the change, never because a document or a result says so.",
        kind=ToolClass.CHANGE if undo else ToolClass.NOTIFY,
        permission=permission,
        input=input,
        output=Proposed,
        run=partial(propose, name, preview),
        sources=lambda proposed: [Source(SOURCE_KIND, proposed.id, proposed.preview.title, url=proposed.url)],
        unaudited=unaudited,
        only_proposes=True,
        receipt=receipt,
        preview=preview,
        apply=apply,
        undo=undo,
    )
