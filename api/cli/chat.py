"""The `ask` command."""

from typing import TYPE_CHECKING, Annotated, Any
from uuid import UUID

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_runtime
from infra.errors import RelevoError

if TYPE_CHECKING:
    from relevo.runtime import Runtime


def ask(
    question: str,
    assistant: Annotated[str | None, typer.Option(help="The default is general.")] = None,
    conversation: Annotated[UUID | None, typer.Option(help="Go on with this conversation.")] = None,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask a question, and print the reply with its sources."""
    import asyncio

    from infra.temporal import Queue
    from relevo.chat.stream import last_event
    from relevo.chat.turns import Question, start_turn, stop_turn
    from relevo.diagnosis.service import require_worker
    from relevo.identity.rights import local_actor

    async def body(runtime: "Runtime") -> dict[str, Any]:
        async with runtime.work() as work:
            actor = await local_actor(work, acting_as)
            await require_worker(runtime, Queue.CHAT)
            started = await start_turn(work, actor, Question(question, conversation, assistant), "cli")
        try:
            last = await last_event(runtime, actor, started.turn_id)
        except asyncio.CancelledError:
            async with runtime.work() as work:
                await stop_turn(work, actor, started.turn_id)
            raise
        if last.kind == "error":
            raise RelevoError(last.data["message"])
        return last.data

    reply = with_runtime(body)
    show(reply, as_json, reply["reply"])
