"""The work of a run around the model's loop: its start, its fixed steps and its report. Each is safe to repeat."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import orjson

from infra.errors import Forbidden, Invalid, RelevoError
from infra.models.types import ToolCall
from relevo.agents import expressions, runs
from relevo.agents.definition import Definition, Step
from relevo.agents.dispatch import IMPERSONAL, Finding, Message, add_entries, findings_in, last_table, send
from relevo.agents.expressions import Values
from relevo.agents.tables import AgentRun, AgentVersion, RunStatus
from relevo.agents.timeline import Entry, entries_of
from relevo.agents.vetting import arguments_of
from relevo.chat import journal, remit
from relevo.chat.calls import StepCall, run_call
from relevo.chat.tables import Turn, TurnStatus
from relevo.chat.transcript import Request, Round, load_rounds, said_in
from relevo.documents.reasons import reason_of
from relevo.identity.actor import Actor
from relevo.identity.rights import load_actor
from relevo.jobs.kind import Cancelled
from relevo.notices.service import Fate
from relevo.runtime import Runtime, Work
from relevo.sqltools.problems import Mistake
from relevo.tools.offer import Audience, offered_tools
from relevo.tools.tool import Tool

# After any step that the model can take.
_REPORT_STEP = 1_000_000
_NOTHING_TO_REPORT = re.compile(r"\W*NO[\\_ ]+FINDINGS(\W|\[\d+\])*", re.I)
_LACKING = {"en": "Could not be consulted: {}.", "es": "No se pudo consultar: {}."}


class CallFailed(RelevoError):
    code = "tool_failed"


class Undelivered(RelevoError):
    code = "undelivered"


@dataclass(frozen=True)
class Plan:
    """A run that has ended has nothing in it."""

    minutes: float = 1
    fixed_steps: int = 0
    # Times that the model may ask for tools. None with no instruction.
    rounds: int | None = None


@dataclass(frozen=True)
class _State:
    run: AgentRun
    definition: Definition
    recipients: list[dict[str, Any]]
    turn: Turn
    owner: Actor
    rounds: list[Round]


async def _load(work: Work, id: UUID) -> _State | None:
    """With the rights that the owner has now. None once the run has ended."""
    run = await work.db.get(AgentRun, id)
    if run is None or run.status != RunStatus.RUNNING:
        return None
    version, turn = await work.db.get_one(AgentVersion, (run.agent_id, run.version)), await work.db.get_one(Turn, id)
    if turn.status in (TurnStatus.STOPPED, TurnStatus.FAILED):
        raise Cancelled("The run was stopped.", es="La ejecución se detuvo.")
    owner = await load_actor(work, turn.person_id)
    owner.require(remit.AGENTS_MANAGE)
    definition = Definition.model_validate(version.definition)
    return _State(run, definition, version.recipients, turn, owner, await load_rounds(work, id))


async def _usable(work: Work, state: _State) -> dict[str, Tool[Any, Any]]:
    return {one.name: one for one in await offered_tools(work, state.owner, Audience("chat", state.definition.reach))}


async def begin(work: Work, id: UUID) -> Plan:
    if (state := await _load(work, id)) is None:
        return Plan()
    run, definition, usable = state.run, state.definition, await _usable(work, state)
    run.denied = [name for name in definition.reach if name not in usable]
    if run.denied and not usable:
        await work.db.flush()
        await runs.fail(work, id, reason_of(_denied(run.denied)))
        return Plan()
    rounds = definition.limits.steps if definition.instruction else None
    return Plan(definition.limits.minutes, len(definition.steps), rounds)


def _denied(tools: Sequence[str]) -> Forbidden:
    return Forbidden(
        f"The agent's owner can't use {', '.join(tools)}: a permission was taken away, or the tool was withdrawn.",
        es=f"Quien creó el agente no puede usar {', '.join(tools)}: perdió un permiso, o la herramienta se retiró.",
    )


async def take_fixed_step(runtime: Runtime, id: UUID, index: int) -> bool:
    """Returns whether the run goes on."""
    try:
        return await _take_fixed_step(runtime, id, index)
    except Mistake as mistake:
        raise Invalid(f"Step {index + 1}: {mistake.en}", es=f"Paso {index + 1}: {mistake.es}") from None


async def _take_fixed_step(runtime: Runtime, id: UUID, index: int) -> bool:
    async with runtime.work() as work:
        locked = await runs.lock_running(work, id)
        if locked is None or (state := await _load(work, id)) is None:
            return False
        step, values = state.definition.steps[index], _values(state, index)
        tested = [_tested(index, condition, values) for condition in step.only_if]
        if tested and not any(entry.step == index for entry in entries_of(locked)):
            await add_entries(work, locked, tested)
        if not all(entry.ok for entry in tested):
            return bool(step.call or step.notify)
        if step.call and not any(round.step == index for round in state.rounds):
            if (tool := (await _usable(work, state)).get(step.call)) is None:
                raise _denied([step.call])
            call = ToolCall(f"step_{index}", step.call, orjson.dumps(arguments_of(step, tool, values)).decode())
            pending = journal.Event("tool_call_pending", {"id": call.id, "tool": call.name})
            pen = journal.Pen(id, index, 0)
            await journal.claim(work, pen)
            await journal.record_request(work, pen, [pending], Request(calls=[call], quick=True), 0)
    if step.call:
        await run_call(runtime, StepCall(id, index, 0))
        async with runtime.work(atomic=False) as work:
            if failed := _failed(await load_rounds(work, id), state.definition):
                raise _call_failed(failed)
    elif step.notify:
        title = state.definition.heading
        await send(runtime, state.run, state.owner, title, state.recipients, _message(state, index, step, values))
    return True


def _made(state: _State, before: int) -> list[tuple[str, Finding | None]]:
    """The calls of the earlier fixed steps, by name."""
    found = {round.step: finding for round in state.rounds for finding in findings_in([round])}
    steps = enumerate(state.definition.steps[:before])
    return [(step.name or step.call, found.get(index)) for index, step in steps if step.call]


def _values(state: _State, index: int) -> Values:
    zone = ZoneInfo(state.definition.time_zone or state.owner.time_zone)
    results = [(name, finding and finding.content) for name, finding in _made(state, index)]
    return Values(results, state.run.created_at.astimezone(zone).date(), state.owner.language)


def _tested(index: int, text: str, values: Values) -> Entry:
    condition = expressions.read_condition(text)
    found = values.at(condition.path)
    shown = "" if isinstance(found, list | dict) else expressions.rendered(f"{{{condition.path}}}", values)[:200]
    return Entry(step=index, kind="condition", title=text, ok=expressions.holds(condition, values), text=shown)


def _message(state: _State, index: int, step: Step, values: Values) -> Message:
    findings = [finding for _, finding in _made(state, index) if finding]
    # A later call's arguments may hold an earlier one's result, so any value at all draws on them all.
    draws_on = findings if expressions.paths_in(f"{step.notify} {step.message}") else []
    notes = [note for finding in draws_on if finding.is_table for note in finding.content["notes"]]
    body = "\n\n".join(filter(None, [expressions.rendered(step.message or "", values), *dict.fromkeys(notes)]))
    key = f"agent-run:{state.run.id}:{index}"
    if step.once_per:
        occasion = hashlib.sha256(expressions.rendered(step.once_per, values).encode()).hexdigest()
        key = f"agent:{state.run.agent_id}:{index}:{occasion}"
    return Message(index, key, expressions.rendered(step.notify or "", values), body, draws_on, last_table(findings))


def _failed(rounds: Sequence[Round], definition: Definition) -> dict[str, str]:
    """The agent's tools whose last call failed, each with its error's code. The error's text may quote data."""
    last = {round.request.calls[at].name: result for round in rounds for at, result in sorted(round.results.items())}
    return {
        name: orjson.loads(result.content)["error"]
        for name, result in last.items()
        if not result.ok and name in definition.reach
    }


