"""Runs as an administrator sees them: that one ran, its state and why it failed."""

from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import aliased

from infra.errors import Language
from relevo.actions.preview import Words
from relevo.agents import runs
from relevo.agents.tables import Agent, AgentRun, RunStatus, Trigger
from relevo.documents.reasons import reason_of
from relevo.identity.actor import Actor
from relevo.identity.tables import Person
from relevo.jobs.kind import JobKind, Rows, cancelled, job_rows
from relevo.runtime import Work


def _rows(organisation_id: int, language: Language) -> Rows:
    """A failure is listed until its agent runs again. A rehearsal's is only its owner's business."""
    later = aliased(AgentRun)
    ran_again = select(later.id).where(
        later.agent_id == Agent.id, later.created_at > AgentRun.created_at, later.trigger != Trigger.REHEARSAL
    )
    failed = AgentRun.status == RunStatus.FAILED
    return (
        job_rows(
            id=AgentRun.id,
            at=func.coalesce(AgentRun.ended_at, AgentRun.created_at),
            failed=failed,
            reason=AgentRun.failure[language].astext,
            person_id=Agent.owner_id,
            name=Agent.name,
            retriable=Person.is_active & ~Agent.is_paused,
        )
        .join_from(AgentRun, Agent)
        .join(Person, Person.id == Agent.owner_id)
        .where(AgentRun.organisation_id == organisation_id)
        .where(
            (AgentRun.status == RunStatus.RUNNING)
            | (failed & (AgentRun.trigger != Trigger.REHEARSAL) & ~ran_again.exists())
        )
    )


async def _cancel(work: Work, _: Actor, id: str) -> None:
    await runs.fail(work, UUID(id), reason_of(cancelled()))


async def _retry(work: Work, _: Actor, id: str) -> None:
    """With its owner's rights and recipients, as always."""
    run = await work.db.get_one(AgentRun, UUID(id))
    agent = await work.db.get_one(Agent, run.agent_id, with_for_update={"key_share": True})
    await runs.start(work, agent, Trigger.MANUAL)


RUNS = JobKind("agent", Words(en="Agent run", es="Ejecución de agente"), _rows, _cancel, _retry)
