"""A person's own conversations."""

import textwrap
from uuid import UUID

from sqlalchemy import select

from infra.errors import NotFound
from infra.text import visible
from relevo.chat.assistant import CHAT_USE
from relevo.chat.tables import Conversation, Turn
from relevo.identity.actor import Actor
from relevo.runtime import Work

TITLE_CHARACTERS = 60


def title_from(question: str) -> str:
    words = " ".join(visible(question[:1000]).split())
    if len(words) <= TITLE_CHARACTERS:
        return words
    return f"{textwrap.wrap(words, TITLE_CHARACTERS - 1)[0].rstrip('.,;:')}…"


async def get_conversation(work: Work, actor: Actor, conversation_id: UUID, *, lock: bool = False) -> Conversation:
    actor.require(CHAT_USE)
    own = select(Conversation).where(Conversation.id == conversation_id, Conversation.person_id == actor.id)
    conversation = await work.db.scalar(own.with_for_update(key_share=True) if lock else own)
    if conversation is None:
        raise NotFound("You have no conversation with that id.", es="No tienes ninguna conversación con ese id.")
    return conversation


async def list_turns(work: Work, conversation: Conversation) -> list[Turn]:
    return list(await work.db.scalars(select(Turn).where(Turn.conversation_id == conversation.id).order_by("position")))
