"""`find_capability` and `run_capability`: however many tools there are, a model is offered these two."""

from collections.abc import Sequence
from typing import Annotated, Any

import orjson
from pydantic import BaseModel, BeforeValidator, Field
from sqlalchemy import select, update

from infra.errors import Unavailable
from relevo.chat.assistant import CHAT_USE, GENERAL
from relevo.chat.quick_actions import QuickAction
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.sqltools.calls import Runnable
from relevo.sqltools.published import is_draft, runnables
from relevo.sqltools.ranking import ranked
from relevo.sqltools.tables import SqlTool
from relevo.tools.rules import size
from relevo.tools.tool import Forward, Tool, ToolClass, ToolContext

FOUND = 5


class FindInput(BaseModel):
    query: str = Field(max_length=2_000, description="What you need to know, in the person's own words.")


class Capability(BaseModel):
    name: str
    title: str
    description: str
    input_schema: dict[str, Any]
    returns: dict[str, Any] = Field(description="The JSON Schemas of its result's `rows` and `totals`.")


class FindOutput(BaseModel):
    capabilities: list[Capability]


def _as_object(given: Any) -> Any:
    # Some models write a nested object as JSON text.
    return orjson.loads(given or "{}") if isinstance(given, str) or given is None else given


class RunInput(BaseModel):
    name: str = Field(description="The name that `find_capability` gave.")
    arguments: Annotated[dict[str, Any], BeforeValidator(_as_object)] = Field(
        {}, description="As its `input_schema` says."
    )


class RunOutput(BaseModel, extra="allow"):
    """The result of the capability that was run."""


async def quick_actions(work: Work, actor: Actor, assistant: str) -> list[QuickAction]:
    if assistant != GENERAL.name:
        return []
    return [
        QuickAction(
            f"tool:{tool.name}:{index}", action.label, action.label, RUN.name, running(tool.name, action.arguments)
        )
        for tool in (runnable.definition for runnable in await runnables(work, actor, None))
        for index, action in enumerate(tool.quick_actions)
    ]


def running(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments with which `run_capability` calls that tool."""
    return {"name": name, "arguments": arguments}


async def _find(context: ToolContext, arguments: FindInput) -> FindOutput:
    tools = await runnables(context.work, context.actor, None, context.scope)
    found = [tool for tool in tools if is_draft(tool.id)]
    published = tools[len(found) :]
    closeness = await _closeness(context, arguments.query, published) if len(published) > 1 else None
    found += [published[place] for place in ranked(arguments.query, [tool.stems for tool in published], closeness)]
    capabilities: list[Capability] = []
    room = context.result_bytes
    for capability in map(_capability, found[:FOUND]):
        # Whole ones only: a schema that was cut would mislead.
        if (room := room - size(capability.model_dump()) - 30) < 0 and capabilities:
            break
        capabilities.append(capability)
    return FindOutput(capabilities=capabilities)


def _capability(runnable: Runnable) -> Capability:
    tool = runnable.tool
    result = tool.output_schema["properties"]
    return Capability(
        name=tool.name,
        title=runnable.definition.heading,
        description=tool.description,
        input_schema=tool.input_schema,
        returns={"rows": result["rows"]["items"]["properties"], "totals": result["totals"]["properties"]},
    )


async def _closeness(context: ToolContext, question: str, tools: Sequence[Runnable]) -> list[float] | None:
    """None when there is no embedding model. A version is embedded the first time that it is searched."""
    import numpy as np

    work, embedder = context.work, context.work.runtime.embedder
    wanted = {f"{embedder.label} {tool.id}": tool for tool in tools}
    stored = select(SqlTool.vector_of, SqlTool.vector).where(
        SqlTool.organisation_id == context.actor.organisation_id, SqlTool.vector_of.in_(wanted)
    )
    try:
        asked = await embedder.embed_query(question)
        vectors = dict((await work.db.execute(stored)).all())
        missing = sorted(key for key in wanted if key not in vectors)
        made = await embedder.embed_passages([wanted[key].text for key in missing])
    except Unavailable:
        return None
    for key, vector in zip(missing, made, strict=True):
        vectors[key] = vector.tobytes()
        keep = update(SqlTool).where(SqlTool.published_id == wanted[key].id)
        await work.db.execute(keep.values(vector=vectors[key], vector_of=key))
    return [float(np.frombuffer(vectors[key] or b"", np.float32) @ asked) for key in wanted]


async def _run(_: ToolContext, arguments: RunInput) -> Forward:
    return Forward(arguments.name, arguments.arguments)


FIND = Tool(
    name="find_capability",
    description="Find the tools that read the organisation's databases: sales, customers, stock and the like. "
    f"Returns the {FOUND} closest, with their schemas. They may still not answer the question: read each one.",
    kind=ToolClass.READ,
    permission=CHAT_USE,
    input=FindInput,
    output=FindOutput,
    run=_find,
)

RUN = Tool(
    name="run_capability",
    description="Run a tool that `find_capability` returned. Its totals cover all matching rows, listed or not.",
    kind=ToolClass.READ,
    permission=CHAT_USE,
    input=RunInput,
    output=RunOutput,
    run=_run,
)
