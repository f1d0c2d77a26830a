"""Entries and the index: consent to a remote model, retries, a lost index and a change of model."""

from uuid import uuid4

import pytest
from pydantic import SecretStr
from sqlalchemy import func, select, update

from api.composition import make_runtime
from infra.embeddings.embedder import Embedder
from infra.errors import NotFound, Unavailable
from relevo.packs.memoir import consent, entries, progress, searching
from relevo.packs.memoir.corpus import MEMORIES
from relevo.packs.memoir.tables import Intimacy
from relevo.packs.memoir.timeline import Filter
from relevo.search import rebuild
from relevo.search.corpora import indexing, storing
from relevo.search.corpora.tables import CorpusPassage, CorpusVector
from relevo.search.corpora.upkeep import resume_batches
from relevo.search.tables import ModelInUse
from tests.memoir.library import Library


async def scalar(runtime, query):
    async with runtime.work() as work:
        return await work.db.scalar(query)


async def drain(runtime):
    """What a worker would do, so that the test decides the order of events."""
    while batch := await scalar(runtime, select(CorpusPassage.batch).where(CorpusPassage.batch.is_not(None))):
        while await indexing.index_words(runtime, MEMORIES, CorpusPassage.batch == batch):
            pass
        while await indexing.embed_batch(runtime, MEMORIES, batch):
            pass


async def indexed(runtime):
    return (await runtime.opensearch.count(index=MEMORIES.index.alias(runtime.settings)))["count"]


async def test_the_index_follows_edits_and_losses_and_brings_nothing_back(library, runtime, monkeypatch):
    ana = library.admin
    book = await library.book(ana)
    lorry = await library.write(ana, book, "El camión llegó tarde.")
    doomed = await library.write(ana, book, "Escondí la zarzamora.")
    embed = Embedder.embed_passages

    async def deleting_meanwhile(embedder, texts):
        if "zarzamora" in texts[0]:
            await library.do(entries.delete_entry, ana, doomed.id)
        return await embed(embedder, texts)

    monkeypatch.setattr(Embedder, "embed_passages", deleting_meanwhile)
    await drain(runtime)
    assert await indexed(runtime) == await scalar(runtime, select(func.count(CorpusPassage.id))) == 1
    assert await library.search(ana, "truck") == [lorry.text]

    monkeypatch.delattr(Embedder, "embed_passages")
    await library.edit(ana, lorry, intimacy=Intimacy.CIRCLE)
    await runtime.opensearch.indices.delete(index=f"{MEMORIES.index.alias(runtime.settings)}-1")
    await drain(runtime)
    assert await library.search(ana, "truck", intimacy=Intimacy.CIRCLE) == [lorry.text]
    await runtime.opensearch.indices.delete(index=f"{MEMORIES.index.alias(runtime.settings)}-1")
    with pytest.raises(Unavailable, match="being rebuilt"):
        await library.search(ana, "truck")
    await drain(runtime)
    assert await library.search(ana, "truck") == [lorry.text]

    await library.edit(ana, lorry, text="La furgoneta no vino.")
    assert await library.search(ana, "furgoneta") == ["La furgoneta no vino."]
    assert await library.search(ana, "camión") == []

    # A load is left to a worker, and to another if that one is lost. An edit is not.
    monkeypatch.setattr(storing, "MAX_URGENT_NEW", 0)
    await library.write(ana, book, "Una carga.")
    await library.edit(ana, lorry, text="El tractor sí.")
    assert await library.search(ana, "carga tractor") == ["El tractor sí."]
    assert await library.do(progress.book_progress, ana, book) == progress.Progress(2, searchable=1, finished=0)
    lost = uuid4()
    async with runtime.work() as work:
        await work.db.execute(update(CorpusPassage).values(batch=lost))
        await resume_batches(work)
    assert set(await scalar(runtime, select(func.array_agg(CorpusPassage.batch)))).isdisjoint({lost, None})


async def test_only_those_who_agreed_are_sent_to_a_new_remote_model(library, runtime, settings, people, model):
    ana, bea = library.admin, await library.person()
    book = await library.book(ana, coauthors=[bea])
    mine = await library.write(ana, book, "La zarzamora de Ana.", intimacy=Intimacy.CIRCLE)
    hers = await library.write(bea, book, "La zarzamora de Bea.", intimacy=Intimacy.CIRCLE)
    await drain(runtime)
    with pytest.raises(NotFound):
        await library.agree(ana, model.url)

    def sent():
        return {text for request in model.requests for text in request["input"]}

    remote = make_runtime(
        settings.model_copy(update={"embedding_model": "hashed", "embedding_url": SecretStr(model.url)})
    )
    try:
        await rebuild.adopt_settings(remote)
        library = Library(remote, people, ana)
        await library.agree(ana, f"{model.url}/")
        change = await scalar(remote, select(ModelInUse.rebuild_id).where(ModelInUse.use == "next"))
        while await rebuild.embed_with_next(remote, change):
            pass
        assert not await rebuild.drop_abandoned(remote)
        await drain(remote)
        assert await scalar(remote, select(func.array_agg(CorpusVector.model))) == [remote.embedder.label]
        assert (await library.do(progress.book_progress, ana, book)).done
        assert set(await library.search(bea, "zarzamora")) == {mine.text, hers.text}
        assert sent() == {mine.text}

        found = await library.do(
            searching.search_memories, bea, book, "zarzamora", Filter(), sent_to=model.url, rerank=False
        )
        assert [memory.entry.id for memory in found] == [mine.id]
        async with remote.work() as work:
            ids = [str(mine.id), str(hers.id)]
            assert await consent.unsendable_entries(work, ids, model.url) == {str(hers.id)}
            assert await consent.unsendable_entries(work, ids, f"{model.url}/elsewhere") == set(ids)

        await library.agree(bea, model.url)
        await library.do(consent.withdraw_consent, ana, model.url)
        await library.write(ana, book, "Después de retirarlo.")
        await drain(remote)
        assert sent() == {mine.text, hers.text}
    finally:
        await remote.close()
