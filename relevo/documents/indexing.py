"""The first step of a batch: documents become searchable by words, and take over from their previous versions.

Every function here can be repeated after a crash. Each locks a document's row before it writes the index and
holds it until it commits, so the index is never written from a state that Postgres has left behind.
"""

import asyncio
import hashlib
from collections.abc import Sequence
from typing import Any
from uuid import UUID

import numpy as np
from sqlalchemy import delete, insert, select, tuple_, update

from infra.embeddings.embedder import Window
from infra.errors import RelevoError, TooLarge, Unavailable
from relevo.documents.header import read_markdown
from relevo.documents.jobs import advance_jobs
from relevo.documents.limits import MAX_PASSAGES
from relevo.documents.originals import delete_originals, original_key
from relevo.documents.passages import ESTIMATED_WINDOW, Cut, cut_passages
from relevo.documents.repair import open_passages
from relevo.documents.tables import LIVE, OPEN, Document, DocumentJob, Passage, State, Status
from relevo.runtime import Runtime, Work
from relevo.search.entries import Entry
from relevo.search.index import OpenIndex
from relevo.search.rules import from_stored

GROUP_DOCUMENTS = 100
GROUP_PASSAGES = 3_000
WRITE_PASSAGES = 500

# What cutting gave for a job: passages, a refusal, or None for a job that does not cut.
_Cutting = list[Cut] | RelevoError | None


async def index_words(runtime: Runtime, batch: UUID) -> bool:
    """Does the batch's next group of documents, and says whether any are left."""
    async with runtime.work(atomic=False) as work:
        queued = (
            await work.db.execute(
                select(DocumentJob, Document)
                .join(Document)
                .where(DocumentJob.batch_id == batch, DocumentJob.status == Status.QUEUED)
                .order_by(Document.sequence)
                .limit(GROUP_DOCUMENTS + 1)
            )
        ).all()
    if not queued:
        return False
    index = await open_passages(runtime)
    window = await _window(runtime)
    group: dict[UUID, _Cutting] = {}
    size = 0
    for job, document in queued[:GROUP_DOCUMENTS]:
        group[document.id] = cutting = await _cut(runtime, document, window) if job.cuts else None
        size += len(cutting) if isinstance(cutting, list) else document.passages
        if size >= GROUP_PASSAGES:
            break
    async with runtime.work() as work:
        await _publish(work, index, batch, group)
    return len(queued) > len(group)


async def _window(runtime: Runtime) -> Window:
    try:
        return await runtime.embedder.window()
    except Unavailable:
        return ESTIMATED_WINDOW


async def _cut(runtime: Runtime, document: Document, window: Window) -> _Cutting:
    try:
        content = await runtime.storage.get(original_key(document.id, "md"))
        cuts = await asyncio.to_thread(lambda: cut_passages(read_markdown(content)[1], document.title, window))
    except Unavailable:
        raise
    except RelevoError as error:
        return error
    if len(cuts) > MAX_PASSAGES:
        return TooLarge(
            f"The document has more than {MAX_PASSAGES:,} passages. Split it.",
            es=f"El documento tiene más de {MAX_PASSAGES} pasajes. Divídelo.",
        )
    return cuts


async def _publish(work: Work, index: OpenIndex, batch: UUID, group: dict[UUID, _Cutting]) -> None:
    families = select(Document.organisation_id, Document.family).where(Document.id.in_(group))
    live = (
        await work.db.scalars(
            select(Document)
            .where(tuple_(Document.organisation_id, Document.family).in_(families), Document.state.in_(LIVE))
            .order_by(Document.sequence)
            .with_for_update(key_share=True)
        )
    ).all()
    in_batch = DocumentJob.batch_id == batch
    winners: dict[str, Document] = {}
    for document in live:
        if isinstance(refusal := group.get(document.id), RelevoError):
            await fail_jobs(work, batch, refusal, only=document.id)
        elif document.id in group or document.state == State.CURRENT:
            winners[document.family] = document
    ready = [document for document in winners.values() if document.id in group]
    await _store_passages(work, index, {d: cuts for d in ready if isinstance(cuts := group[d.id], list)})
    await _copy_passages(work, index, [document for document in ready if group[document.id] is None])
    await index.refresh()
    for document in live:
        if document.state in LIVE and document.sequence < winners.get(document.family, document).sequence:
            document.state, document.to_clear = State.SUPERSEDED, True
    # Apart, because a family can't have two current versions even for an instant.
    await work.db.flush()
    for document in ready:
        document.state, document.indexed_in = State.CURRENT, index.generation
        document.embedding_model = index.vectors.model
    await work.db.flush()
    await advance_jobs(work, Status.RUNNING, in_batch, DocumentJob.document_id.in_(group))


