"""What every corpus needs after an outage, and after a change of embedding model."""

from sqlalchemy import delete, select

from relevo.outbox.service import is_lost
from relevo.runtime import Runtime, Work
from relevo.search.corpora.indexing import open_corpus, refill
from relevo.search.corpora.storing import UNSYNCHRONISED, queue_again
from relevo.search.corpora.tables import CorpusPassage, CorpusVector
from relevo.search.tables import ModelInUse


async def refill_indexes(runtime: Runtime) -> None:
    """An index is made only once it has something to hold."""
    async with runtime.work(atomic=False) as work:
        used = (await work.db.scalars(select(CorpusPassage.corpus).distinct())).all()
    for name in runtime.catalogue.corpora.keys() & used:
        corpus = runtime.catalogue.corpora[name]
        await refill(await open_corpus(runtime, corpus), corpus)


async def resume_batches(work: Work) -> None:
    """Takes up what a workflow left undone because an outage outlasted its retries."""
    open_batches = select(CorpusPassage.corpus, CorpusPassage.batch).where(CorpusPassage.batch.is_not(None)).distinct()
    for name, batch in (await work.db.execute(open_batches)).all():
        if batch and name in work.runtime.catalogue.corpora and await is_lost(work, batch):
            await queue_again(work, work.runtime.catalogue.corpora[name], CorpusPassage.batch == batch)


async def drop_unused_vectors(work: Work) -> None:
    """Those of a model that no longer serves or never will. The caller holds the model."""
    unused = CorpusVector.model.not_in(select(ModelInUse.label))
    for corpus in work.runtime.catalogue.corpora.values():
        await queue_again(work, corpus, CorpusPassage.id.in_(select(CorpusVector.passage_id).where(unused)))
    await work.db.execute(delete(CorpusVector).where(unused), execution_options=UNSYNCHRONISED)
