"""What a run has done, step by step, for its owner."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Any, Literal
from uuid import UUID

import orjson
from pydantic import BaseModel
from sqlalchemy import select, true

from relevo.actions.preview import Words
from relevo.agents.runs import get_run
from relevo.agents.service import get_agent
from relevo.agents.tables import Agent, AgentRun, RunStatus, Trigger
from relevo.chat.journal import events_topic
from relevo.chat.transcript import Round, load_rounds
from relevo.documents.following import follow
from relevo.identity.actor import Actor
from relevo.paging import Page, page_of
from relevo.runtime import Runtime, Work


class Recipient(BaseModel):
    email: str
    # A `notices.Fate`.
    fate: str
    has_text: bool
    has_excel: bool
    reason: Words | None = None


class Entry(BaseModel):
    """`ok` is whether the call worked, the condition held or the notice reached someone. None while it runs."""

    step: int
    kind: Literal["call", "condition", "notice"]
    # The tool, the condition or the subject.
    title: str
    ok: bool | None
    # The error or the change that a call gave, what a condition found, or the notice's body.
    text: str = ""
    arguments: Any = None
    rows: int | None = None
    recipients: list[Recipient] = []


@dataclass(frozen=True)
class Story:
    run: AgentRun
    agent: Agent
    timeline: list[Entry]

    @property
    def text(self) -> str:
        """What was sent, or in a rehearsal would be."""
        return "\n\n".join(entry.text or entry.title for entry in self.timeline if entry.kind == "notice")


def entries_of(run: AgentRun) -> list[Entry]:
    return [Entry.model_validate(entry) for entry in run.entries]


async def story_of(work: Work, actor: Actor, id: UUID) -> Story:
    run = await get_run(work, actor, id)
    entries = [*entries_of(run), *_calls(await load_rounds(work, id))]
    return Story(run, await work.db.get_one(Agent, run.agent_id), sorted(entries, key=lambda entry: entry.step))


async def follow_run(runtime: Runtime, actor: Actor, id: UUID) -> AsyncGenerator[Story, None]:
    async def read(work: Work, current: Actor) -> list[Story]:
        return [await story_of(work, current, id)]

    async for (story,) in follow(runtime, actor, events_topic(id), read, lambda s: s.run.status == RunStatus.RUNNING):
        yield story


async def list_runs(work: Work, actor: Actor, agent: UUID | str, first: int, after: str | None) -> Page[AgentRun]:
    runs = select(AgentRun).where(AgentRun.agent_id == (await get_agent(work, actor, agent)).id)
    return await page_of(work, runs, [AgentRun.created_at, AgentRun.id], first, after, descending=True)


async def last_runs(work: Work, agent_ids: list[UUID]) -> dict[UUID, AgentRun]:
    real = select(AgentRun.id).where(AgentRun.agent_id == Agent.id, AgentRun.trigger != Trigger.REHEARSAL)
    last = real.order_by(AgentRun.created_at.desc()).limit(1).lateral()
    ids = select(last.c.id).select_from(Agent).join(last, true()).where(Agent.id.in_(agent_ids))
    return {run.agent_id: run for run in await work.db.scalars(select(AgentRun).where(AgentRun.id.in_(ids)))}


def _calls(rounds: Sequence[Round]) -> list[Entry]:
    entries = []
    for round in rounds:
        for position, call in enumerate(round.request.calls):
            result = round.results.get(position)
            content = orjson.loads(result.content) if result else {}
            try:
                arguments = orjson.loads(call.arguments)
            except orjson.JSONDecodeError:
                arguments = call.arguments
            listed = content.get("results", content.get("rows"))
            failed = result is not None and not result.ok
            entries.append(
                Entry(
                    step=round.step,
                    kind="call",
                    title=call.name,
                    ok=result and result.ok,
                    text=content["message"] if failed else content.get("preview", {}).get("title", ""),
                    arguments=arguments,
                    rows=content.get("row_count", len(listed) if isinstance(listed, list) else None),
                )
            )
    return entries
