from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from typing import Any, Self
from uuid import UUID

import strawberry
from strawberry.scalars import JSON

from relevo.chat import conversations, stream, tables, turns
from relevo.chat.assistant import CHAT_USE
from relevo.identity.actor import Actor
from relevo.runtime import Runtime, Work
from schema.access import mutation, query, subscription

TurnStatus = strawberry.enum(tables.TurnStatus)


@strawberry.type(description="Something that a turn retrieved. `number` is set if the reply cites it, as [number].")
class Source:
    kind: str
    id: str
    title: str
    section: str
    page: int | None
    url: str
    number: int | None


@strawberry.type
class Failure:
    code: str
    message: str


@strawberry.type(description="A question and its reply. While it runs, its text comes from `turnEvents`.")
class Turn:
    id: UUID
    conversation_id: UUID
    question: str
    status: tables.TurnStatus
    reply: str = strawberry.field(description="Markdown: the answer, then the sources consulted.")
    answer: str = strawberry.field(description="The reply without its list of sources.")
    sources: list[Source]
    tools_used: list[str]
    model: str | None
    direct: bool = strawberry.field(description="Whether it was answered with no model.")
    input_tokens: int
    output_tokens: int
    failure: Failure | None
    created_at: datetime

    @classmethod
    def of(cls, turn: tables.Turn) -> Self:
        return cls(
            id=turn.id,
            conversation_id=turn.conversation_id,
            question=turn.question,
            status=tables.TurnStatus(turn.status),
            reply=turn.answer + turn.ending,
            answer=turn.answer,
            sources=[Source(**source) for source in turn.sources],
            tools_used=turn.tools_used,
            model=turn.model,
            direct=turn.direct,
            input_tokens=turn.input_tokens,
            output_tokens=turn.output_tokens,
            failure=Failure(code=turn.failure["error"], message=turn.failure["message"]) if turn.failure else None,
            created_at=turn.created_at,
        )


@strawberry.type
class Conversation:
    id: UUID
    title: str
    assistant: str
    scope: str | None
    turns: list[Turn]


@strawberry.type(description="The same events as /chat/stream sends.")
class TurnEvent:
    number: int
    kind: str = strawberry.field(description="start, delta, reset, tool_call_pending, tool_result, done or error.")
    data: JSON


@query(CHAT_USE)
async def assistants(work: Work, actor: Actor) -> list[str]:
    return list(work.runtime.catalogue.assistants)


@query(CHAT_USE)
async def conversation(work: Work, actor: Actor, id: UUID) -> Conversation:
    found = await conversations.get_conversation(work, actor, id)
    its_turns = [Turn.of(turn) for turn in await conversations.list_turns(work, found)]
    return Conversation(id=found.id, title=found.title, assistant=found.assistant, scope=found.scope, turns=its_turns)


@query(CHAT_USE)
async def turn(work: Work, actor: Actor, id: UUID) -> Turn:
    return Turn.of(await turns.get_turn(work, actor, id))


@mutation(CHAT_USE)
async def send_message(
    work: Work,
    actor: Actor,
    message: str,
    conversation_id: UUID | None = None,
    assistant: str | None = None,
    scope: str | None = None,
    request_id: str | None = None,
) -> Turn:
    """Starts a turn and returns at once. The same `requestId` never makes a second turn."""
    started = await turns.start_turn(
        work, actor, turns.Question(message, conversation_id, assistant, scope, request_id)
    )
    return Turn.of(await turns.get_turn(work, actor, started.turn_id))


@mutation(CHAT_USE)
async def stop_turn(work: Work, actor: Actor, id: UUID) -> Turn:
    return Turn.of(await turns.stop_turn(work, actor, id))


@subscription(CHAT_USE)
async def turn_events(runtime: Runtime, actor: Actor, turn_id: UUID, after: int = 0) -> AsyncGenerator[TurnEvent, None]:
    """Each event after number `after`, once and in order, up to the turn's last."""
    async with aclosing(stream.follow(runtime, actor, turn_id, after)) as batches:
        async for batch in batches:
            for event in batch:
                yield TurnEvent(number=event.number, kind=event.kind, data=JSON(event.data))


FIELDS: dict[str, list[Any]] = {
    "Query": [assistants, conversation, turn],
    "Mutation": [send_message, stop_turn],
    "Subscription": [turn_events],
}
