import json
from datetime import UTC, datetime, timedelta

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from api.worker import running
from infra.temporal import Queue
from relevo.housekeeping import expire
from relevo.outbox.service import sweep
from tests.conversions.desk import Desk
from tests.support.client import GraphQLFailure
from tests.support.files import docx, pdf, scan
from tests.support.scripted_model import fail, say

MANUAL = pdf("# Muelle\nEl muelle abre a las seis.", "# Plazos\nEl plazo zarzamora es de 45 días.", title="Ma\x00nual")


async def refused(call):
    with pytest.raises(GraphQLFailure) as failure:
        await call
    return failure.value.code


async def test_a_pdf_is_converted_edited_and_published_and_only_its_uploader_sees_it(api, desk, shelf, people, worker):
    found = await desk.convert(MANUAL)
    id = found["id"]
    assert (found["stage"], found["pages"], found["pagesDone"]) == ("REVIEW", 2, 2)
    assert (found["header"]["code"], found["header"]["area"]) == ("manual", "general")
    assert await shelf.search("zarzamora") == []
    picture = await api.get(f"/docs/conversions/{id}/pages/2")
    assert (picture.content[1:4], picture.headers["x-pages"]) == (b"PNG", "2")
    assert (await api.get(f"/docs/conversions/{id}/pages/3")).status_code == 404

    other = Desk(await api.acting_as(await people.add("docs.manage", "docs.general.read")))
    assert [await refused(call(id)) for call in (other.get, other.publish, other.discard)] == ["not_found"] * 3
    for path in ("original", "pages/1"):
        assert (await other.api.get(f"/docs/conversions/{id}/{path}")).status_code == 404
    assert await other.api.graphql("{ conversions { nodes { id } } }") == {"conversions": {"nodes": []}}

    edited = found["markdown"].replace("45", "46")
    saved = await api.http.put(f"/docs/conversions/text?id={id}", content=edited, headers=api._headers())
    assert saved.status_code == 200
    header = {"code": "MAN-V001", "title": "Muelle: plazos", "area": "nowhere"}
    assert await refused(desk.publish(id, header=header)) == "invalid_input"
    await shelf.ended([(await desk.publish(id, header=header | {"area": "general"}))["jobId"]])
    hit = (await shelf.search("zarzamora"))[0]
    assert (hit.title, hit.page, "46 días" in hit.text) == ("Muelle: plazos", 2, True)
    assert (await api.get("/docs/MAN/original?kind=original")).content == MANUAL
    assert (await api.get("/docs/MAN/pages/2")).content == picture.content
    assert await refused(desk.publish(id)) == "conflict"
    assert await shelf.runtime.storage.written("conversions/") == {}

    namesake = await desk.convert(docx("# Otro", "Otro texto."), "MAN-V001.docx")
    assert await refused(desk.publish(namesake["id"])) == "would_replace"
    assert (await desk.publish(namesake["id"], replace=True))["code"] == "MAN-V001"


async def test_a_bad_file_fails_once_with_its_cause(api, desk, worker):
    locked = await desk.convert(pdf("Secreto", encrypt=StandardEncryption("clave")))
    assert (locked["stage"], "contraseña" in locked["failure"]) == ("FAILED", True)
    history = await (await api._runtime.temporal()).get_workflow_handle(locked["id"]).fetch_history()
    assert {event.activity_task_started_event_attributes.attempt for event in history.events} == {0, 1}
    assert "dañado" in (await desk.convert(MANUAL[:300]))["failure"]
    assert "no tiene texto" in (await desk.convert(pdf("")))["failure"]
    for name, content in (("a.exe", b"MZ"), ("a.pdf", b"not a PDF")):
        assert (await api.post("/docs/conversions", files={"original": (name, content)})).status_code == 400


async def test_a_third_conversion_waits_its_turn_and_a_cancelled_one_gives_way(desk, runtime):
    ids = [await desk.upload(MANUAL) for _ in range(4)]
    assert [(await desk.get(id))["stage"] for id in ids] == ["CONVERTING", "CONVERTING", "WAITING", "WAITING"]
    await desk.discard(ids.pop(0))
    assert [(await desk.get(id))["stage"] for id in ids] == ["CONVERTING", "CONVERTING", "WAITING"]

    await runtime.settled()
    await sweep(runtime)
    await (await runtime.temporal()).get_workflow_handle(ids[0]).terminate()
    assert await expire(runtime, "lost conversions", datetime.now(UTC)) == 1
    async with running(runtime, [Queue.INGESTION], drain=0):
        assert [(await desk.ended(id))["stage"] for id in ids] == ["FAILED", "REVIEW", "REVIEW"]

    assert await expire(runtime, "conversions", datetime.now(UTC) + timedelta(days=6)) == 0
    assert await expire(runtime, "stray conversions", datetime.now(UTC) + timedelta(days=6)) == 0
    assert await expire(runtime, "conversions", datetime.now(UTC) + timedelta(days=7)) == 3
    assert await runtime.storage.written() == {}


async def test_the_model_proposes_a_header_with_an_area_that_the_person_reads(api, desk, shelf, people, model, worker):
    for area in ("rrhh", "almacen"):
        await shelf.area(area)
    await desk.choose(model, "CHAT")
    own = Desk(await api.acting_as(await people.add("docs.manage", "docs.general.read", "docs.almacen.read")))
    proposal = {"title": "Manual del muelle", "code": "ALM-7", "tags": ["muelle"]}
    model.script(*(say(json.dumps(proposal | {"area": area})) for area in ("rrhh", "almacen")))
    assert (await own.convert(MANUAL))["header"] == proposal | {"area": "almacen"}
    assert "rrhh" not in json.dumps(model.requests[0])

    model.script(fail(401, "No."))
    plain = await own.convert(MANUAL)
    assert (plain["stage"], plain["header"]["code"], plain["header"]["area"]) == ("REVIEW", "manual", None)
    assert "no propuso" in plain["warnings"][0]["message"]


async def test_a_scanned_page_goes_to_the_vision_model_and_else_to_ocr_with_a_warning(desk, model, worker):
    await desk.choose(model, "VISION")
    model.script(say("Plazo visto: 30 días"), say("Plazo a me", finish="length"))
    found = await desk.convert(pdf("Portada del contrato.", scan("Plazo: 30 días"), scan("Plazo: 45 días")))
    assert "<!-- page: 2 -->\n\nPlazo visto: 30 días" in found["markdown"]
    assert "45" in found["markdown"].partition("<!-- page: 3 -->")[2]
    assert (found["warnings"][0]["pages"], "OCR local" in found["warnings"][0]["message"]) == ([3], True)
    assert len(model.requests) == 2


async def test_past_the_spending_cap_scanned_pages_go_to_ocr(api, desk, model, worker):
    await desk.choose(model, "VISION")
    await api.graphql('mutation { setPrice(model: "scripted", input: "1000", output: "2000") { model } }')
    await api.graphql('mutation { setSpendingCap(amount: "0.01") { monthlyCap } }')
    model.script(say("Plazo visto: 30 días"))
    found = await desk.convert(pdf(scan("Plazo: 30 días"), scan("Plazo: 45 días")))
    assert (found["warnings"][0]["pages"], "tope de gasto" in found["warnings"][0]["message"]) == ([2], True)
    assert ("45" in found["markdown"], len(model.requests)) == (True, 1)
