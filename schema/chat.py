from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from typing import Any, Self
from uuid import UUID

import strawberry
from strawberry.scalars import JSON

from relevo.chat import ratings, stream, tables, turns
from relevo.chat.assistant import CHAT_USE, assistants_of
from relevo.chat.quick_actions import quick_actions
from relevo.identity.actor import Actor
from relevo.runtime import Runtime, Work
from schema.access import Info, load, mutation, query, subscription
from schema.copying import copy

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


@strawberry.type(description="Where a figure came from. `start` and `end` count the answer's Unicode code points.")
class Figure:
    start: int
    end: int
    origin: str = strawberry.field(description="source, tool, calculation, question, conversation or context.")
    detail: str = strawberry.field(description="The source's title, the tool's name, or the calculation.")
    source_id: str | None


@strawberry.type
class Failure:
    code: str
    message: str


@strawberry.type
class Rating:
    stars: int
    reason: str
    is_shared: bool


@strawberry.type(description="A PDF from `POST /chat/attachments`. Its name stays when the file has expired.")
class Attachment:
    id: UUID
    name: str


@strawberry.type(description="A question and its reply. While it runs, its text comes from `turnEvents`.")
class Turn:
    id: UUID
    conversation_id: UUID
    question: str
    attachments: list[Attachment]
    status: tables.TurnStatus
    reply: str = strawberry.field(description="Markdown: the answer, then the sources consulted.")
    answer: str = strawberry.field(description="The reply without its list of sources.")
    sources: list[Source]
    figures: list[Figure]
    tools_used: list[str]
    model: str | None
    direct: bool = strawberry.field(description="Whether it was answered with no model.")
    input_tokens: int
    output_tokens: int
    failure: Failure | None
    created_at: datetime

    @strawberry.field
    async def rating(self, info: Info) -> Rating | None:
        rating = await load(info, ratings.ratings_of, self.id)
        return None if rating is None else copy(Rating, rating)

    @classmethod
    def of(cls, turn: tables.Turn) -> Self:
        return copy(
            cls,
            turn,
            status=tables.TurnStatus(turn.status),
            attachments=[Attachment(id=UUID(file["id"]), name=file["name"]) for file in turn.attachments],
            reply=turn.answer + turn.ending,
            sources=[Source(**source) for source in turn.sources],
            figures=[Figure(**figure) for figure in turn.figures],
            failure=Failure(code=turn.failure["error"], message=turn.failure["message"]) if turn.failure else None,
        )


@strawberry.type(description="A ready question. Send its `message`, with its `id` as `quickAction`.")
class QuickAction:
    id: str
    label: str
    message: str


@strawberry.type
class Assistant:
    name: str
    quick_actions: list[QuickAction]


@strawberry.type(description="The same events as /chat/stream sends.")
class TurnEvent:
    number: int
    kind: str = strawberry.field(description="start, delta, reset, tool_call_pending, tool_result, done or error.")
    data: JSON


@query(CHAT_USE)
async def assistants(work: Work, actor: Actor) -> list[Assistant]:
    return [
        Assistant(name=name, quick_actions=[copy(QuickAction, one) for one in await quick_actions(work, actor, name)])
        for name in assistants_of(work, actor)
    ]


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
    quick_action: str | None = None,
    attachments: list[UUID] | None = None,
) -> Turn:
    """Starts a turn and returns at once. The same `requestId` never makes a second turn."""
    started = await turns.start_turn(
        work,
        actor,
        turns.Question(message, conversation_id, assistant, scope, request_id, quick_action, attachments or ()),
    )
    return Turn.of(await turns.get_turn(work, actor, started.turn_id))


@mutation(CHAT_USE)
async def regenerate_turn(work: Work, actor: Actor, id: UUID, request_id: str | None = None) -> Turn:
    """Starts a turn that takes the place of a conversation's last."""
    started = await turns.regenerate_turn(work, actor, id, request_id)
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
    "Query": [assistants, turn],
    "Mutation": [send_message, regenerate_turn, stop_turn],
    "Subscription": [turn_events],
}
