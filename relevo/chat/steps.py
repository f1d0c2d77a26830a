"""One step of a turn: the model, or direct mode, either answers or asks for tools."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from uuid import UUID
from zoneinfo import ZoneInfo

import orjson
from sqlalchemy import select

from infra.errors import Forbidden, RateLimited, RelevoError, Unavailable
from infra.models.types import (
    Completion,
    Endpoint,
    Message,
    ToolCall,
    ToolSpec,
    ToolsUnsupported,
    Usage,
    WindowExceeded,
)
from infra.telemetry import metrics
from relevo.actions.outcomes import with_outcomes
from relevo.chat import journal, remit, wording
from relevo.chat.assistant import CHAT_USE, Assistant, Occasion, get_assistant
from relevo.chat.attached import READ_PDF, attached_to
from relevo.chat.direct import direct_step, lookups
from relevo.chat.grounds import Grounds
from relevo.chat.history import load_history, still_readable, vouching, without_reply
from relevo.chat.journal import Pen
from relevo.chat.prompt import Exchange, build_prompt, context, instructions, reply_tokens, room_in
from relevo.chat.remit import Remit
from relevo.chat.tables import Turn, TurnStatus
from relevo.chat.transcript import Request, Round, consulted, hidden_sources, load_rounds, said_in, withhold
from relevo.chat.writer import Superseded, Withheld, Writer
from relevo.identity.actor import Actor
from relevo.identity.rights import load_actor
from relevo.providers.service import CHAIN, ChosenModel
from relevo.runtime import Runtime, Work
from relevo.tools.offer import Audience, offered_tools
from relevo.usage.metering import TURNED_AWAY, affordable_model, charge, estimate

MAX_PARALLEL_CALLS = 16
_NOTHING = Usage(0, 0)
_NO_MORE_LOOKUPS = "This turn can make no more lookups. Answer now from the results, and say what is missing."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    turn_id: UUID
    number: int
    may_call_tools: bool = True
    # How many models of the chain have been given up on, and why the first was, in the reader's words.
    given_up: int = 0
    why: str | None = None
    # The next one has refused tools.
    without_tools: bool = False


@dataclass(frozen=True)
class StepOutcome:
    """With no calls and no failure, the turn has ended."""

    calls: int = 0
    # Why the model gave nothing usable, and whether asking it again may help.
    failure: str | None = None
    transient: bool = False
    retry_after: float | None = None
    refused_tools: bool = False


@dataclass(frozen=True)
class _Speaker:
    model: ChosenModel
    # What the assistant tells it about the person and the scope.
    told: str


@dataclass(frozen=True)
class _Brief:
    """All that the model is told."""

    system: str
    history: Sequence[Exchange]
    question: str
    rounds: Sequence[Round]
    tools: Sequence[ToolSpec]
    # The guard has had this turn retried, and what the attempt that it withheld in this step cost.
    corrected: bool = False
    wasted: Usage = _NOTHING
    # An agent's run: an apology would be delivered as if it were a report, so the turn fails instead.
    unattended: bool = False

    def messages(self, window: int) -> list[Message]:
        room = room_in(window) - len(orjson.dumps(self.tools))
        return build_prompt(self.system, self.history, self.question, self.rounds, room)


async def take_step(runtime: Runtime, step: Step, attempt: int) -> StepOutcome:
    """Safe to repeat: a step that was stored is not taken again, and a new attempt withdraws the last one's text."""
    try:
        return await _take_step(runtime, step, Pen(step.turn_id, step.number, attempt))
    except Superseded:
        async with runtime.work(atomic=False) as work:
            if await work.db.scalar(select(Turn.status).where(Turn.id == step.turn_id)) != TurnStatus.RUNNING:
                return StepOutcome()
            if stored := _stored(await load_rounds(work, step.turn_id), step):
                return stored
        raise Unavailable("A later attempt is writing this turn.") from None


