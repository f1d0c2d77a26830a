"""Brings the index back in step with Postgres after it was lost, or vectors could not be made."""

from collections import defaultdict
from contextlib import suppress

from sqlalchemy import func, or_, select

from infra.errors import Unavailable
from relevo.documents.access import PASSAGES
from relevo.documents.jobs import queue_jobs
from relevo.documents.tables import OPEN, Document, DocumentJob, State, Status
from relevo.runtime import Runtime, Work
from relevo.search.index import OpenIndex, open_index
from relevo.search.models import serving_embedder

_JOBS = select(DocumentJob.id).where(DocumentJob.document_id == Document.id)
# It lacks vectors, and no job is making them.
_LEFT = (Document.embedded < Document.passages) & ~_JOBS.where(DocumentJob.status.in_(OPEN)).exists()


async def open_passages(runtime: Runtime) -> OpenIndex:
    """Whoever finds the index missing also has it refilled."""
    index = await open_index(runtime, PASSAGES)
    if index.is_new:
        await repair_index(runtime)
    return index


async def repair_index(runtime: Runtime) -> None:
    """Commits by itself, because its caller may be about to fail for lack of the index."""
    index = await open_index(runtime, PASSAGES)
    async with runtime.work() as work:
        await queue_repairs(work, index.generation)


async def resume_embedding(runtime: Runtime) -> None:
    """Takes up the documents that an outage of the model left without vectors, if it answers again."""
    with suppress(Unavailable):
        async with runtime.work(atomic=False) as work:
            if not await work.db.scalar(select(Document.id).where(Document.state == State.CURRENT, _LEFT).limit(1)):
                return
            embedder = await serving_embedder(work)
        await embedder.embed_query("hola")
        await repair_index(runtime)


async def queue_repairs(work: Work, generation: str) -> None:
    """Queues every document that this generation of the index lacks, or that lacks vectors of today's model."""
    await work.db.execute(select(func.pg_advisory_xact_lock(func.hashtext("document repairs"))))
    model = (await serving_embedder(work)).label
    stale = or_(Document.indexed_in.is_distinct_from(generation), Document.embedding_model != model)
    behind = await work.db.execute(
        select(Document.organisation_id, Document.id).where(
            Document.state == State.CURRENT,
            or_(stale & ~_JOBS.where(DocumentJob.status == Status.QUEUED).exists(), _LEFT),
        )
    )
    by_organisation = defaultdict(list)
    for organisation_id, document_id in behind:
        by_organisation[organisation_id].append(document_id)
    for organisation_id, documents in by_organisation.items():
        await queue_jobs(work, organisation_id, documents, cuts=False)
