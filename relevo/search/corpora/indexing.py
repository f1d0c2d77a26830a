"""Brings a corpus's index in step with Postgres: words first, then vectors. Any step can be repeated."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from sqlalchemy import ColumnElement, Select, and_, delete, select, update
from sqlalchemy.dialects.postgresql import insert

from infra.embeddings.embedder import Embedder, Vector
from infra.signals import announcement
from relevo.documents.embedding import EMBED_PASSAGES
from relevo.runtime import Runtime, Work
from relevo.search.corpora.corpus import Corpus
from relevo.search.corpora.storing import UNSYNCHRONISED, among, queue_again
from relevo.search.corpora.tables import LOCK_ORDER, CorpusPassage, CorpusVector
from relevo.search.entries import Entry
from relevo.search.index import OpenIndex, open_index
from relevo.search.models import hold_model, serving_embedder
from relevo.search.rules import from_stored, to_stored

WRITE_PASSAGES = 1_000


async def open_corpus(runtime: Runtime, corpus: Corpus) -> OpenIndex:
    """Whoever finds the index missing also has it refilled."""
    index = await open_index(runtime, corpus.index)
    if index.is_new:
        await refill(index, corpus)
    return index


async def refill(index: OpenIndex, corpus: Corpus) -> None:
    """Commits by itself, because its caller may be about to fail for lack of the index."""
    async with index.runtime.work() as work:
        await queue_again(work, corpus, CorpusPassage.indexed_in != index.generation)


async def index_words(runtime: Runtime, corpus: Corpus, *which: ColumnElement[bool]) -> bool:
    """Writes some of these passages that the index lacks as they are now, and says whether any may be left."""
    index = await open_corpus(runtime, corpus)
    async with runtime.work() as work:
        behind = _locked(CorpusPassage.corpus == corpus.name, CorpusPassage.indexed_in.is_(None), *which)
        passages = (await work.db.scalars(behind.limit(WRITE_PASSAGES))).all()
        await _write(work, corpus, index, passages)
    return len(passages) == WRITE_PASSAGES


async def embed_batch(runtime: Runtime, corpus: Corpus, batch: UUID) -> bool:
    """Gives some passages their vectors, or else ends the batch. Says whether to call it again."""
    own = CorpusPassage.batch == batch
    async with runtime.work() as work:
        await hold_model(work)
        embedder = await serving_embedder(work)
        if not await lacks_vectors(work, corpus, embedder, own):
            done = _locked(own).with_only_columns(CorpusPassage.id)
            ending = update(CorpusPassage).where(CorpusPassage.id.in_(done)).values(batch=None)
            await work.db.execute(ending, execution_options=UNSYNCHRONISED)
            await work.db.execute(select(announcement(corpus.topic)))
            return False
    await embed_some(runtime, corpus, embedder, own, ends_batch=True)
    return True


async def lacks_vectors(work: Work, corpus: Corpus, embedder: Embedder, *which: ColumnElement[bool]) -> bool:
    return bool(await work.db.scalar(select(CorpusPassage.id).where(_lacking(corpus, embedder), *which).limit(1)))


async def embed_some(
    runtime: Runtime, corpus: Corpus, embedder: Embedder, *which: ColumnElement[bool], ends_batch: bool = False
) -> bool:
    """A few seconds' worth. Says whether there were any to embed."""
    async with runtime.work(atomic=False) as work:
        lacking = select(CorpusPassage.id, CorpusPassage.heading + CorpusPassage.text).order_by(*LOCK_ORDER)
        rows = (await work.db.execute(lacking.where(_lacking(corpus, embedder), *which).limit(EMBED_PASSAGES))).all()
    if not rows:
        return False
    # No transaction is open meanwhile, so nothing waits for the model.
    made = dict(zip([id_ for id_, _ in rows], await embedder.embed_passages([text for _, text in rows]), strict=True))
    index = await open_corpus(runtime, corpus)
    async with runtime.work() as work:
        await hold_model(work)
        # Read again under lock: an item may have been edited or deleted while the model ran.
        passages = (await work.db.scalars(_locked(CorpusPassage.id == among(made), ~CorpusPassage.gone, *which))).all()
        if passages:
            vectors = [{"passage_id": p.id, "model": embedder.label, "vector": to_stored(made[p.id])} for p in passages]
            await work.db.execute(insert(CorpusVector).on_conflict_do_nothing(), vectors)
            await _write(work, corpus, index, passages, **({"batch": None} if ends_batch else {}))
    return True


def _lacking(corpus: Corpus, embedder: Embedder) -> ColumnElement[bool]:
    made = select(CorpusVector).where(CorpusVector.passage_id == CorpusPassage.id, CorpusVector.model == embedder.label)
    allowed = [corpus.sendable(embedder.model.url)] if embedder.model.url else []
    return and_(CorpusPassage.corpus == corpus.name, ~CorpusPassage.gone, ~made.exists(), *allowed)


def _locked(*which: ColumnElement[bool]) -> Select[CorpusPassage]:
    return select(CorpusPassage).where(*which).order_by(*LOCK_ORDER).with_for_update()


async def _write(work: Work, corpus: Corpus, index: OpenIndex, passages: Sequence[CorpusPassage], **also: None) -> None:
    """With every vector that Postgres has for each, since a write replaces the whole entry."""
    if not passages:
        return
    kept, gone = [p.id for p in passages if not p.gone], [p.id for p in passages if p.gone]
    vectors: defaultdict[str, dict[str, Vector]] = defaultdict(dict)
    for made in await work.db.scalars(select(CorpusVector).where(CorpusVector.passage_id == among(kept))):
        vectors[made.passage_id][made.model] = from_stored(made.vector)
    await index.write([_entry(passage, vectors[passage.id]) for passage in passages if not passage.gone], without=gone)
    await index.refresh()
    written = update(CorpusPassage).where(CorpusPassage.id == among(kept))
    for statement in (
        written.values(indexed_in=index.generation, urgent=False, **also),
        delete(CorpusPassage).where(CorpusPassage.id == among(gone)),
    ):
        await work.db.execute(statement, execution_options=UNSYNCHRONISED)
    await work.db.execute(select(announcement(corpus.topic)))


def _entry(passage: CorpusPassage, vectors: Mapping[str, Vector]) -> Entry:
    own = {"organisation": str(passage.organisation_id), "heading": passage.heading, "text": passage.text}
    return Entry(passage.id, passage.key, {**passage.filters, **own}, vectors)
