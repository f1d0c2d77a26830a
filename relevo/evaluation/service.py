"""Scoring the product's own search on labelled questions."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
from sqlalchemy import select

from infra.embeddings.reranker import prepare_reranker
from infra.errors import Invalid
from relevo import demo
from relevo.documents.access import DOCS_READ, SEARCHABLE, reader
from relevo.documents.tables import Document
from relevo.documents.versions import family_of
from relevo.evaluation import rules
from relevo.evaluation.ingestion import OnProgress, ingest_corpus, ingest_demo
from relevo.evaluation.labelled import LabelledSet, Question, read_set
from relevo.evaluation.scratch import scratch_space
from relevo.identity.actor import Actor
from relevo.runtime import Runtime
from relevo.search.models import serving_embedder
from relevo.search.service import MAX_RESULTS, search

DEMO_QUESTIONS = Path(demo.__file__).parent / "questions"


@dataclass(frozen=True)
class Answered:
    id: str
    question: str
    # Of the first relevant document. None if it is not in the top ten.
    rank: int | None
    ndcg_at_10: float
    recall_at_10: float
    ms: float


@dataclass(frozen=True)
class Report:
    ndcg_at_10: float
    recall_at_10: float
    # The share of questions with a relevant document among the first three.
    hit_at_3: float
    p50_ms: float
    p95_ms: float
    questions: int
    unlabelled_questions: int
    documents: int
    # Labelled as relevant, but not in the corpus. They count as missed.
    absent_documents: int
    embedding_model: str
    rerank_model: str | None
    results: list[Answered]


async def evaluate(runtime: Runtime, actor: Actor, labelled: LabelledSet, *, rerank: bool, tell: OnProgress) -> Report:
    """A set with a corpus is loaded into a scratch space. One without is asked of what the actor may read."""
    if labelled.corpus is None:
        return await _by_code(runtime, actor, labelled, rerank, tell)
    actor.require_operator()
    absent = {id_ for question in labelled.questions for id_ in question.grades} - labelled.corpus.keys()
    if all(question.grades.keys() <= absent for question in labelled.questions):
        raise Invalid("No labelled document is in corpus.jsonl. Check that their ids match.")
    await _prepare(runtime, rerank)
    async with scratch_space(runtime) as (scratch, owner):
        ids = await ingest_corpus(scratch, owner, labelled.corpus, tell)
        report = await _ask(scratch, owner, labelled, ids.__getitem__, rerank, tell)
    return replace(report, documents=len(ids), absent_documents=len(absent))


async def evaluate_demo(runtime: Runtime, actor: Actor, *, rerank: bool, tell: OnProgress) -> Report:
    actor.require_operator()
    await _prepare(runtime, rerank)
    async with scratch_space(runtime) as (scratch, owner):
        await ingest_demo(scratch, owner)
        return await _by_code(scratch, owner, read_set(DEMO_QUESTIONS), rerank, tell)


async def _by_code(runtime: Runtime, actor: Actor, labelled: LabelledSet, rerank: bool, tell: OnProgress) -> Report:
    """A label names a document, whichever of its versions is in force."""
    actor.require(DOCS_READ)
    async with runtime.work(atomic=False) as work:
        families = set(await work.db.scalars(select(Document.family).where(SEARCHABLE), reader(actor)))
    codes = {code for question in labelled.questions for code in question.grades}
    if unknown := sorted(code for code in codes if family_of(code) not in families):
        raise Invalid(
            f"The folder has no corpus.jsonl, so the labels must name loaded documents by code. These {len(unknown)} "
            f"are not loaded, or you can't read them: {', '.join(unknown[:10])}. `relevo docs list` shows the codes."
        )
    questions = [replace(q, grades={family_of(code): q.grades[code] for code in q.grades}) for q in labelled.questions]
    report = await _ask(runtime, actor, replace(labelled, questions=questions), family_of, rerank, tell)
    return replace(report, documents=len(families))


async def _prepare(runtime: Runtime, rerank: bool) -> None:
    """Before the long part, so that a model that can't be had fails at once."""
    await runtime.embedder.prepare()
    if rerank:
        await prepare_reranker(runtime.settings)


async def _ask(
    runtime: Runtime, actor: Actor, labelled: LabelledSet, id_of: Callable[[str], str], rerank: bool, tell: OnProgress
) -> Report:
    # A search that lacks a model answers without it, and that would pass for the product's figure.
    async with runtime.work(atomic=False) as work:
        embedder = await serving_embedder(work)
    await embedder.embed_passages([labelled.questions[0].text])
    if rerank:
        await prepare_reranker(runtime.settings)
    results: list[Answered] = []
    for question in labelled.questions:
        began = time.perf_counter()
        async with runtime.work(atomic=False) as work:
            found = await search(work, actor, question.text, MAX_RESULTS, rerank=rerank)
        taken = time.perf_counter() - began
        # A document ranks where its best passage does.
        results.append(_scored(question, list(dict.fromkeys(id_of(passage.code) for passage in found)), taken))
        tell({"Questions asked": (len(results), len(labelled.questions))})
    p50, p95 = np.percentile([result.ms for result in results], [50, 95])
    return Report(
        ndcg_at_10=round(fmean(result.ndcg_at_10 for result in results), 4),
        recall_at_10=round(fmean(result.recall_at_10 for result in results), 4),
        hit_at_3=round(fmean(result.rank in (1, 2, 3) for result in results), 4),
        p50_ms=round(float(p50), 1),
        p95_ms=round(float(p95), 1),
        questions=len(results),
        unlabelled_questions=labelled.unlabelled,
        documents=0,
        absent_documents=0,
        embedding_model=embedder.label,
        rerank_model=runtime.settings.rerank_model if rerank else None,
        results=results,
    )


def _scored(question: Question, ranking: Sequence[str], seconds: float) -> Answered:
    return Answered(
        question.id,
        question.text,
        rules.first_relevant(ranking, question.grades),
        rules.ndcg(ranking, question.grades),
        rules.recall(ranking, question.grades),
        round(seconds * 1000, 1),
    )
