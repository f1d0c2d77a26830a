import asyncio
import json
import os
import re
import threading

import pytest

from infra.embeddings import reranker
from infra.embeddings.local_model import LocalModel
from infra.errors import Invalid, Unavailable
from relevo.demo.service import load_demo
from relevo.documents import library
from relevo.documents.access import PASSAGES, index_filter
from relevo.documents.jobs import list_jobs
from relevo.search.hybrid import rank
from relevo.search.index import open_index
from relevo.search.service import fetch
from relevo.tools.gate import Call, call_tool
from tests.documents.shelf import markdown

DEMO_QUESTIONS = {
    "¿Qué pasa si el camión del proveedor llega tarde?": "ALM-PRO-ENTRADA-V001",
    "a que temperatura se guardan los helados": "CAL-PRO-FRIO-V001",
    "¿Cuántos días tiene un cliente para devolver bebidas?": "COM-POL-DEVOL-V002",
    "¿Puedo aceptar un regalo de un proveedor?": "CMP-PRO-COMPRAS-V001",
    "How much can I spend on a hotel?": "FIN-POL-VIAJES-V001",
    "me han robado el portátil": "SIS-POL-ACCESOS-V001",
    "¿Cuánto gana un carretillero al año? Salario": "RRH-POL-SALARIO-V001",
    "log-pro-reparto-v001": "LOG-PRO-REPARTO-V001",
    "COM-POL-DEVOL": "COM-POL-DEVOL-V002",
}


async def tool(shelf, name, actor=None, **arguments):
    return await shelf.call(call_tool, Call(name, json.dumps(arguments), "test"), actor=actor)


async def test_the_demo_answers_and_keeps_its_restricted_area(shelf, people, worker):
    jobs = await shelf.ended([file.job_id for file in await shelf.call(load_demo)])
    assert [job.status for job in jobs] == ["done"] * 14
    assert len((await shelf.call(library.list_documents)).items) == 13
    assert {question: (await shelf.codes(question))[0] for question in DEMO_QUESTIONS} == DEMO_QUESTIONS

    reader = await people.add()
    for query in ("bandas salariales", "RRH-POL-SALARIO-V001"):
        found = await shelf.search(query, reader)
        assert len(found) == 10
        assert "RRH-POL-SALARIO-V001" not in {item.code for item in found}

    await shelf.call(library.retire, "FIN-POL-VIAJES")
    assert await shelf.call(load_demo) == []


async def test_permissions_are_inside_both_legs(shelf, people, worker):
    await shelf.area("rrhh")
    outsider = await people.outsider()
    await shelf.load(markdown("A", "Sueldos del almacén.", area="rrhh"))
    await shelf.load(markdown("B", "Sueldos de otra empresa."), actor=outsider)
    await shelf.load(markdown("C", "El muelle abre a las seis."))
    reader = await people.add()
    (visible,) = await shelf.search("C", reader)
    async with shelf.runtime.work() as work:
        assert list(await rank(work, PASSAGES, "sueldos", index_filter(reader))) == [visible.id]
    assert await shelf.codes("sueldos", outsider) == ["B"]
    assert await shelf.codes("sueldos", await people.add("chat.use")) == []
    assert (await tool(shelf, "fetch", outsider, id=visible.id)).result["error"] == "not_found"


async def test_the_meaning_leg_finds_the_few_allowed_passages_among_many_nearer_ones(shelf, people, worker):
    assert (await open_index(shelf.runtime, PASSAGES)).knn == ("TEST_EXPECTS_KNN" in os.environ)
    await shelf.area("rrhh")
    await shelf.load(markdown("A", "".join(f"## {n}\n\nEl camión {n} se retrasa.\n\n" for n in range(70)), area="rrhh"))
    await shelf.load(markdown("B", "La furgoneta llega tarde."))
    assert await shelf.codes("lorry delayed", await people.add()) == ["B"]