def _call_failed(failed: Mapping[str, str]) -> CallFailed:
    which = ", ".join(f"{name} ({code})" for name, code in failed.items())
    return CallFailed(
        f"The call to {which} failed. The run's timeline says why.",
        es=f"Falló la llamada a {which}. Los pasos de la ejecución dicen por qué.",
    )


async def finish(runtime: Runtime, id: UUID) -> None:
    async with runtime.work(atomic=False) as work:
        if (state := await _load(work, id)) is None:
            return
    if state.turn.status == TurnStatus.DONE and (report := _report(runtime, state)):
        await send(runtime, state.run, state.owner, state.definition.heading, state.recipients, report)
    async with runtime.work() as work:
        if run := await runs.lock_running(work, id):
            await runs.end(work, run, await _outcome(work, run))


def _report(runtime: Runtime, state: _State) -> Message | None:
    """None if the model found nothing. That is believed only if it could look, because silence reads as all clear."""
    turn, denied, findings = state.turn, state.run.denied, findings_in(state.rounds)
    text = turn.answer[len(said_in(state.rounds).text) :].strip()
    nothing = _NOTHING_TO_REPORT.fullmatch(text)
    failed = _failed(state.rounds, state.definition)
    if failed and (nothing or not findings):
        raise _call_failed(failed)
    if nothing and denied:
        raise _denied(denied)
    if nothing and state.definition.reach and not findings:
        raise remit.NoReport(
            "The model said that there was nothing to report without calling any tool. Say in the instruction which.",
            es="El modelo dijo que no había nada que contar sin usar ninguna herramienta. Dile en la instrucción cuál.",
        )
    if nothing:
        return None
    cited = [source for source in turn.sources if source["number"]]
    sources = "\n".join(
        f"[{one['number']}] {' — '.join(dict.fromkeys(filter(None, [one['title'], one['section']])))}" for one in cited
    )
    lacking = _LACKING[state.owner.language].format(", ".join(missed)) if (missed := [*denied, *failed]) else ""
    ids = {source["id"] for source in cited}
    table = last_table([one for one in findings if one.is_table and one.content["id"] in ids]) or last_table(findings)
    return Message(
        _REPORT_STEP,
        f"agent-run:{turn.id}:report",
        state.definition.heading,
        "\n\n".join(filter(None, [text, sources, lacking])),
        findings,
        table,
        is_personal=bool(remit.keepers(runtime, state.definition.reach) or failed.keys() - IMPERSONAL),
    )


async def _outcome(work: Work, run: AgentRun) -> RunStatus:
    notices = [entry for entry in entries_of(run) if entry.kind == "notice"]
    for notice in notices:
        if not any(one.fate in (Fate.SENT, Fate.ALREADY_SENT) for one in notice.recipients):
            why = notice.recipients[0].reason
            raise Undelivered(
                f"No recipient could be sent the notice. {why and why.en}",
                es=f"No se pudo enviar el aviso a ningún destinatario. {why and why.es}",
            )
    found = any(notice.ok for notice in notices) or await runs.has_proposals(work, run.id)
    return RunStatus.DELIVERED if found else RunStatus.NO_FINDINGS
