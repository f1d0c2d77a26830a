from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.corpora import CorpusActivities
    from infra.temporal import Subject
    from workflows.documents import until_done
    from workflows.policies import PATIENT


@workflow.defn
class IndexCorpus:
    @workflow.run
    async def run(self, batch: Subject) -> None:
        """Words first, then vectors. If an outage outlasts it, housekeeping starts another."""
        await until_done(CorpusActivities.index_corpus_words, batch, PATIENT)
        await until_done(CorpusActivities.embed_corpus_passages, batch, PATIENT)
