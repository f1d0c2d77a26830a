"""The second step of a batch: vectors, a few seconds' worth at a time."""

from uuid import UUID

from sqlalchemy import ColumnElement, and_, select

from infra.errors import Unavailable
from relevo.documents.indexing import write_passages
from relevo.documents.jobs import advance_jobs, announce_progress
from relevo.documents.repair import open_passages
from relevo.documents.tables import Document, DocumentJob, Passage, State, Status
from relevo.runtime import Runtime, Work
from relevo.search.index import OpenIndex
from relevo.search.models import serving_embedder
from relevo.search.rules import to_stored

EMBED_PASSAGES = 128


async def embed_some(runtime: Runtime, batch: UUID) -> bool:
    """Ends the jobs that lack nothing more, and says whether any passages may be left."""
    running = and_(DocumentJob.batch_id == batch, DocumentJob.status == Status.RUNNING)
    async with runtime.work(atomic=False) as work:
        embedder = await serving_embedder(work)
        lacks = _lacks_vectors(embedder.label)
        texts = await _next_texts(work, running, lacks)
    reason = None
    try:
        # No transaction is open meanwhile, so nothing waits for the model.
        vectors = await embedder.embed_passages(list(texts.values())) if texts else []
    except Unavailable as error:
        vectors, reason = [], _words_only(error)
    index = await open_passages(runtime) if vectors else None
    async with runtime.work() as work:
        if index:
            await _store(work, index, lacks, dict(zip(texts, map(to_stored, vectors), strict=True)))
        lacking = select(Document.id).where(Document.id == DocumentJob.document_id, lacks)
        await advance_jobs(work, Status.DONE, running, ~lacking.exists())
        if reason:
            await advance_jobs(work, Status.DONE, running, reason=reason)
        return bool(await work.db.scalar(select(select(DocumentJob.id).where(running).exists())))


def _lacks_vectors(model: str) -> ColumnElement[bool]:
    return and_(
        Document.state == State.CURRENT,
        Document.embedding_model == model,
        Document.embedded < Document.passages,
    )


async def _next_texts(work: Work, running: ColumnElement[bool], lacks: ColumnElement[bool]) -> dict[str, str]:
    unembedded = (
        select(Passage.id, (Passage.context + Passage.text).label("text"))
        .where(Passage.document_id == Document.id, Passage.vector.is_(None))
        .order_by(Passage.position)
        .limit(EMBED_PASSAGES)
        .lateral()
    )
    rows = await work.db.execute(
        select(unembedded)
        .select_from(DocumentJob)
        .join(Document)
        .join(unembedded, lacks)
        .where(running)
        .limit(EMBED_PASSAGES)
    )
    return {row.id: row.text for row in rows}


async def _store(work: Work, index: OpenIndex, lacks: ColumnElement[bool], vectors: dict[str, bytes]) -> None:
    """Reads the rows again under lock: a document may have been retired or moved while the model ran."""
    owners = select(Passage.document_id).where(Passage.id.in_(vectors))
    locked = await work.db.scalars(
        select(Document)
        .where(Document.id.in_(owners), lacks)
        .order_by(Document.sequence)
        .with_for_update(key_share=True)
    )
    documents = {document.id: document for document in locked}
    passages = (
        await work.db.scalars(
            select(Passage).where(Passage.id.in_(vectors), Passage.document_id.in_(documents), Passage.vector.is_(None))
        )
    ).all()
    for passage in passages:
        passage.vector = vectors[passage.id]
        documents[passage.document_id].embedded += 1
    await work.db.flush()
    await write_passages(work, index, [(documents[passage.document_id], passage) for passage in passages])
    await index.refresh()
    for organisation_id in {document.organisation_id for document in documents.values()}:
        await announce_progress(work, organisation_id)


def _words_only(cause: Unavailable) -> Unavailable:
    return Unavailable(
        f"It is searchable by words alone until the embedding model answers again. {cause}",
        es=f"Solo se encuentra por palabras hasta que vuelva a responder el modelo de vectores. {cause.es}",
    )
