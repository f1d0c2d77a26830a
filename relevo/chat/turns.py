"""Starting, stopping and failing a turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid4

import orjson
from sqlalchemy import func, select, text

from infra.errors import Conflict, Invalid, NotFound, TooLarge
from infra.signals import announcement
from infra.temporal import Queue
from infra.text import storable, visible
from relevo.attachments.service import use
from relevo.chat import journal, wording
from relevo.chat.assistant import CHAT_USE, GENERAL, Lookup, get_assistant
from relevo.chat.backlog import require_room
from relevo.chat.closing import close
from relevo.chat.conversations import get_conversation, title_from, with_words
from relevo.chat.journal import Event, Pen, Reply
from relevo.chat.quick_actions import get_quick_action
from relevo.chat.tables import Conversation, Turn, TurnEvent, TurnStatus
from relevo.chat.transcript import Request, Said, as_source, load_rounds
from relevo.chat.writer import Writer
from relevo.identity.actor import Actor
from relevo.identity.rights import language_of
from relevo.outbox.service import request_workflow
from relevo.runtime import Work
from relevo.tools.tool import Source
from relevo.usage.quotas import count_question
from relevo.usage.tally import tally

MAX_QUESTION_CHARACTERS = 16_000
MAX_NAME_CHARACTERS = 200

_START = text("""
    WITH conversation AS (
        INSERT INTO conversations (id, organisation_id, person_id, assistant, scope, title, words)
        VALUES (:conversation_id, :organisation_id, :person_id, :assistant, :scope, :title, :words)
        ON CONFLICT (id) DO UPDATE
        SET updated_at = now(), scope = excluded.scope, words = excluded.words, is_archived = false
    ), turn AS (
        INSERT INTO turns (
            id, organisation_id, conversation_id, person_id, position, request_id, channel, question, first_call,
            attachments, last_event
        )
        VALUES (
            :id, :organisation_id, :conversation_id, :person_id, :position, :request_id, :channel, :question,
            CAST(:first_call AS jsonb), CAST(:attachments AS jsonb), 1
        )
        RETURNING id, conversation_id
    )
    INSERT INTO turn_events (turn_id, number, kind, data)
    SELECT id, 1, 'start', jsonb_build_object('turn_id', id, 'conversation_id', conversation_id) FROM turn
""")


@dataclass(frozen=True)
class Question:
    message: str
    conversation_id: UUID | None = None
    assistant: str | None = None
    scope: str | None = None
    # Chosen by the client. Sending it again returns the turn that it already made.
    request_id: str | None = None
    quick_action: str | None = None
    attachments: Sequence[UUID] = ()


@dataclass(frozen=True)
class Started:
    turn_id: UUID
    conversation_id: UUID


async def start_turn(
    work: Work, actor: Actor, question: Question, channel: str = "chat", *, first_call: dict[str, Any] | None = None
) -> Started:
    """Once this commits, the turn will end, whatever crashes."""
    actor.require(CHAT_USE)
    message = _checked(question)
    if repeated := await earlier_sending(work, actor, question):
        return repeated
    await require_room(work)
    assistant, scope, position, words = question.assistant or GENERAL.name, question.scope, 1, ""
    if question.conversation_id:
        conversation = await get_conversation(work, actor, question.conversation_id, lock=True)
        position = await _next_position(work, conversation, question.assistant)
        assistant, scope, words = conversation.assistant, question.scope or conversation.scope, conversation.words
    chosen = get_assistant(work, actor, assistant)
    if scope and chosen.check_scope:
        await chosen.check_scope(work, actor, scope)
    lookup = chosen.shortcut(message)
    if question.quick_action:
        action = await get_quick_action(work, actor, assistant, question.quick_action)
        lookup = Lookup(action.tool, action.arguments)
    if lookup:
        first_call = {"name": lookup.tool, "arguments": orjson.dumps(lookup.arguments).decode()}
    attached = [{"id": file.id, "name": file.name} for file in await use(work, actor, question.attachments)]
    started = Started(uuid4(), question.conversation_id or uuid4())
    await work.db.execute(
        _START,
        {
            "id": started.turn_id,
            "conversation_id": started.conversation_id,
            "organisation_id": actor.organisation_id,
            "person_id": actor.id,
            "assistant": assistant,
            "scope": scope,
            "title": title_from(message),
            "position": position,
            "request_id": question.request_id or None,
            "channel": channel,
            "question": message,
            "words": with_words(words, message),
            "attachments": orjson.dumps(attached).decode(),
            "first_call": first_call and orjson.dumps(first_call).decode(),
        },
    )
    await request_workflow(
        work, actor.organisation_id, "ChatTurn", Queue.CHAT, str(started.turn_id), id=started.turn_id
    )
    await count_question(work, actor, datetime.now(UTC), assistant, chosen.limits)
    await tally(work, actor, channel, "question", assistant)
    return started


async def regenerate_turn(work: Work, actor: Actor, turn_id: UUID, request_id: str | None) -> Started:
    """Asks a conversation's last question again. The new turn takes its place, and counts towards the quota."""
    turn = await get_turn(work, actor, turn_id)
    attachments = [UUID(file["id"]) for file in turn.attachments]
    again = Question(turn.question, turn.conversation_id, request_id=request_id, attachments=attachments)
    started = await start_turn(work, actor, again, first_call=turn.first_call)
    if (await get_turn(work, actor, started.turn_id)).position != turn.position + 1:
        raise Conflict("Only the last reply can be regenerated.", es="Solo se puede regenerar la última respuesta.")
    turn.is_replaced = True
    return started


