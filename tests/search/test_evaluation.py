import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from infra.errors import Forbidden, Invalid
from infra.storage import Storage
from relevo.documents import library
from relevo.evaluation import rules
from relevo.evaluation.labelled import read_set
from relevo.evaluation.scratch import remove_abandoned, scratch_space
from relevo.evaluation.service import evaluate
from tests.documents.shelf import markdown

CORPUS = [
    {"_id": "lorry", "title": "Muelle", "text": "El camión que llega tarde pierde su turno."},
    {"_id": "key", "title": "", "text": "---\narea: x\n---\nLa contraseña tiene catorce letras."},
    {"_id": "empty", "title": "", "text": " "},
]
QUERIES = [
    {"_id": 1, "text": "¿Y si el camión se retrasa?"},
    {"_id": "2", "text": "contraseña"},
    {"_id": "3", "text": "x"},
]
HEADER = "query-id\tcorpus-id\tscore\n"
QRELS = f"{HEADER}1\tlorry\t1\n2\tlorry\t1\n2\tkey\t0\n"


def write(folder, corpus=CORPUS, queries=QUERIES, qrels=QRELS):
    for name, items in (("corpus", corpus), ("queries", queries)):
        if items:
            (folder / f"{name}.jsonl").write_text("".join(json.dumps(i, ensure_ascii=False) + "\n" for i in items))
    (folder / "qrels.tsv").write_text(qrels)
    return folder


async def leftovers(runtime):
    """Scratch schemas and indexes."""
    async with runtime.work() as work:
        schemas = await work.db.scalars(text("SELECT nspname FROM pg_namespace WHERE nspname ~ 'scratch'"))
    return [*schemas, *await runtime.opensearch.indices.get_alias(index=f"{runtime.settings.installation}-scratch*")]


def test_scores_match_a_worked_example():
    ranking, grades = ["x", "b", "y", "a"], {"a": 2, "b": 1, "never": 1}
    assert rules.ndcg(ranking, grades) == pytest.approx((0.63093 + 2 * 0.43068) / (2 + 0.63093 + 0.5), abs=1e-4)
    assert (rules.recall(ranking, grades), rules.first_relevant(ranking, grades)) == (2 / 3, 2)
    assert rules.ndcg([*"0123456789", "a"], grades) == 0


@given(
    st.dictionaries(st.sampled_from("abcdefghijklmn"), st.integers(1, 3), min_size=1), st.permutations("abcdefghijklmn")
)
def test_no_ranking_beats_the_ideal_one(grades, ranking):
    assert rules.ndcg(sorted(grades, key=grades.get, reverse=True), grades) == pytest.approx(1)
    assert 0 <= rules.ndcg(ranking, grades) <= 1 + 1e-9


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_read_the_same_as_windows_saves_them(tmp_path, encoding):
    clean = read_set(write(tmp_path))
    for file in tmp_path.iterdir():
        saved = file.read_text().replace("\t", ";").replace("\n", "\r\n\r\n")
        file.write_bytes(saved.encode(encoding))
    assert read_set(tmp_path) == clean


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"qrels": "1\tlorry\t1\n"}, "qrels.tsv: No header row"),
        ({"qrels": f"{HEADER}1\tlorry\tyes\n"}, "qrels.tsv, row 2"),
        ({"qrels": f"{QRELS}1\tlorry\t2\n"}, "row 5: 1 and lorry already have another score"),
        ({"qrels": f"{HEADER}9\tlorry\t1\n"}, "Check that their ids match"),
        ({"queries": [QUERIES[0], {"_id": "2"}]}, "queries.jsonl, line 2"),
        ({"corpus": [*CORPUS, {"_id": "key", "text": "Otro."}]}, "line 4: the id key was already used"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(tmp_path, change, message):
    with pytest.raises(Invalid, match=message):
        read_set(write(tmp_path, **change))


async def test_every_demo_question_finds_its_document_in_the_top_three(processes, runtime):
    report = (await processes.run("eval", "retrieval", "--demo", "--json")).json
    assert report["questions"] == 30
    assert [result["question"] for result in report["results"] if result["rank"] not in (1, 2, 3)] == []
    assert await leftovers(runtime) == []


async def test_a_corpus_is_scored_apart_and_own_documents_by_code(shelf, worker, people, tmp_path):
    async def score(actor=shelf.admin):
        return await evaluate(shelf.runtime, actor, read_set(tmp_path), rerank=True, tell=lambda _: None)

    await shelf.load(markdown("MINE-V002", "Si el camión se retrasa, espera."))
    files = await shelf.runtime.storage.written()
    write(tmp_path)
    report = await score()
    assert [result.rank for result in report.results] == [1, 2]
    assert (report.ndcg_at_10, report.recall_at_10) == (0.8155, 1)
    assert (report.documents, report.unlabelled_questions) == (2, 1)
    assert [document.code for document in (await shelf.call(library.list_documents)).items] == ["MINE-V002"]
    assert (await shelf.indexed(), await shelf.runtime.storage.written()) == (1, files)
    with pytest.raises(Forbidden):
        await score(await people.add())

    (tmp_path / "corpus.jsonl").unlink()
    with pytest.raises(Invalid, match="not loaded, or you can't read them: lorry"):
        await score()
    write(tmp_path, corpus=None, qrels=f"{HEADER}1\tmine-v001\t1\n")
    assert (await score()).ndcg_at_10 == 1


async def test_a_killed_run_is_swept_up_and_a_live_one_is_not(processes, runtime, tmp_path):
    folder = tmp_path / "set"
    folder.mkdir()
    write(folder, corpus=CORPUS + [{"_id": n, "text": f"Palé {n}."} for n in range(5_000)])
    async with scratch_space(runtime):
        live = await leftovers(runtime)
        run = await processes.start("eval", "retrieval", folder)
        async with asyncio.timeout(120):
            while len(found := await leftovers(runtime)) < 3:
                await asyncio.sleep(0.1)
            storage = Storage(runtime.settings.model_copy(update={"installation": found[-1].rsplit("-", 2)[0]}))
            while not await storage.written():
                await asyncio.sleep(0.1)
            run.kill()
            await run.wait()
            async with runtime.work() as work:
                while not await remove_abandoned(work):
                    await asyncio.sleep(0.1)
        assert (await leftovers(runtime), await storage.written()) == (live, {})