async def test_reranking_can_be_declined_and_is_skipped_only_under_overload(shelf, worker, api, monkeypatch):
    async def search(rerank=True):
        query = 'query($r: Boolean!) { search(query: "¿A qué hora abre el muelle?", rerank: $r) { code relevance } }'
        return (await api.graphql(query, r=rerank))["search"]

    await shelf.load(markdown("A", "El muelle abre a las seis."))
    await shelf.load(markdown("B", "La contraseña tiene catorce letras."))
    answer, other = await search()
    assert answer["code"] == "A" and answer["relevance"] > 0.9 and other["relevance"] < 0.05
    plain = [{"code": code, "relevance": None} for code in "AB"]
    assert await search(rerank=False) == plain

    run, loop, entered, released = LocalModel.run, asyncio.get_running_loop(), asyncio.Event(), threading.Event()

    def held(self, text, question=None):
        if question:
            loop.call_soon_threadsafe(entered.set)
            released.wait(30)
        return run(self, text, question)

    monkeypatch.setattr(LocalModel, "run", held)
    monkeypatch.setattr(reranker, "MAX_WAITING", 1)
    first = asyncio.create_task(search())
    await entered.wait()
    assert await search() == plain
    released.set()
    assert await first == await search() == [answer, other]


async def test_the_tools_give_passages_then_their_section_with_sources(shelf, worker):
    steps = "\n\n".join(f"{n}. Revisa el palé número {n} y anota su lote en el terminal." for n in range(1, 40))
    section = f"## Descarga\n\n{steps}\n\nNunca sin calzos."
    await shelf.load(markdown("A", f"## Citas\n\nSe piden antes.\n\n<!-- page: 4 -->\n{section}\n\n## Fin\n\nAdiós."))
    found = await tool(shelf, "search", query="calzos")
    best = found.result["results"][0]
    assert list(found.result) == ["results"]
    assert re.fullmatch("[a-z0-9]{12}", best["id"])
    assert (best["title"], best["section"], best["page"]) == ("Manual", "Descarga", 4)
    assert best["url"] == f"{shelf.runtime.settings.public_url}/panel/passages/{best['id']}"
    assert "calzos" in best["text"] and len(best["text"]) < len(section)
    assert [source.id for source in found.sources] == [result["id"] for result in found.result["results"]]

    read = await tool(shelf, "fetch", id=f"[#{best['id']}]")
    assert read.result["text"] == section
    assert read.sources == found.sources[:1]


async def test_a_row_deep_in_a_long_table_comes_with_its_column_names(shelf, worker):
    head = "| Referencia | Precio |\n|---|---|\n"
    rows = "".join(f"| ref{n} de aceite de oliva virgen extra en garrafa | {n},50 |\n" for n in range(400))
    await shelf.load(markdown("A", head + rows))
    (found, *_) = [item for item in await shelf.search("ref365") if "| ref365 " in item.text]
    around = (await shelf.call(fetch, found.id)).section_text
    assert found.text.startswith(head) and around.startswith(head + "| ref")
    assert around.count(head) == 1 and "| ref365 " in around and 11_000 < len(around) < 12_100


async def test_any_query_is_only_text(shelf, worker):
    await shelf.load(markdown("A", "El muelle abre a las seis."))
    for query in ('muelle" OR *:* AND (', "muelle\x00\ud800", "muelle " + "-".join(map(str, range(5000)))):
        assert await shelf.codes(query) == ["A"]
    with pytest.raises(Invalid):
        await shelf.search("  ")


async def test_a_lost_index_is_refilled_from_postgres_without_embedding(shelf, worker, monkeypatch):
    await shelf.load(markdown("A", "El camión llega tarde."))
    monkeypatch.delattr(type(shelf.runtime.embedder), "embed_passages")
    await shelf.runtime.opensearch.indices.delete(index=f"{shelf.runtime.settings.installation}-passages-1")
    with pytest.raises(Unavailable, match="being rebuilt"):
        await shelf.search("lorry delayed")
    await shelf.ended([job.id for job in await shelf.call(list_jobs)])
    assert await shelf.codes("lorry delayed") == ["A"]


class TestWithoutTheModel:
    @pytest.fixture
    def overrides(self, tmp_path):
        (tmp_path / "cache").write_text("A file, so that no model can be kept here.")
        return {"cache": tmp_path / "cache"}

    async def test_words_alone_answer_in_both_languages_with_or_without_accents(self, shelf, worker):
        job = await shelf.load(markdown("A", "Las devoluciones se recogen en camión."))
        assert (job.status, job.searchable, job.embedded) == ("done", True, 0)
        assert "Solo se encuentra por palabras" in job.reason
        await shelf.load(markdown("B", "Running the forklifts."))
        for query, code in (("devolución", "A"), ("DEVOLUCION", "A"), ("camiones", "A"), ("runs", "B")):
            assert await shelf.codes(query) == [code]
