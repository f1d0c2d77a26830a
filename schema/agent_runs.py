from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

import strawberry
from strawberry.scalars import JSON

from infra.errors import Language
from relevo.agents import runs, tables, timeline
from relevo.chat.remit import AGENTS_MANAGE
from relevo.identity.actor import Actor
from relevo.runtime import Runtime, Work
from schema.access import mutation, query, subscription
from schema.copying import copy
from schema.paging import Connection, connection


@strawberry.type
class AgentRun:
    id: UUID
    agent_id: UUID
    version: int
    trigger: str = strawberry.field(description="schedule, manual or rehearsal.")
    status: str = strawberry.field(description="running, delivered, no_findings or failed.")
    failure: str | None
    failure_code: str | None
    denied: list[str] = strawberry.field(description="Its tools that the owner could not use.")
    created_at: datetime
    started_at: datetime | None = strawberry.field(description="Null while it waits in line.")
    ended_at: datetime | None


@strawberry.type
class AgentRecipient:
    email: str
    fate: str = strawberry.field(description="sent, already_sent, not_a_recipient or rate_limited.")
    has_text: bool
    has_excel: bool
    reason: str | None


@strawberry.type
class AgentStep:
    kind: str = strawberry.field(description="call, condition or notice.")
    title: str = strawberry.field(description="The tool, the condition or the subject.")
    ok: bool | None = strawberry.field(description="Whether it worked, held or reached someone. Null while it runs.")
    text: str
    arguments: JSON | None
    rows: int | None
    recipients: list[AgentRecipient]


@strawberry.type
class AgentRunStory:
    run: AgentRun
    title: str
    text: str = strawberry.field(description="What was sent, or in a rehearsal would be.")
    timeline: list[AgentStep]


def run_in(language: Language, row: tables.AgentRun) -> AgentRun:
    failure = row.failure or {}
    return copy(AgentRun, row, failure=failure.get(language), failure_code=failure.get("code"))


def _story(language: Language, story: timeline.Story) -> AgentRunStory:
    def step(entry: timeline.Entry) -> AgentStep:
        told = [copy(AgentRecipient, one, reason=getattr(one.reason, language, None)) for one in entry.recipients]
        return copy(AgentStep, entry, recipients=told)

    steps = list(map(step, story.timeline))
    return AgentRunStory(run=run_in(language, story.run), title=story.agent.title, text=story.text, timeline=steps)


@query(AGENTS_MANAGE)
async def agent_runs(
    work: Work, actor: Actor, agent_id: UUID, first: int = 25, after: str | None = None
) -> Connection[AgentRun]:
    """Newest first."""
    return connection(await timeline.list_runs(work, actor, agent_id, first, after), partial(run_in, actor.language))


@query(AGENTS_MANAGE)
async def agent_run(work: Work, actor: Actor, id: UUID) -> AgentRunStory:
    """Only its agent's owner reads it."""
    return _story(actor.language, await timeline.story_of(work, actor, id))


@mutation(AGENTS_MANAGE)
async def run_agent(
    work: Work, actor: Actor, id: UUID, rehearsal: bool = False, request_id: str | None = None
) -> AgentRun:
    """Starts a run and returns at once. A rehearsal sends nothing and leaves no proposal.

    `requestId` is any text of your own: sending it again gives the same run, never a second one.
    """
    return run_in(actor.language, await runs.run_now(work, actor, id, rehearsal=rehearsal, request_id=request_id))


@mutation(AGENTS_MANAGE)
async def cancel_agent_run(work: Work, actor: Actor, id: UUID) -> AgentRun:
    return run_in(actor.language, await runs.cancel_run(work, actor, id))


@subscription(AGENTS_MANAGE)
async def agent_run_progress(runtime: Runtime, actor: Actor, id: UUID) -> AsyncGenerator[AgentRunStory, None]:
    """The run after each step, until it has ended."""
    async with aclosing(timeline.follow_run(runtime, actor, id)) as stories:
        async for story in stories:
            yield _story(actor.language, story)


FIELDS: dict[str, list[Any]] = {
    "Query": [agent_runs, agent_run],
    "Mutation": [run_agent, cancel_agent_run],
    "Subscription": [agent_run_progress],
}
