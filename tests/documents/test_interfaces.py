import json

import pytest
from temporalio.worker import Replayer

from relevo.documents.embedding import EMBED_PASSAGES
from relevo.documents.jobs import follow_jobs
from tests.documents.shelf import markdown
from tests.documents.test_life_cycle import batch_of
from tests.support.client import GraphQLFailure
from workflows.documents import IndexDocuments

PDF = b"%PDF-1.7 original"


async def test_a_folder_is_loaded_from_the_command_line_with_a_report(processes, worker, tmp_path):
    folder = tmp_path / "docs"
    (folder / "sub").mkdir(parents=True)
    files = {
        "a-new.md": markdown("DEV-V002", "El plazo es de catorce días."),
        "b-old.md": markdown("DEV-V001", "El plazo es de treinta días."),
        "c-twin.md": markdown("DEV-V002", "Otro texto con el mismo código."),
        "sub/Notas.MD": "# Muelle\x00\r\n\r\nAbre a las seis.",
        "LICENSE": "MIT",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "a-new.pdf").write_bytes(PDF)

    run = await processes.run("docs", "load", folder, "--area", "general", "--json")
    report = json.loads(run.out)
    assert (run.code, run.err.strip()) == (1, "1 of 4 files could not be loaded.")
    assert [file["status"] for file in report["files"]] == ["loaded", "loaded", "failed", "loaded"]
    assert "same code" in report["files"][2]["reason"]
    assert report["skipped"] == [str(folder / "LICENSE")]

    (folder / "c-twin.md").unlink()
    assert (await processes.run("docs", "load", folder, "--area", "general", "--json")).json["unchanged"] == 3
    best = (await processes.run("search", "plazo", "--json")).json["results"][0]
    assert (best["code"], best["text"]) == ("DEV-V002", "El plazo es de catorce días.")


async def test_the_command_says_when_no_worker_is_running(processes, tmp_path):
    (tmp_path / "a.md").write_text(markdown("A", "Texto."))
    run = await processes.run("docs", "load", "a.md")
    assert run.code == 1
    assert "No worker is running" in run.err


async def test_another_worker_finishes_what_a_killed_one_began(shelf, processes):
    total = EMBED_PASSAGES * 3
    submitted = await shelf.submit(markdown("A", "\n".join(f"## Paso {n}\nPalé {n}." for n in range(total))))
    first = await processes.start("worker")
    progress = []
    async for (job,) in follow_jobs(shelf.runtime, shelf.admin, [submitted.job_id]):
        progress.append(job.embedded)
        if job.embedded and first.returncode is None:
            first.kill()
            await first.wait()
            assert job.status == "running"
            await processes.start("worker")
    assert progress == sorted(progress)
    assert (job.status, job.embedded, await shelf.indexed()) == ("done", total, total)

    handle = (await shelf.runtime.temporal()).get_workflow_handle(str(await batch_of(shelf, submitted)))
    await handle.result()
    history = await handle.fetch_history()
    await Replayer(workflows=[IndexDocuments]).replay_workflow(history)
    assert not any("Palé".encode() in event.SerializeToString() for event in history.events)


async def test_the_life_cycle_through_graphql(api, worker):
    load = 'mutation($text: String!) { loadDocument(name: "a.md", markdown: $text) { jobId } }'
    job_id = (await api.graphql(load, text=markdown("A-V001", "## Citas\n\nSe piden.")))["loadDocument"]["jobId"]
    follow = "subscription($id: UUID!) { documentProgress(ids: [$id]) { status passages embedded } }"
    updates = [update["documentProgress"] async for update in api.subscribe(follow, id=job_id)]
    assert updates[-1] == [{"status": "DONE", "passages": 1, "embedded": 1}]

    data = await api.graphql('{ documents(named: "man") { nodes { code state } } search(query: "citas") { id } }')
    assert data["documents"]["nodes"] == [{"code": "A-V001", "state": "CURRENT"}]
    read = "query($id: ID!) { passage(id: $id) { text sectionText } }"
    passage = (await api.graphql(read, id=data["search"][0]["id"]))["passage"]
    assert passage == {"text": "Se piden.", "sectionText": "## Citas\n\nSe piden."}

    assert await api.graphql('mutation { retireDocument(code: "A") { state } }') == {
        "retireDocument": {"state": "RETIRED"}
    }
    with pytest.raises(GraphQLFailure) as failure:
        await api.graphql(read, id=data["search"][0]["id"])
    assert failure.value.code == "not_found"


async def test_originals_are_uploaded_and_downloaded(api, shelf, people, worker):
    await shelf.area("rrhh")
    content = markdown("RD 1/2026", "Texto. " + " " * 1_100_000, area="rrhh").encode()
    files = {"document": ("a.md", content), "original": ("a.pdf", PDF)}
    reader = await api.acting_as(await people.add())
    assert (await reader.post("/docs", files={"document": ("a.md", b"x")})).status_code == 403
    assert (await api.post("/docs", files={**files, "original": ("a.pdf", b"zip")})).status_code == 400
    assert (await api.post("/docs", {"document": "x"})).status_code == 400
    response = await api.post("/docs", files=files)
    assert response.status_code == 202
    await shelf.ended([response.json()["data"]["job_id"]])

    assert (await api.get("/docs/RD 1/2026/original")).content == content
    pdf = await api.get("/docs/RD 1/2026/original?kind=pdf")
    assert (pdf.content, pdf.headers["content-disposition"]) == (PDF, "attachment; filename*=UTF-8''RD%201%2F2026.pdf")
    assert (await reader.get("/docs/RD 1/2026/original")).status_code == 404