async def get_turn(work: Work, actor: Actor, turn_id: UUID, *, lock: bool = False) -> Turn:
    """Only its author gets a turn: no role reads other people's conversations."""
    actor.require(CHAT_USE)
    own = select(Turn).where(Turn.id == turn_id, Turn.person_id == actor.id)
    turn = await work.db.scalar(own.with_for_update(key_share=True) if lock else own)
    if turn is None:
        raise no_such_turn()
    await close(work, [turn])
    return turn


def no_such_turn() -> NotFound:
    return NotFound("You have no turn with that id.", es="No tienes ningún turno con ese id.")


async def stop_turn(work: Work, actor: Actor, turn_id: UUID) -> Turn:
    """Ends the turn with the text that clients already have. It needs no worker, and is safe to repeat."""
    turn = await get_turn(work, actor, turn_id, lock=True)
    if turn.status != TurnStatus.RUNNING:
        return turn
    said = ""
    cited: list[Source] = []
    figures: list[dict[str, Any]] = []
    for event in await work.db.scalars(select(TurnEvent).where(TurnEvent.turn_id == turn_id).order_by("number")):
        if event.kind == "reset":
            said, cited, figures = "", [], []
        elif event.kind == "delta":
            said += event.data["content"]
            cited += [as_source(source) for source in event.data.get("sources", ())]
            figures += event.data.get("figures", ())
    rounds = await load_rounds(work, turn_id)
    writer = Writer(Pen(turn_id), turn.conversation_id, actor.language, rounds, Said(said, cited, figures), turn.shown)
    writer.write(("\n\n" if said else "") + wording.aside(wording.phrase("stopped", actor.language)))
    await writer.end(work, Request(calls=[], model=rounds[-1].request.model if rounds else None), TurnStatus.STOPPED)
    await work.db.execute(select(announcement(journal.stop_topic(turn_id))))
    await work.db.refresh(turn)
    return turn


async def fail_turn(work: Work, turn_id: UUID, code: str, en: str, es: str) -> None:
    """Withdraws the turn's text and ends it with an error, unless it has ended."""
    turn = await work.db.get(Turn, turn_id, with_for_update={"key_share": True})
    if turn is not None:
        failure = {"error": code, "message": es if await language_of(work, turn.person_id) == "es" else en}
        events = [Event("reset", {})] if turn.shown else []
        await journal.end(work, Pen(turn_id), turn.conversation_id, events, Reply(TurnStatus.FAILED, failure=failure))
        await work.db.execute(select(announcement(journal.stop_topic(turn_id))))


def _checked(question: Question) -> str:
    if len(question.message) > MAX_QUESTION_CHARACTERS:
        raise TooLarge(
            f"A message has at most {MAX_QUESTION_CHARACTERS} characters. Load a longer text as a document.",
            es=f"Un mensaje tiene {MAX_QUESTION_CHARACTERS} caracteres como máximo. Carga lo demás como documento.",
        )
    if any(
        name and (len(name) > MAX_NAME_CHARACTERS or not name.isprintable())
        for name in (question.scope, question.request_id)
    ):
        raise Invalid(
            f"A scope or a request id has at most {MAX_NAME_CHARACTERS} printable characters.",
            es=f"Un ámbito o un id de petición tiene como máximo {MAX_NAME_CHARACTERS} caracteres imprimibles.",
        )
    if not visible(question.message).strip():
        raise Invalid("The message is empty. Write a question.", es="El mensaje está vacío. Escribe una pregunta.")
    return storable(question.message).strip()


async def earlier_sending(work: Work, actor: Actor, question: Question) -> Started | None:
    if not (request_id := question.request_id):
        return None
    message = _checked(question)
    # A second sending waits here until the first has committed.
    await work.db.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(request_id, actor.id))))
    turn = await work.db.scalar(select(Turn).where(Turn.person_id == actor.id, Turn.request_id == request_id))
    if turn is not None and turn.question != message:
        raise Conflict(
            "That request id was used for another message. Give each message its own.",
            es="Ese id de petición se usó para otro mensaje. Usa uno distinto en cada mensaje.",
        )
    return None if turn is None else Started(turn.id, turn.conversation_id)


async def _next_position(work: Work, conversation: Conversation, assistant: str | None) -> int:
    if assistant not in (None, conversation.assistant):
        raise Conflict(
            f"This conversation is with the assistant {conversation.assistant}. Start a new one to change.",
            es=f"Esta conversación es con el asistente {conversation.assistant}. Empieza otra para cambiar.",
        )
    latest = select(Turn.position, Turn.status).where(Turn.conversation_id == conversation.id)
    position, status = (await work.db.execute(latest.order_by(Turn.position.desc()).limit(1))).one()
    if status == TurnStatus.RUNNING:
        raise Conflict(
            "The last message is still being answered. Wait for it, or stop it.",
            es="El último mensaje aún se está respondiendo. Espera a que termine o detenlo.",
        )
    return position + 1
