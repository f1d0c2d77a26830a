"""For clients that send the whole conversation with each question, and no id for it."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID, uuid4

from sqlalchemy import func, select, true

from infra.text import storable
from relevo.chat.conversations import title_from, with_words
from relevo.chat.history import REMEMBERED_TURNS
from relevo.chat.prompt import Exchange
from relevo.chat.tables import Conversation, Turn, TurnStatus
from relevo.chat.turns import Question, Started, earlier_sending, start_turn
from relevo.identity.actor import Actor
from relevo.runtime import Work

CHANNEL = "api"
RECENT_CONVERSATIONS = 50


async def continue_thread(work: Work, actor: Actor, earlier: Sequence[Exchange], question: Question) -> Started:
    """Goes on with the stored conversation that these exchanges are, or else stores them as a new one."""
    if repeated := await earlier_sending(work, actor, question):
        return repeated
    earlier = [Exchange(storable(e.question).strip(), storable(e.answer).strip()) for e in earlier[-REMEMBERED_TURNS:]]
    if earlier:
        found = await _matching(work, actor, earlier, question) or await _imported(work, actor, earlier, question)
        question = replace(question, conversation_id=found)
    return await start_turn(work, actor, question, CHANNEL)


async def _matching(work: Work, actor: Actor, earlier: Sequence[Exchange], question: Question) -> UUID | None:
    recent = (
        select(Conversation.id)
        .where(
            Conversation.person_id == actor.id, ~Conversation.is_archived, Conversation.assistant == question.assistant
        )
        .order_by(Conversation.updated_at.desc())
        .limit(RECENT_CONVERSATIONS)
        .subquery()
    )
    turns = select(Turn.question, func.btrim(Turn.answer + Turn.ending, " \n")).where(~Turn.is_replaced)
    last = turns.where(Turn.conversation_id == recent.c.id).order_by(Turn.position.desc()).limit(1).lateral()
    ends_alike = select(recent.c.id).join(last, true()).where(last.c.question == earlier[-1].question)
    candidates: Sequence[UUID] = (await work.db.scalars(ends_alike)).all()
    for conversation_id in candidates:
        latest = turns.where(Turn.conversation_id == conversation_id).order_by(Turn.position.desc())
        stored = (await work.db.execute(latest.limit(REMEMBERED_TURNS))).all()
        if [Exchange(*row) for row in reversed(stored)] == earlier:
            return conversation_id
    return None


async def _imported(work: Work, actor: Actor, earlier: Sequence[Exchange], question: Question) -> UUID:
    owner = {"organisation_id": actor.organisation_id, "person_id": actor.id}
    words = with_words("", " ".join(exchange.question for exchange in earlier))
    title = title_from(earlier[0].question or question.message)
    conversation = Conversation(id=uuid4(), assistant=question.assistant, title=title, words=words, **owner)
    work.db.add(conversation)
    await work.db.flush()
    shared = {"conversation_id": conversation.id, "channel": CHANNEL, "status": TurnStatus.DONE.value, **owner}
    work.db.add_all(
        Turn(id=uuid4(), position=position, question=exchange.question, answer=exchange.answer, **shared)
        for position, exchange in enumerate(earlier, 1)
    )
    return conversation.id
