from datetime import datetime
from typing import Any, Self
from uuid import UUID

import strawberry

from relevo.chat import conversations, ratings, tables
from relevo.chat.assistant import CHAT_USE
from relevo.chat.ratings import REVIEWS_MANAGE
from relevo.identity.actor import Actor
from relevo.runtime import Work
from schema.access import Info, load, mutation, query
from schema.chat import Turn
from schema.copying import copy
from schema.paging import Connection, connection


@strawberry.type(description="Its `turns` are oldest first, without those that were regenerated.")
class Conversation:
    id: UUID
    title: str
    assistant: str
    scope: str | None
    is_archived: bool
    updated_at: datetime

    @strawberry.field
    async def turns(self, info: Info) -> list[Turn]:
        return [Turn.of(turn) for turn in await load(info, conversations.turns_of, self.id) or ()]

    @classmethod
    def of(cls, conversation: tables.Conversation) -> Self:
        return copy(cls, conversation)


@strawberry.type(description="A rating of 1 or 2 stars.")
class Review:
    turn_id: UUID
    stars: int
    reason: str
    shared: bool = strawberry.field(description="If not, `author`, `question` and `reply` are null.")
    created_at: datetime
    resolved_at: datetime | None
    note: str
    model: str | None
    author: str | None
    question: str | None
    reply: str | None = strawberry.field(description="Also null if it drew on something that you may not read.")


@query(CHAT_USE)
async def conversation(work: Work, actor: Actor, id: UUID) -> Conversation:
    return Conversation.of(await conversations.get_conversation(work, actor, id))


@query(CHAT_USE)
async def conversations_(
    work: Work,
    actor: Actor,
    search: str = "",
    archived: bool = False,
    assistant: str | None = None,
    first: int = 25,
    after: str | None = None,
) -> Connection[Conversation]:
    """Yours, the latest first. `search` looks in titles and questions, whatever the case and accents."""
    page = await conversations.list_conversations(
        work, actor, search=search, archived=archived, assistant=assistant, first=first, after=after
    )
    return connection(page, Conversation.of)


@mutation(CHAT_USE)
async def rename_conversation(work: Work, actor: Actor, id: UUID, title: str) -> Conversation:
    return Conversation.of(await conversations.rename_conversation(work, actor, id, title))


@mutation(CHAT_USE)
async def archive_conversation(work: Work, actor: Actor, id: UUID, archived: bool = True) -> Conversation:
    return Conversation.of(await conversations.archive_conversation(work, actor, id, archived))


@mutation(CHAT_USE)
async def delete_conversation(work: Work, actor: Actor, id: UUID) -> UUID:
    """For good."""
    await conversations.delete_conversation(work, actor, id)
    return id


@mutation(CHAT_USE)
async def rate_turn(work: Work, actor: Actor, id: UUID, stars: int, reason: str = "", share: bool = False) -> Turn:
    """1 or 2 stars need a reason and go to review, with the question and reply only if `share`."""
    return Turn.of(await ratings.rate_turn(work, actor, id, stars, reason, share))


@query(REVIEWS_MANAGE)
async def reviews(
    work: Work, actor: Actor, resolved: bool = False, first: int = 25, after: str | None = None
) -> Connection[Review]:
    page = await ratings.list_reviews(work, actor, resolved=resolved, first=first, after=after)
    return connection(page, lambda review: copy(Review, review))


@mutation(REVIEWS_MANAGE)
async def resolve_review(work: Work, actor: Actor, turn_id: UUID, note: str = "", resolved: bool = True) -> UUID:
    await ratings.resolve_review(work, actor, turn_id, note, resolved)
    return turn_id


FIELDS: dict[str, list[Any]] = {
    "Query": [conversation, conversations_, reviews],
    "Mutation": [rename_conversation, archive_conversation, delete_conversation, rate_turn, resolve_review],
}
