from uuid import UUID

from temporalio import activity

from infra.temporal import Subject
from relevo.runtime import Runtime
from relevo.search.corpora import indexing
from relevo.search.corpora.corpus import Corpus
from relevo.search.corpora.tables import CorpusPassage


class CorpusActivities:
    """Each does a bounded share of a batch's work, and says whether to call it again."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def index_corpus_words(self, subject: Subject) -> bool:
        corpus, batch = self._named(subject)
        return await indexing.index_words(self._runtime, corpus, CorpusPassage.batch == batch)

    @activity.defn
    async def embed_corpus_passages(self, subject: Subject) -> bool:
        return await indexing.embed_batch(self._runtime, *self._named(subject))

    def _named(self, subject: Subject) -> tuple[Corpus, UUID]:
        name, batch = subject.id.split()
        return self._runtime.catalogue.corpora[name], UUID(batch)