async def _take_step(runtime: Runtime, step: Step, pen: Pen) -> StepOutcome:
    async with runtime.work(atomic=False) as work:
        turn = await journal.claim(work, pen)
        if turn is None:
            raise Superseded
        rounds = await load_rounds(work, step.turn_id) if (pen.step, pen.attempt) != (0, 1) else []
        if stored := _stored(rounds, step):
            return stored
        actor = await load_actor(work, turn.person_id)
        bounds = Remit.model_validate(turn.remit) if turn.remit else None
        actor.require(remit.AGENTS_MANAGE if bounds else CHAT_USE)
        assistant = remit.assistant_with(runtime, bounds) if bounds else get_assistant(work, actor, turn.assistant)
        tools = await offered_tools(work, actor, Audience("chat", assistant.tools))
        past = await load_history(work, turn.conversation_id, turn.position)
        direct = rounds[-1].request.direct if rounds else None
        speaker = direct or await _speaker_or_why_not(work, actor, step, assistant, turn.scope)
        endpoint = speaker.model.endpoint if isinstance(speaker, _Speaker) else None
        occasion = Occasion(step.turn_id, [one.id for one in past], turn.scope, endpoint)
        barred = await assistant.confidence.screen(work, actor, occasion) if assistant.confidence else set()
        past = [without_reply(one) if one.id in barred else one for one in past]
        earlier = [source for exchange in past for source in exchange.sources]
        sources = [*consulted(rounds).values(), *earlier]
        hidden = await hidden_sources(work, actor, sources)
        if assistant.unsendable and endpoint:
            hidden |= await assistant.unsendable(work, actor, endpoint, sources)
        withhold(rounds, {tool.name for tool in tools}, hidden)
        attached = await attached_to(work, actor, [*(f for one in past for f in one.attachments), *turn.attachments])
        question = await with_outcomes(work, actor, attached.told(turn.question), earlier)
        tools = [tool for tool in tools if tool.name != READ_PDF or attached.readable]

        writer = Writer(pen, turn.conversation_id, actor.language, rounds, said_in(rounds), turn.shown)
        writer.unanswered_since = turn.unanswered_since
        writer.afterword = await assistant.afterword(work, actor, occasion) if assistant.afterword else ""
        if assistant.confidence and endpoint:
            writer.provider = assistant.confidence.address(endpoint.url)
            if step.turn_id in barred:
                # Another provider's words and arguments may repeat what only it was to be sent.
                rounds = [round for round in rounds if round.request.provider == writer.provider]
        if turn.first_call and not rounds:
            await writer.request_tools(work, Request(calls=[ToolCall("quick_action", **turn.first_call)], quick=True))
            return StepOutcome(1)
        if isinstance(speaker, str):
            if bounds:
                raise remit.no_model(speaker, actor.language)
            return StepOutcome(
                await direct_step(work, pen, turn, actor, assistant, rounds, speaker, attached, writer.afterword)
            )
        model = speaker.model
        if not model.endpoint.calls_tools and not rounds:
            calls = lookups(pen, turn, assistant, attached)
            await writer.request_tools(work, Request(calls=calls, quick=True))
            return StepOutcome(len(calls))

    if bounds:
        bounds.require_room(model, rounds)
    has_room = bool(bounds) or sum(round.request.spent_tokens for round in rounds) < runtime.settings.turn_tokens
    may_call_tools = step.may_call_tools and model.endpoint.calls_tools and has_room
    specs = [ToolSpec(tool.name, tool.description, tool.input_schema) for tool in tools if may_call_tools]
    prompt = instructions(assistant.prompt)
    # The time of the question, so that every step of a turn starts with the same text.
    now = turn.created_at.astimezone(ZoneInfo(actor.time_zone))
    grounds = Grounds(prompt, now, question, vouching(past, hidden), rounds, assistant.tools, speaker.told)
    grounds.refuse_unfounded_calculations()
    parts = (prompt, context(actor, now), speaker.told, "" if may_call_tools else _NO_MORE_LOOKUPS)
    system = "\n\n".join(filter(None, parts))
    corrected = any(round.request.corrected for round in rounds)
    brief = _Brief(system, still_readable(past, hidden), question, rounds, specs, corrected, unattended=bool(bounds))
    if (pen.attempt or 0) > 1 and (withdrawn := turn.shown - len(said_in(rounds).text)) > 0:
        # The attempt that wrote that text died before it could count its call.
        await charge(
            runtime, actor, model, turn.channel, estimate(brief.messages(model.endpoint.window), " " * withdrawn)
        )
    return await _model_step(runtime, actor, model, turn.channel, brief, grounds, writer)


async def _speaker_or_why_not(
    work: Work, actor: Actor, step: Step, assistant: Assistant, scope: str | None
) -> _Speaker | str:
    to_pass, why = step.given_up, step.why
    for purpose in CHAIN:
        try:
            if (model := await affordable_model(work, actor, purpose)) is None:
                continue
            told = await assistant.brief(work, actor, scope, model.endpoint) if assistant.brief else ""
        except RateLimited as capped:
            return capped.message(actor.language)
        except Forbidden as refusal:
            why = why or refusal.message(actor.language)
            continue
        if (to_pass := to_pass - 1) < 0:
            endpoint = replace(
                model.endpoint,
                window=min(model.endpoint.window, assistant.window or model.endpoint.window),
                calls_tools=model.endpoint.calls_tools and not step.without_tools,
            )
            return _Speaker(replace(model, endpoint=endpoint), told)
    return why or wording.phrase("no_model", actor.language)


