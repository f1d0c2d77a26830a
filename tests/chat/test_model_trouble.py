"""Whatever the model does, a turn ends with something useful and never with a blank."""

import json

import pytest

from relevo.documents.drafts import read_draft
from relevo.documents.jobs import follow_jobs
from relevo.documents.submission import submit_one
from relevo.search.service import search
from tests.support.scripted_model import call, calls, cut, fail, refuse, say
from tests.support.turns import tool_results

QUESTION = "¿Cuántos días de vacaciones tengo?"
QUOTE = "**Duración** [1]\n\n> Cada persona tiene 23 días de vacaciones."


@pytest.mark.parametrize("more_settings", [{"model": None}])
async def test_with_no_model_the_best_passages_are_quoted(ask, api, model, passages, people):
    done = await ask(QUESTION, await api.acting_as(await people.add()))
    assert done["reply"].startswith("_No hay ningún modelo configurado. Ningún modelo escribió esta respuesta._")
    assert QUOTE in done["reply"]
    assert "- [1] Vacaciones — Duración, p. 2" in done["reply"]
    assert (done["model"], done["direct"], done["tools_used"]) == (None, True, ["search"])
    assert "Salarios" not in json.dumps(done)
    assert model.requests == []


@pytest.mark.parametrize("more_settings", [{"model": None}])
async def test_with_no_model_and_no_documents_it_says_so_in_the_readers_language(ask, admin, people):
    await people.change(admin, language="en")
    assert "I found nothing" in (await ask())["reply"]


async def test_a_passing_failure_is_retried(ask, model):
    model.script(fail(429, "Slow down", retry_after=0.05), say(), say("Por fin."))
    assert (await ask())["reply"].startswith("Por fin.")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([fail(401, "Incorrect API key")], "clave"),
        ([fail(503, "Down", retry_after=0.05)] * 3, "503"),
        ([fail(429, "Later", retry_after=600)], "429"),
        ([say()] * 3, "respuesta vacía"),
        ([say(finish="length")], "límite de longitud"),
        ([cut("Inventado"), cut("Inventado"), cut("Inventado")], "modelo"),
    ],
)
async def test_a_model_that_fails_gives_way_to_direct_mode_with_the_cause(ask, model, passages, script, cause):
    model.script(calls(("fetch", {"id": passages["DEV"]}), text="Inventado"), *script)
    done = await ask(QUESTION)
    assert cause in done["reply"].splitlines()[0]
    assert QUOTE in done["reply"]
    assert "Inventado" not in done["reply"]
    assert len(model.requests) == 1 + len(script)


async def test_a_refusal_and_a_cut_reply_are_named(ask, model, passages):
    model.script(call("search", query="días"), refuse("No puedo ayudar."), say("Hay hasta vein", finish="length"))
    refused = await ask()
    assert refused["reply"].startswith("_El modelo se negó a responder. No puedo ayudar._")
    assert "Hay hasta \n\n_La respuesta se cortó" in (await ask(conversation_id=refused["conversation_id"]))["reply"]
    assert [message["role"] for message in model.requests[-1]["messages"]] == ["system", "user", "assistant", "user"]


@pytest.mark.parametrize("more_settings", [{"model_window": 16_000}])
async def test_results_are_cut_to_the_window_that_the_provider_really_has(ask, model, worker, runtime, admin):
    text = "# Tarifa\n\n" + "\n\n".join(f"El artículo {number} cuesta {number} euros." for number in range(300))
    async with runtime.work() as work:
        job = await submit_one(work, admin, read_draft("tarifa.md", text.encode(), area="general"))
    async for _ in follow_jobs(runtime, admin, [job.job_id]):
        pass
    async with runtime.work() as work:
        passage = (await search(work, admin, "tarifa"))[0].id
    too_long = fail(400, "This model's maximum context length is 8192 tokens", code="context_length_exceeded")
    model.script(calls(*[("fetch", {"id": passage})] * 5), too_long, say("Cabe."))

    assert (await ask(QUESTION))["reply"].startswith("Cabe.")
    messages = model.requests[2]["messages"]
    assert messages[1]["content"] == QUESTION
    assert [m["tool_call_id"] for m in messages[3:]] == [call["id"] for call in messages[2]["tool_calls"]]
    assert all(result["cut"]["text"]["shown"] == len(result["text"]) for result in tool_results(model.requests[2]))
    assert sum(len((message["content"] or "").encode()) for message in messages) < 8192 * 2.5
