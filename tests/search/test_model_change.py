"""Changing the embedding model. A new runtime on the same database stands for a restart with other settings."""

import asyncio
from contextlib import AsyncExitStack

import pytest
from pydantic import SecretStr
from sqlalchemy import func, select

from api.composition import make_runtime
from api.worker import running
from infra.embeddings.embedder import Embedder
from infra.errors import Unavailable
from infra.temporal import Queue
from relevo.diagnosis.service import diagnose
from relevo.documents import indexing, library
from relevo.documents.access import PASSAGES
from relevo.documents.embedding import EMBED_PASSAGES, embed_some
from relevo.documents.jobs import list_jobs
from relevo.documents.repair import resume_embedding
from relevo.documents.tables import OPEN, DocumentJob
from relevo.search import rebuild
from relevo.search.progress import embedding_status
from relevo.search.tables import ModelInUse, NextVector
from relevo.search.vectors import VectorField
from tests.documents.shelf import Shelf, markdown

OTHER = "sentence-transformers/all-MiniLM-L6-v2"
LONG = "\n\n".join(f"## Paso {n}\n\nRevisa el palé {n}." for n in range(EMBED_PASSAGES + 10))
STATUS = "{ embeddingStatus { model nextModel passages embedded problem } }"


@pytest.fixture
async def restart(settings, admin):
    async def restart(**changes):
        runtime = make_runtime(settings.model_copy(update=changes))
        stack.push_async_callback(runtime.close)
        await rebuild.adopt_settings(runtime)
        return Shelf(runtime, admin)

    async with AsyncExitStack() as stack:
        yield restart


def at(url, name="hashed"):
    return {"embedding_model": name, "embedding_url": SecretStr(url), "embedding_key": SecretStr("sesame")}


async def scalar(shelf, query):
    async with shelf.runtime.work() as work:
        return await work.db.scalar(query)


async def drain(shelf):
    """What a worker would do for the open jobs, so that a test decides the order of events."""
    while batch := await scalar(shelf, select(DocumentJob.batch_id).where(DocumentJob.status.in_(OPEN))):
        for step in (indexing.index_words, embed_some):
            while await step(shelf.runtime, batch):
                pass
    await indexing.clear_withdrawn(shelf.runtime)


async def add(shelf, code, text):
    await shelf.submit(markdown(code, text))
    await drain(shelf)


async def step(shelf):
    return await rebuild.embed_with_next(shelf.runtime, await change_id(shelf))


async def change_id(shelf):
    return await scalar(shelf, select(ModelInUse.rebuild_id).where(ModelInUse.use == "next"))


async def vectors_by(shelf, label):
    index = PASSAGES.alias(shelf.runtime.settings)
    await shelf.runtime.opensearch.indices.refresh(index=index)
    query = {"exists": {"field": VectorField(label, knn=False).name}}
    return (await shelf.runtime.opensearch.count(index=index, body={"query": query}))["count"]


async def test_the_old_model_serves_while_documents_come_move_and_go(shelf, restart, model, api, people):
    await shelf.area("rrhh")
    for code, text in (("LONG", LONG), ("LORRY", "El camión llega tarde."), ("PAY", "Sueldos."), ("GONE", "Adiós.")):
        await add(shelf, code, text)
    cited = await shelf.search("LORRY")
    old, total = shelf.runtime.embedder.label, await shelf.indexed()
    assert model.requests == []

    new = await restart(**at(model.url))
    label = new.runtime.embedder.label
    assert await step(new)
    status = {"model": old, "nextModel": label, "passages": total, "embedded": EMBED_PASSAGES, "problem": None}
    assert (await api.graphql(STATUS))["embeddingStatus"] == status
    assert {sent["authorization"] for sent in model.headers} == {"Bearer sesame"}

    await add(new, "KEY", "La contraseña es secreta.")
    await new.call(library.move, "PAY", "rrhh")
    await new.call(library.retire, "GONE")
    await drain(new)
    for process in (shelf, new):
        assert (await process.codes("truck delayed"))[0] == "LORRY"
        assert (await process.codes("password"))[0] == "KEY"

    while await step(new):
        pass
    # The process that still has the old settings switches too, before any document has dropped its old vectors.
    assert (await shelf.codes("contraseña secreta"))[0] == "KEY"
    assert model.requests[-1]["input"] == ["contraseña secreta"]
    assert await vectors_by(new, label) == total

    asked = len(model.requests)
    await drain(new)
    assert len(model.requests) == asked
    assert (await vectors_by(new, old), await vectors_by(new, label)) == (0, total)
    assert await scalar(new, select(func.count()).select_from(NextVector)) == 0
    assert (await api.graphql(STATUS))["embeddingStatus"] == {
        **status,
        "model": label,
        "nextModel": None,
        "embedded": total,
    }
    assert await new.search("LORRY") == cited
    assert "PAY" not in await new.codes("sueldos", await people.add())


