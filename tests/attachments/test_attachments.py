from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select, update

from infra.errors import Invalid
from relevo.attachments.rules import best_excerpts, page_numbers
from relevo.attachments.service import LIFE, alive
from relevo.attachments.tables import Attachment
from relevo.chat.tables import TurnEntry
from relevo.housekeeping import expire
from tests.support.files import pdf, scan
from tests.support.scripted_model import call, say
from tests.support.turns import tool_results

CONTRACT = pdf("Contrato de alquiler.", "La fianza zarzamora es de 900 euros.", scan("Plazo: 45 días"))


async def attach(api, content=CONTRACT, name="contrato.pdf"):
    return await api.post("/chat/attachments", files={"file": (name, content)})


async def ask(api, message, **more):
    return (await api.post("/chat/send", {"message": message, **more})).json()


@pytest.fixture
def with_model(overrides, model):
    overrides |= {"model": "scripted", "model_url": model.url}


async def test_the_model_reads_and_cites_an_attachment_until_it_expires(
    with_model, api, model, runtime, admin, people, worker
):
    id = (await attach(api)).json()["data"]["id"]
    model.script(call("read_pdf", attachment=id, pages="2-9"), say(f"Son 900 euros [#{UUID(id).hex}p2]."))
    reply = (await ask(api, "¿Cuál es la fianza?", attachments=[id]))["data"]
    assert "Son 900 euros [1]." in reply["reply"]
    assert "[1] contrato.pdf, p. 2" in reply["reply"]
    assert id in model.requests[0]["messages"][-1]["content"]
    second, third = tool_results(model.requests[1])[0]["results"]
    assert ("900" in second["text"], "45" in third["text"]) == (True, True)

    stranger = await api.acting_as(await people.add())
    assert (await ask(stranger, "Hola", attachments=[id]))["error"] == "not_found"
    assert (await stranger.get(f"/chat/attachments/{id}/pages/1")).status_code == 404
    model.script(call("read_pdf", attachment=id), say("No."))
    await ask(stranger, "Lee el PDF")
    assert tool_results(model.requests[-1])[0]["error"] == "not_found"

    async with runtime.work() as work:
        (attachment,) = await alive(work, admin, [UUID(id)])
        end = attachment.used_at + timedelta(minutes=30)
        assert await alive(work, admin, [attachment.id], end - timedelta(microseconds=1))
        assert not await alive(work, admin, [attachment.id], end)
        await work.db.execute(update(Attachment).values(used_at=datetime.now(UTC) - LIFE))
    model.script(say("Vuelve a adjuntarlo."))
    await ask(api, "¿Y el plazo?", conversation_id=reply["conversation_id"])
    assert "900" not in str(model.requests[-1]["messages"])
    assert "read_pdf" not in str(model.requests[-1]["tools"])
    assert "expired" in model.requests[-1]["messages"][-1]["content"]
    assert await expire(runtime, "attachments", datetime.now(UTC)) == 1
    assert await runtime.storage.written() == {}
    async with runtime.work() as work:
        assert "zarzamora" not in str(list(await work.db.scalars(select(TurnEntry.data))))


async def test_with_no_model_the_best_page_is_quoted(api, worker):
    id = (await attach(api, pdf("Contrato de alquiler.", "La fianza es de 900 euros."))).json()["data"]["id"]
    reply = (await ask(api, "¿fianzas?", attachments=[id]))["data"]
    assert "> La fianza es de 900 euros." in reply["reply"]
    assert [source["page"] for source in reply["sources"]] == [2]
    later = await ask(api, "alquiler", conversation_id=reply["conversation_id"])
    assert "> Contrato de alquiler." in later["data"]["reply"]

    bad = [(CONTRACT, "a.docx"), (CONTRACT[:200], "a.pdf"), (CONTRACT.ljust(10 * 2**20 + 1), "a.pdf")]
    assert [(await attach(api, *file)).status_code for file in bad] == [400, 400, 413]
    assert (await attach(await api.acting_as(None))).status_code == 401


@given(st.text("0123456789-, ", max_size=12), st.integers(1, 40))
def test_any_range_gives_real_pages_or_a_refusal(written, count):
    try:
        numbers = page_numbers(written, count)
    except Invalid as error:
        assert f"1 to {count}" in str(error)
    else:
        assert numbers and len(set(numbers)) == len(numbers) and set(numbers) <= set(range(1, count + 1))


def test_a_rare_word_outweighs_a_common_one_and_no_match_gives_the_opening():
    pages = {1: "el plazo", 2: "el plazo general", 3: "una fianza"}
    assert list(best_excerpts(pages, "plazo fianza", 2)) == [3, 1]
    assert list(best_excerpts(pages, "resume", 2)) == [1, 2]