async def _model_step(
    runtime: Runtime, actor: Actor, model: ChosenModel, channel: str, brief: _Brief, grounds: Grounds, writer: Writer
) -> StepOutcome:
    """A turn's first fault is retried here, with a note, so that the model's words stay out of the workflow."""

    async def speak(on_text: Callable[[str], None]) -> Completion | RelevoError:
        try:
            return await _ask(runtime, model.endpoint, brief, on_text)
        except RelevoError as error:
            return error

    def used() -> Usage:
        reported = said.usage if isinstance(said, Completion) else None
        return reported or estimate(brief.messages(model.endpoint.window), writer.heard)

    said, guard = None, grounds.guard()
    try:
        with suppress(Withheld):
            said = await writer.stream(runtime, guard, speak)
        if isinstance(said, RelevoError):
            log.warning("The model %s failed: %s", model.endpoint.model, said)
            return StepOutcome(
                failure=said.message(actor.language),
                transient=isinstance(said, Unavailable),
                retry_after=said.retry_after,
                refused_tools=isinstance(said, ToolsUnsupported),
            )
        # The end of a reply that was cut short may be half a figure, so it stays unsaid.
        if said and said.finish != "length":
            writer.write_checked(guard.close(called=bool(said.calls and brief.tools)))
        usage = used()
        spent = Usage(brief.wasted.input + usage.input, brief.wasted.output + usage.output)
        if said and not guard.fault:
            if said.finish == "refusal" and brief.unattended:
                raise remit.declined()
            if said.refusal and not grounds.bear_out(said.refusal):
                said = replace(said, refusal="")
            request = _request(said, brief, spent)
            async with runtime.work(atomic=False) as work:
                return await _conclude(work, writer, actor, said, request)
    finally:
        # After the reply is out, so that counting delays no text.
        turned_away = isinstance(said, RelevoError) and not writer.heard
        await charge(runtime, actor, model, channel, TURNED_AWAY if turned_away else used())

    writer.start_over()
    metrics.GUARD_FAULTS.labels("gave_up" if brief.corrected else "retried").inc()
    if guard.fault and not brief.corrected:
        question = f"{brief.question}\n\n{guard.fault.note()}"
        brief = replace(brief, question=question, corrected=True, wasted=spent)
        return await _model_step(runtime, actor, model, channel, brief, grounds, writer)
    if brief.unattended:
        raise remit.unfounded()
    writer.write(wording.phrase("unfounded", actor.language))
    async with runtime.work(atomic=False) as work:
        last = Request(calls=[], model=model.endpoint.model, input_tokens=spent.input, output_tokens=spent.output)
        await writer.end(work, last)
    return StepOutcome()


def _stored(rounds: Sequence[Round], step: Step) -> StepOutcome | None:
    return next((StepOutcome(len(round.request.calls)) for round in rounds if round.step == step.number), None)


async def _ask(runtime: Runtime, endpoint: Endpoint, brief: _Brief, on_text: Callable[[str], None]) -> Completion:
    """When the provider says that its window is smaller than the setting, tries again with half."""
    window = endpoint.window
    while True:
        try:
            return await runtime.models.chat(
                endpoint, brief.messages(window), tools=brief.tools, max_tokens=reply_tokens(window), on_text=on_text
            )
        except WindowExceeded:
            if (window := window // 2) < 1000:
                raise


def _request(said: Completion, brief: _Brief, spent: Usage) -> Request:
    return Request(
        calls=list(said.calls[:MAX_PARALLEL_CALLS]) if brief.tools else [],
        text=said.text,
        reasoning=said.reasoning,
        model=said.model,
        input_tokens=spent.input if said.usage else 0,
        output_tokens=spent.output if said.usage else 0,
        spent_tokens=spent.input + spent.output,
        corrected=brief.corrected,
    )


async def _conclude(work: Work, writer: Writer, actor: Actor, said: Completion, request: Request) -> StepOutcome:
    if request.calls:
        await writer.request_tools(work, request)
        return StepOutcome(len(request.calls))
    wrote = bool(writer.text.strip())
    if said.finish == "refusal":
        declined = wording.aside(f"{wording.phrase('declined', actor.language)} {said.refusal}")
        writer.write(f"\n\n{declined}" if wrote else declined)
    elif not wrote:
        exhausted = said.finish == "length"
        failure = wording.phrase("exhausted" if exhausted else "empty", actor.language)
        return StepOutcome(failure=failure, transient=not exhausted)
    elif said.finish == "length":
        writer.write(f"\n\n{wording.aside(wording.phrase('cut', actor.language))}")
    await writer.end(work, request)
    return StepOutcome()