async def test_a_worker_finishes_what_a_dead_one_began_with_a_local_model(shelf, restart, monkeypatch):
    await add(shelf, "LONG", LONG)
    await add(shelf, "LORRY", "The lorry is late.")
    new = await restart(embedding_model=OTHER)
    change, embed, stuck, texts = await change_id(new), Embedder.embed_passages, asyncio.Event(), []

    async def dies_in_the_second_batch(self, batch):
        if texts and not stuck.is_set():
            stuck.set()
            await asyncio.Future()
        texts.extend(batch)
        return await embed(self, batch)

    monkeypatch.setattr(Embedder, "embed_passages", dies_in_the_second_batch)
    async with running(new.runtime, [Queue.INGESTION], drain=0):
        await stuck.wait()
    new = await restart(embedding_model=OTHER)
    assert await change_id(new) == change
    async with running(new.runtime, [Queue.INGESTION], drain=0):
        await (await new.runtime.temporal()).get_workflow_handle(str(change)).result()
        await new.ended([job.id for job in await new.call(list_jobs)])
    assert len(texts) == len(set(texts)) == await vectors_by(new, OTHER)
    assert (await new.call(embedding_status)).model == OTHER
    assert (await new.codes("truck delayed"))[0] == "LORRY"


async def test_a_model_that_fails_is_reported_and_a_change_can_be_called_off(shelf, restart, model):
    await add(shelf, "LORRY", "El camión llega tarde.")
    new = await restart(**at(model.url))
    abandoned = await change_id(new)
    assert await step(new)

    broken = await restart(**at(f"{model.url}/nowhere", "typo"))
    assert not await rebuild.embed_with_next(broken.runtime, abandoned)
    with pytest.raises(Unavailable):
        await step(broken)
    (check,) = [check for check in await diagnose(broken.runtime) if check.name == "embeddings"]
    assert not check.ok and "0/1" in check.detail and "RELEVO_EMBEDDING_URL" in check.detail
    assert await broken.codes("truck delayed") == ["LORRY"]

    back = await restart()
    assert (await back.call(embedding_status)).next_model is None
    assert [await rebuild.drop_abandoned(back.runtime) for _ in range(2)] == [True, False]
    assert await vectors_by(back, new.runtime.embedder.label) == 0
    assert await back.codes("truck delayed") == ["LORRY"]


async def test_vectors_that_an_outage_left_out_are_made_when_the_endpoint_is_back(restart, model):
    down = await restart(**at(f"{model.url}/nowhere"))
    await add(down, "A", "El muelle abre a las seis.")
    assert await down.codes("muelle") == ["A"]
    await resume_embedding(down.runtime)
    assert [(job.status, job.embedded) for job in await down.call(list_jobs)] == [("done", 0)]

    mended = await restart(**at(model.url))
    await resume_embedding(mended.runtime)
    await drain(mended)
    assert await vectors_by(mended, mended.runtime.embedder.label) == 1
