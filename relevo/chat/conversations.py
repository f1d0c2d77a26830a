"""A person's own conversations. No role reads anybody else's."""

import textwrap
from uuid import UUID

from sqlalchemy import Select, delete, func, select

from infra.errors import NotFound
from infra.signals import announcement
from infra.text import checked_name, storable, visible, words_of
from relevo.chat.assistant import CHAT_USE
from relevo.chat.closing import close
from relevo.chat.journal import events_topic, stop_topic
from relevo.chat.remit import AGENT
from relevo.chat.tables import Conversation, Turn, TurnStatus
from relevo.identity.actor import Actor
from relevo.paging import Page, page_of
from relevo.runtime import Work

TITLE_CHARACTERS = 60
MAX_SEARCH_WORDS = 10
# Of a conversation's distinct words, those that come after this many characters can't be searched for.
SEARCHABLE_CHARACTERS = 20_000


def title_from(question: str) -> str:
    words = " ".join(visible(question)[:1000].split())
    if len(words) <= TITLE_CHARACTERS:
        return words
    return f"{textwrap.wrap(words, TITLE_CHARACTERS - 1)[0].rstrip('.,;:')}…"


def with_words(known: str, text: str) -> str:
    return " ".join(dict.fromkeys([*known.split(), *words_of(text)]))[:SEARCHABLE_CHARACTERS]


def _own(actor: Actor) -> Select[Conversation]:
    actor.require(CHAT_USE)
    return select(Conversation).where(Conversation.person_id == actor.id, Conversation.assistant != AGENT)


async def get_conversation(work: Work, actor: Actor, conversation_id: UUID, *, lock: bool = False) -> Conversation:
    own = _own(actor).where(Conversation.id == conversation_id)
    conversation = await work.db.scalar(own.with_for_update(key_share=True) if lock else own)
    if conversation is None:
        raise NotFound("You have no conversation with that id.", es="No tienes ninguna conversación con ese id.")
    return conversation


async def list_conversations(
    work: Work, actor: Actor, *, search: str, archived: bool, assistant: str | None, first: int, after: str | None
) -> Page[Conversation]:
    """The latest first. A search finds those whose title or questions have all its words, or parts of words."""
    own = _own(actor).where(
        Conversation.is_archived == archived,
        *(Conversation.words.contains(word) for word in words_of(search)[:MAX_SEARCH_WORDS]),
    )
    if assistant is not None:
        own = own.where(Conversation.assistant == storable(assistant))
    return await page_of(work, own, [Conversation.updated_at, Conversation.id], first, after, descending=True)


async def turns_of(work: Work, conversation_ids: list[UUID]) -> dict[UUID, list[Turn]]:
    turns: dict[UUID, list[Turn]] = {id: [] for id in conversation_ids}
    current = select(Turn).where(Turn.conversation_id.in_(conversation_ids), ~Turn.is_replaced)
    found = (await work.db.scalars(current.order_by(Turn.position))).all()
    await close(work, found)
    for turn in found:
        turns[turn.conversation_id].append(turn)
    return turns


async def rename_conversation(work: Work, actor: Actor, conversation_id: UUID, title: str) -> Conversation:
    conversation = await get_conversation(work, actor, conversation_id, lock=True)
    conversation.title = checked_name(title)
    questions = select(func.string_agg(Turn.question, " ")).where(Turn.conversation_id == conversation.id)
    conversation.words = with_words(with_words("", conversation.title), await work.db.scalar(questions) or "")
    return conversation


async def archive_conversation(work: Work, actor: Actor, conversation_id: UUID, archived: bool) -> Conversation:
    """A new message brings it back."""
    conversation = await get_conversation(work, actor, conversation_id, lock=True)
    conversation.is_archived = archived
    return conversation


async def delete_conversation(work: Work, actor: Actor, conversation_id: UUID) -> None:
    """For good, with its turns, tool results, events and ratings. A turn that is running is abandoned."""
    conversation = await get_conversation(work, actor, conversation_id, lock=True)
    running = select(Turn.id).where(Turn.conversation_id == conversation.id, Turn.status == TurnStatus.RUNNING)
    if turn_id := await work.db.scalar(running):
        await work.db.execute(select(announcement(stop_topic(turn_id)), announcement(events_topic(turn_id))))
    await work.db.execute(delete(Conversation).where(Conversation.id == conversation.id))
