"""Starting and ending a run."""

from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID, uuid4, uuid5

from sqlalchemy import delete, func, select

from infra.errors import Conflict, NotFound, RateLimited, RelevoError, Unauthenticated
from infra.signals import announcement
from infra.text import storable
from relevo.actions.preview import Words
from relevo.actions.tables import Action
from relevo.agents import line
from relevo.agents.definition import Definition
from relevo.agents.scheduling import coming_runs, retimed
from relevo.agents.service import get_agent
from relevo.agents.tables import Agent, AgentRun, AgentVersion, RunStatus, Trigger
from relevo.chat import journal
from relevo.chat.remit import AGENT, AGENTS_MANAGE, Remit
from relevo.chat.tables import Conversation, Turn, TurnStatus
from relevo.chat.turns import fail_turn
from relevo.documents.reasons import reason_of
from relevo.identity.actor import Actor
from relevo.jobs.kind import Cancelled
from relevo.notices.incidents import report_failure, report_recovery
from relevo.notices.service import notify
from relevo.outbox.service import is_lost
from relevo.runtime import Work

KEPT = timedelta(days=90)
BY_HAND_PER_HOUR = 120
# Temporal's clock and this one's may differ. Runs are further apart than this.
_EARLY = timedelta(minutes=1)
_OVERDUE = timedelta(minutes=3)
_RUNNING = AgentRun.status == RunStatus.RUNNING


async def run_now(
    work: Work, actor: Actor, which: UUID | str, *, rehearsal: bool = False, request_id: str | None = None
) -> AgentRun:
    """Sending a `request_id` again returns the run that it already started."""
    agent = await get_agent(work, actor, which, lock=True)
    id = uuid5(agent.id, f"{rehearsal} {storable(request_id)}") if request_id else None
    if id and (repeated := await work.db.get(AgentRun, id)):
        return repeated
    recent = select(func.count()).select_from(AgentRun).join(Agent).where(Agent.owner_id == actor.id)
    recent = recent.where(AgentRun.trigger != Trigger.SCHEDULE, AgentRun.created_at > func.now() - timedelta(hours=1))
    if (await work.db.scalar(recent) or 0) >= BY_HAND_PER_HOUR:
        raise RateLimited(
            f"You can start {BY_HAND_PER_HOUR} runs an hour by hand. Try again later.",
            es=f"Puedes lanzar a mano {BY_HAND_PER_HOUR} ejecuciones por hora. Inténtalo más tarde.",
        )
    return await start(work, agent, Trigger.REHEARSAL if rehearsal else Trigger.MANUAL, id)


async def start_if_due(work: Work, agent_id: UUID, now: datetime) -> None:
    """However many times have passed, and however often this is called for them, one run starts.

    None does if another is under way.
    """
    agent = await retimed(work, agent_id, now)
    if agent and agent.next_run_at and agent.next_run_at <= now + _EARLY:
        (agent.next_run_at,) = coming_runs(agent.timed_by, max(now, agent.next_run_at), 1)
        if not await _is_running(work, agent):
            await start(work, agent, Trigger.SCHEDULE)


async def _is_running(work: Work, agent: Agent) -> bool:
    real = select(AgentRun.id).where(AgentRun.agent_id == agent.id, _RUNNING, AgentRun.trigger != Trigger.REHEARSAL)
    return await work.db.scalar(real) is not None


async def start(work: Work, agent: Agent, trigger: Trigger, id: UUID | None = None) -> AgentRun:
    """`agent` is locked. Once this commits, the run will end, whatever crashes."""
    if trigger is Trigger.MANUAL and await _is_running(work, agent):
        raise Conflict(
            "This agent is running now. Wait for it, or cancel that run.",
            es="Este agente se está ejecutando. Espera a que termine o cancela esa ejecución.",
        )
    definition = Definition.model_validate((await work.db.get_one(AgentVersion, (agent.id, agent.version))).definition)
    remit = Remit(
        tools=tuple(definition.reach),
        tokens=definition.limits.tokens or work.runtime.settings.turn_tokens,
        cost=definition.limits.cost,
        rehearsal=trigger is Trigger.REHEARSAL,
    )
    id, now = id or uuid4(), datetime.now(UTC)
    shared = {"id": id, "organisation_id": agent.organisation_id}
    turn = Turn(
        conversation_id=id,
        person_id=agent.owner_id,
        position=1,
        channel=AGENT,
        question=definition.instruction or "",
        remit=remit.model_dump(mode="json"),
        **shared,
    )
    for row in (Conversation(person_id=agent.owner_id, assistant=AGENT, title=agent.title, **shared), turn):
        work.db.add(row)
        await work.db.flush()
    run = AgentRun(
        agent_id=agent.id,
        version=agent.version,
        trigger=trigger,
        status=RunStatus.RUNNING,
        created_at=now,
        denied=[],
        **shared,
    )
    work.db.add(run)
    await (line.start_next(work, now) if trigger is Trigger.SCHEDULE else line.launch(work, run, now))
    return run


