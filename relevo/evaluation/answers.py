"""Asks a user's own questions as real turns, and checks each reply against what they expect of it."""

import json
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlalchemy import select

from infra.errors import Invalid
from infra.models.types import Usage
from infra.text import words_of
from relevo.chat.citations import without_citations
from relevo.chat.conversations import delete_conversation
from relevo.chat.stream import last_event
from relevo.chat.transcript import load_rounds
from relevo.chat.turns import Question, get_turn, start_turn
from relevo.documents.tables import Document, Passage
from relevo.documents.versions import family_of
from relevo.evaluation.expectations import Expected
from relevo.guard.figures import figures_in
from relevo.identity.actor import Actor
from relevo.runtime import Runtime, Work
from relevo.usage.metering import affordable_model


@dataclass(frozen=True)
class Judged:
    """Each verdict is None where nothing was expected."""

    question: str
    answer: str
    tools: list[str]
    right_tool: bool | None
    right_source: bool | None
    right_figures: bool | None
    missing_figures: list[str]
    # No model wrote the answer: it failed, or the turn did.
    unanswered: bool
    milliseconds: int
    cost: Decimal | None


@dataclass(frozen=True)
class AnswersReport:
    """The three shares are of the questions that expect such a thing. `cost` is None if the model has no price."""

    model: str
    questions: int
    right_tool: float | None
    right_source: float | None
    right_figures: float | None
    unanswered: int
    p50_ms: float
    max_ms: int
    cost: Decimal | None
    results: list[Judged]


async def evaluate_answers(
    runtime: Runtime, actor: Actor, cases: Sequence[Expected], tell: Callable[[int], None]
) -> AnswersReport:
    """The turns count towards usage and quotas like any other. Their conversations are deleted."""
    async with runtime.work(atomic=False) as work:
        if (model := await affordable_model(work, actor)) is None:
            raise Invalid("No model is set, so there are no answers to score. Connect one first.")
    results: list[Judged] = []
    for case in cases:
        results.append(await _judge(runtime, actor, case, model.cost if model.prices else lambda _: None))
        tell(len(results))

    def share(verdicts: list[bool | None]) -> float | None:
        given = [verdict for verdict in verdicts if verdict is not None]
        return round(sum(given) / len(given), 3) if given else None

    return AnswersReport(
        model=model.endpoint.model,
        questions=len(results),
        right_tool=share([result.right_tool for result in results]),
        right_source=share([result.right_source for result in results]),
        right_figures=share([result.right_figures for result in results]),
        unanswered=sum(result.unanswered for result in results),
        p50_ms=statistics.median(result.milliseconds for result in results),
        max_ms=max(result.milliseconds for result in results),
        cost=sum((result.cost or Decimal(0) for result in results), Decimal(0)) if model.prices else None,
        results=results,
    )


def missing_figures(expected: Sequence[str], answer: str) -> list[str]:
    """Any spelling of a value counts, and a rounded one doesn't."""

    def values(text: str) -> list[set[object]]:
        return [{*(reading.value for reading in found.readings), *found.moments} for found in figures_in(text)]

    said = set[object]().union(*values(answer))
    return [figure for figure in expected if not all(wanted & said for wanted in values(figure) or [set()])]


async def _judge(runtime: Runtime, actor: Actor, case: Expected, cost: Callable[[Usage], Decimal | None]) -> Judged:
    began = time.perf_counter()
    async with runtime.work() as work:
        started = await start_turn(work, actor, Question(case.question), "evaluation")
    try:
        await last_event(runtime, actor, started.turn_id)
        milliseconds = round((time.perf_counter() - began) * 1000)
        async with runtime.work(atomic=False) as work:
            turn = await get_turn(work, actor, started.turn_id)
            cited = [source for source in turn.sources if source["number"]]
            tools, names = await _tools_run(work, started.turn_id), await _names_of(work, cited)
    finally:
        async with runtime.work() as work:
            await delete_conversation(work, actor, started.conversation_id)
    # Direct mode's quotations are not the model's merit.
    answered = not (turn.direct or turn.failure)
    missing = missing_figures(case.figures, without_citations(turn.answer, len(cited)) if answered else "")
    return Judged(
        question=case.question,
        answer=turn.answer or (turn.failure or {}).get("message", ""),
        tools=tools,
        right_tool=answered and case.tool.lower() in tools if case.tool else None,
        right_source=answered and not names.isdisjoint(_spellings(case.source)) if case.source else None,
        right_figures=not missing if case.figures else None,
        missing_figures=missing,
        unanswered=not answered,
        milliseconds=milliseconds,
        cost=cost(Usage(turn.input_tokens, turn.output_tokens)),
    )


async def _tools_run(work: Work, turn_id: UUID) -> list[str]:
    """Those that succeeded, with a capability under its own name."""
    names = [
        json.loads(call.arguments)["name"] if call.name == "run_capability" else call.name
        for round in await load_rounds(work, turn_id)
        for position, call in enumerate(round.request.calls)
        if position in round.results and round.results[position].ok
    ]
    return list(dict.fromkeys(names))


async def _names_of(work: Work, sources: list[dict[str, Any]]) -> set[str]:
    families = select(Document.family).join(Passage).where(Passage.id.in_([source["id"] for source in sources]))
    return {*await work.db.scalars(families), *(" ".join(words_of(source["title"])) for source in sources)}


def _spellings(source: str) -> set[str]:
    """A document is named by its code, with or without the version, or by its title."""
    return {family_of(source), " ".join(words_of(source))}
