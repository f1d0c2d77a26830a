"""What a backup doesn't hold, because Postgres can rebuild it: the search indexes and Temporal's workflows."""

import asyncio
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sqlalchemy import select
from temporalio.client import WorkflowExecutionStatus
from temporalio.service import RPCError

from infra.errors import Unavailable
from infra.opensearch import reaching_opensearch
from infra.temporal import Queue, terminate
from relevo import housekeeping
from relevo.agents.feature import SCHEDULES
from relevo.documents import indexing as documents
from relevo.documents.tables import OPEN, Document, DocumentJob
from relevo.notices.service import request_delivery
from relevo.notices.tables import Delivery, DeliveryStatus
from relevo.outbox.service import request_workflow
from relevo.outbox.tables import WorkflowRequest
from relevo.runtime import Runtime, Work
from relevo.search.corpora import indexing as corpora
from relevo.search.corpora.tables import CorpusPassage
from relevo.search.removal import all_indexes

# Housekeeping waits this long, at most, before it suspects that work has lost its workflow.
_SUSPICION = timedelta(minutes=10)


async def running_workflows(runtime: Runtime) -> list[str]:
    queues = ", ".join(f"'{queue.of(runtime.settings)}'" for queue in Queue)
    try:
        listed = (await runtime.temporal()).list_workflows(f"TaskQueue IN ({queues}) AND ExecutionStatus = 'Running'")
        return [workflow.id async for workflow in listed]
    except RPCError as error:
        raise Unavailable(f"Temporal is not answering, and nothing was changed: {error.message}") from None


async def drop_indexes(runtime: Runtime) -> None:
    """Whoever next finds one missing has it refilled, so this loses nothing if the restore then fails."""
    with reaching_opensearch():
        for index in all_indexes(runtime):
            name = f"{index.alias(runtime.settings)}-1"
            await runtime.opensearch.indices.delete(index=name, params={"ignore_unavailable": "true"})


async def requeue(work: Work) -> None:
    """In the restore's transaction. The requests wait in the outbox, under ids that Temporal has never seen."""
    batches = select(DocumentJob.organisation_id, DocumentJob.batch_id).where(DocumentJob.status.in_(OPEN))
    clearing = select(Document.organisation_id, Document.id).where(Document.to_clear).limit(1)
    for rows in (batches.distinct(), clearing):
        for organisation_id, batch in (await work.db.execute(rows)).all():
            await request_workflow(work, organisation_id, "IndexDocuments", Queue.INGESTION, str(batch))
    for delivery in (await work.db.scalars(select(Delivery).where(Delivery.status == DeliveryStatus.PENDING))).all():
        if waiting := await work.db.get(WorkflowRequest, delivery.workflow_id):
            await work.db.delete(waiting)
        if await _has_completed(work.runtime, str(delivery.workflow_id)):
            delivery.status = DeliveryStatus.FAILED
            delivery.problem = "It was sent or given up after the backup was made, so it is not sent again."
        else:
            delivery.workflow_id = await request_delivery(work, delivery.organisation_id, delivery.id)


async def resume(runtime: Runtime, replaced: Iterable[str]) -> None:
    """Does now what start-up and housekeeping would do in their own time, so that the first search finds all."""
    await terminate(await runtime.temporal(), replaced)
    await asyncio.gather(*(feature.prepare(runtime) for feature in runtime.catalogue.features if feature.prepare))
    for name in runtime.catalogue.expiries:
        if name.startswith("lost "):
            await housekeeping.expire(runtime, name, datetime.now(UTC) + _SUSPICION)
    await housekeeping.expire(runtime, SCHEDULES, datetime.now(UTC))
    async with runtime.work(atomic=False) as work:
        batches = (await work.db.scalars(select(DocumentJob.batch_id).where(~DocumentJob.cuts).distinct())).all()
        used = (await work.db.scalars(select(CorpusPassage.corpus).distinct())).all()
    for batch in batches:
        while await documents.index_words(runtime, batch):
            pass
    for name in runtime.catalogue.corpora.keys() & used:
        while await corpora.index_words(runtime, runtime.catalogue.corpora[name]):
            pass


async def _has_completed(runtime: Runtime, workflow_id: str) -> bool:
    """Only the Temporal that the backup was made with knows, and only while it keeps the history."""
    try:
        described = await (await runtime.temporal()).get_workflow_handle(workflow_id).describe()
    except RPCError:
        return False
    return described.status == WorkflowExecutionStatus.COMPLETED