async def get_run(work: Work, actor: Actor, id: UUID) -> AgentRun:
    actor.require(AGENTS_MANAGE)
    if run := await work.db.scalar(select(AgentRun).join(Agent).where(AgentRun.id == id, Agent.owner_id == actor.id)):
        return run
    raise NotFound(
        "You have no such run, or it is no longer kept.", es="Esa ejecución no es tuya, o ya no se conserva."
    )


async def cancel_run(work: Work, actor: Actor, id: UUID) -> AgentRun:
    """It needs no worker, and is safe to repeat. What was already sent stays sent."""
    run = await get_run(work, actor, id)
    await fail(work, id, reason_of(Cancelled("Its owner cancelled it.", es="La canceló quien creó el agente.")))
    return run


async def lock_running(work: Work, id: UUID) -> AgentRun | None:
    """Whatever sends a notice or ends a run holds this, so nothing is sent once a cancellation has committed."""
    running = select(AgentRun).where(AgentRun.id == id, _RUNNING).with_for_update(key_share=True)
    return await work.db.scalar(running.execution_options(populate_existing=True))


async def announce(work: Work, id: UUID) -> None:
    await work.db.execute(select(announcement(journal.events_topic(id))))


async def fail(work: Work, id: UUID, reason: dict[str, Any]) -> None:
    if reason["code"] == Unauthenticated.code:
        reason = reason_of(Cancelled("Its owner was deactivated.", es="Se desactivó a quien creó el agente."))
    if run := await lock_running(work, id):
        await fail_turn(work, id, **reason)
        run.failure = reason
        await end(work, run, RunStatus.FAILED)


async def end(work: Work, run: AgentRun, status: RunStatus) -> None:
    """`run` is locked."""
    run.status, run.ended_at = status, datetime.now(UTC)
    await journal.end(work, journal.Pen(run.id), run.id, [], journal.Reply(TurnStatus.DONE))
    await announce(work, run.id)
    if run.trigger != Trigger.REHEARSAL:
        await _tell_owner(work, run)
    if run.trigger == Trigger.SCHEDULE:
        await line.start_next(work, run.ended_at)


async def _tell_owner(work: Work, run: AgentRun) -> None:
    """Of a failure only once, until the agent works again."""
    agent = await work.db.get_one(Agent, run.agent_id)
    thing, link = f"agent:{agent.id}", f"/panel/agents/runs/{run.id}"
    if not run.failure:
        await report_recovery(work, run.organisation_id, thing)
    elif run.failure["code"] != Cancelled.code:
        subject = Words(en=f"The agent “{agent.title}” is failing", es=f"El agente «{agent.title}» está fallando")
        body = Words(
            en=f"{run.failure['en']}\n\nYou won't be told again until it has worked.",
            es=f"{run.failure['es']}\n\nNo se te avisará de nuevo hasta que haya funcionado.",
        )
        await report_failure(work, run.organisation_id, thing, agent.owner_id, subject, body, link)
    if await has_proposals(work, run.id):
        subject = Words(en=f"“{agent.title}” proposes a change", es=f"«{agent.title}» propone un cambio")
        body = Words(en="Nothing changes until you apply it.", es="Nada cambia hasta que lo apliques.")
        await notify(work, run.organisation_id, [agent.owner_id], f"agent-run:{run.id}", subject, body, link=link)


async def has_proposals(work: Work, id: UUID) -> bool:
    return await work.db.scalar(select(Action.id).where(Action.origin_id == id).limit(1)) is not None


async def fail_lost_runs(work: Work, _now: datetime) -> int:
    """One whose workflow was terminated, or lost with Temporal's data, would hold up its agent for ever."""
    interrupted = RelevoError(
        "The run was interrupted and could not be resumed.", es="La ejecución se interrumpió y no pudo reanudarse."
    )
    for id in (await work.db.scalars(select(AgentRun.id).where(_RUNNING, AgentRun.started_at.is_not(None)))).all():
        if await is_lost(work, id):
            await fail(work, id, reason_of(interrupted))
            return 1
    return 0


async def start_overdue(work: Work, now: datetime) -> int:
    """For a time that Temporal never told of: it had lost the schedule, or was down for over a week."""
    if id := await work.db.scalar(select(Agent.id).where(Agent.next_run_at < now - _OVERDUE).limit(1)):
        await start_if_due(work, id, now)
    return int(id is not None)


async def expire_runs(work: Work, now: datetime) -> int:
    old = select(AgentRun.id).where(AgentRun.ended_at < now - KEPT).limit(500)
    gone = delete(Conversation).where(Conversation.id.in_(old)).returning(Conversation.id)
    return len((await work.db.scalars(gone)).all())