async def _store_passages(work: Work, index: OpenIndex, cuts: dict[Document, list[Cut]]) -> None:
    """A passage that reads the same as in the family's previous version keeps its vector."""
    if not cuts:
        return
    known = await work.db.execute(
        select((Passage.context + Passage.text).label("text"), Passage.vector)
        .join(Document)
        .where(
            tuple_(Document.organisation_id, Document.family).in_([(d.organisation_id, d.family) for d in cuts]),
            Document.embedding_model == index.vectors.model,
            Passage.vector.is_not(None),
        )
    )
    vectors = {row.text: row.vector for row in known}
    previous = await work.db.scalars(
        delete(Passage).where(Passage.document_id.in_([document.id for document in cuts])).returning(Passage.id)
    )
    obsolete = set(previous)
    pending: list[tuple[Document, dict[str, Any]]] = []
    for document, passages in cuts.items():
        document.passages, document.embedded = len(passages), 0
        for position, cut in enumerate(passages):
            row = _row(document, position, cut, vectors.get(cut.context + cut.text))
            document.embedded += row["vector"] is not None
            obsolete.discard(row["id"])
            pending.append((document, row))
            if len(pending) == WRITE_PASSAGES:
                await _insert(work, index, pending)
                pending = []
    await _insert(work, index, pending)
    await index.write([], without=obsolete)


async def _insert(work: Work, index: OpenIndex, rows: list[tuple[Document, dict[str, Any]]]) -> None:
    if rows:
        await work.db.execute(insert(Passage.__table__), [row for _, row in rows])  # type: ignore[arg-type]
        await index.write([entry_of(document, Passage(**row)) for document, row in rows])


def _row(document: Document, position: int, cut: Cut, vector: bytes | None) -> dict[str, Any]:
    # The same on every retry, so a repeated write replaces its own entries in the index.
    digest = hashlib.sha256(f"{document.id} {position} {cut.context}{cut.text}".encode()).digest()
    return {
        **vars(cut),
        "id": np.base_repr(int.from_bytes(digest[:12]), 36)[-12:].lower(),
        "organisation_id": document.organisation_id,
        "document_id": document.id,
        "position": position,
        "vector": vector,
    }


async def _copy_passages(work: Work, index: OpenIndex, documents: Sequence[Document]) -> None:
    entries: list[Entry] = []
    for document in documents:
        if document.embedding_model != index.vectors.model:
            await work.db.execute(update(Passage).where(Passage.document_id == document.id).values(vector=None))
            document.embedded = 0
        for start in range(0, document.passages, WRITE_PASSAGES):
            passages = await work.db.scalars(
                select(Passage).where(
                    Passage.document_id == document.id, Passage.position.between(start, start + WRITE_PASSAGES - 1)
                )
            )
            entries += [entry_of(document, passage) for passage in passages]
            if len(entries) >= WRITE_PASSAGES:
                await index.write(entries)
                entries = []
    await index.write(entries)


def entry_of(document: Document, passage: Passage) -> Entry:
    fields = {
        "organisation": str(document.organisation_id),
        "area": document.area,
        "code": document.code,
        "title": [document.title, *document.tags],
        "section": passage.section,
        "text": passage.columns + passage.text,
    }
    return Entry(passage.id, str(document.id), fields, from_stored(passage.vector) if passage.vector else None)


async def fail_jobs(work: Work, batch: UUID, reason: RelevoError, *, only: UUID | None = None) -> None:
    """A version that never became searchable is dropped, and the previous one goes on serving."""
    which = [DocumentJob.batch_id == batch, *([DocumentJob.document_id == only] if only else [])]
    unfinished = select(DocumentJob.document_id).where(DocumentJob.status.in_(OPEN), *which)
    await work.db.execute(
        update(Document)
        .where(Document.id.in_(unfinished), Document.state == State.PENDING)
        .values(state=State.FAILED, to_clear=True)
    )
    await advance_jobs(work, Status.FAILED, *which, reason=reason)


async def clear_withdrawn(runtime: Runtime) -> bool:
    """Deletes the passages of some versions that have left the search, and says whether any may be left."""
    async with runtime.work() as work:
        withdrawn = (
            await work.db.scalars(
                select(Document)
                .where(Document.to_clear)
                .order_by(Document.sequence)
                .limit(GROUP_DOCUMENTS)
                .with_for_update(key_share=True)
            )
        ).all()
        if not withdrawn:
            return False
        index = await open_passages(runtime)
        await index.remove([str(document.id) for document in withdrawn])
        await index.refresh()
        await work.db.execute(delete(Passage).where(Passage.document_id.in_([d.id for d in withdrawn])))
        await delete_originals(work, {d.id for d in withdrawn if d.state != State.SUPERSEDED})
        for document in withdrawn:
            document.to_clear, document.indexed_in = False, None
        return True
