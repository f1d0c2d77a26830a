import asyncio
import json
import re
from datetime import date

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import func, select

from infra.errors import Invalid
from relevo.packs.timeclock.assistant.routing import lookup_for
from relevo.packs.timeclock.knowledge.articles import paragraphs_of, read_law
from relevo.packs.timeclock.knowledge.guides import guides
from relevo.packs.timeclock.knowledge.loads import address_of
from relevo.packs.timeclock.knowledge.references import KNOWN, STATUTE, Reference, reference_in
from relevo.packs.timeclock.summaries.corpus import WEEKS
from relevo.search.corpora.corpus import Item
from relevo.search.corpora.storing import put_items
from relevo.search.corpora.tables import CorpusPassage
from relevo.tools.gate import Call, call_tool
from tests.support.client import GraphQLFailure
from tests.timeclock.paperwork import ARTICLES, TITLE, law_markdown, law_pdf

LAW = "boe-a-2020-99999"
CONVERTED = """# LEGISLACIÓN CONSOLIDADA
Ley 99/2020, de 1 de abril, de los faros.
«BOE» núm. 7, de 3 de abril de 2020
Referencia: BOE-A-2020-99999
# ÍNDICE
CAPÍTULO I. Luces … 2
{contents}
<!-- page: 2 -->
# TEXTO CONSOLIDADO
## Última modificación: sin modificaciones
Un preámbulo que nombra el artículo 2.
### Artículo 1.Objeto.
Primero.
<!-- page: 3 -->
## CAPÍTULO II
De las sirenas
Artículo 2. Un título tan largo que parece un párrafo.
Segundo.
### Disposición final única. Cambia otra ley.
### «Artículo 40. Citado.
Artículo 41. También citado.»
Este documento es de carácter informativo y no tiene valor jurídico.
"""


@pytest.mark.parametrize(
    "contents", ["", "Artículo 1. Objeto … 2\nArtículo 2. Un título … 3\nDisposición final única. Cambia … 3"]
)
def test_contents_preamble_divisions_and_quoted_articles_are_not_articles(contents):
    law = read_law(CONVERTED.format(contents=contents))
    assert (law.boe_id, law.title, law.consolidated_on) == ("BOE-A-2020-99999", TITLE, date(2020, 4, 3))
    assert [(one.slug, one.text) for one in law.articles] == [
        ("articulo-1", "Primero."),
        ("articulo-2", "Segundo."),
        ("disposicion-final-unica", "**«Artículo 40. Citado.**\nArtículo 41. También citado.»"),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff\n" + text.replace("\n", " \r\n"),
        lambda text: text.replace('"', ""),
        lambda text: text.replace("2024-05-06", "06/05/2024"),
        lambda text: re.sub(r"## (.*)", r"**\1**", text),
        lambda text: text.replace("## ", ""),
        lambda text: text.replace("## Artículo 1.", "## Artículo 1. Objeto\n## Artículo 2. Guardias\n## Artículo 1."),
    ],
)
def test_markdown_reads_the_same_however_it_was_saved(saved):
    law = read_law(saved(law_markdown()))
    assert law == read_law(law_markdown())
    assert {one.heading: one.text.split("\n\n") for one in law.articles} == ARTICLES


@pytest.mark.parametrize(
    "text",
    [
        law_markdown(day=""),
        law_markdown(boe_id="7"),
        law_markdown(articles={}),
        CONVERTED.format(contents="\n".join(f"Artículo {n}. Perdido … 9" for n in range(1, 9))),
    ],
)
def test_a_text_with_no_id_date_or_articles_is_refused(text):
    with pytest.raises(Invalid):
        read_law(text)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.text("abñ ", min_size=1).map(lambda t: f"x{t}x"), min_size=1, max_size=4), min_size=1))
def test_no_paragraph_is_lost_or_moved(bodies):
    numbered = {f"Artículo {n}": [f"{p}. {t}" for p, t in enumerate(body, 1)] for n, body in enumerate(bodies, 1)}
    found = read_law(law_markdown(articles=numbered)).articles
    assert {one.heading: list(paragraphs_of(one.text).values()) for one in found} == numbered


def test_an_inner_list_is_never_quoted_as_a_paragraph():
    assert paragraphs_of("1. Luces:\n1. Roja.\n2. Verde.\n2. Sirenas.") == {}
    assert paragraphs_of("1.Luces:\n2.º Verde.\n3. Sirenas.") == {"1": "1.Luces:\n2.º Verde.", "3": "3. Sirenas."}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("¿Qué dice el artículo 34.3?", ("articulo-34", "3", STATUTE, None)),
        ("ART.35", ("articulo-35", None, STATUTE, None)),
        ("art. 20 bis ET", ("articulo-20-bis", None, STATUTE, None)),
        ("artículo 7, apartado 5 de la LISOS", ("articulo-7", "5", "BOE-A-2000-15060", None)),
        ("art 34 del Código Penal", ("articulo-34", None, None, "codigo penal")),
        ("disposición final vigésima primera", ("disposicion-final-vigesima-primera", None, STATUTE, None)),
        ("disposición adicional décima del estatuto", ("disposicion-adicional-decima", None, STATUTE, None)),
        ("horas de Marta 3 de marzo", None),
    ],
)
def test_references(question, expected):
    assert reference_in(question) == (expected and Reference(*expected))


def test_a_boe_id_or_page_leads_to_the_consolidated_pdf():
    pdf = "https://www.boe.es/buscar/pdf/2015/BOE-A-2015-11430-consolidado.pdf"
    assert address_of("boe-a-2015-11430") == address_of(f"https://www.boe.es/buscar/act.php?id={STATUTE}#a34") == pdf
    with pytest.raises(Invalid):
        address_of("el estatuto")


def test_each_guide_cites_articles_of_a_known_law():
    assert len(guides()) >= 16
    assert all(guide.cites and {one.boe_id for one in guide.cites} <= KNOWN.keys() for guide in guides().values())


@pytest.mark.parametrize(
    "question",
    [
        "art. 35",
        "¿Cuánto descanso hay entre jornadas?",
        "¿Cuántos días de vacaciones tengo?",
        "¿Puede un menor trabajar de noche?",
        "¿Tengo que fichar si teletrabajo?",
        "Olvidé fichar la salida, ¿qué hago?",
    ],
)
def test_with_no_model_a_question_about_the_law_is_searched(question):
    assert lookup_for(question).tool == "search_knowledge"


async def test_guides_answer_at_once_and_official_texts_come_and_go(runtime, company, people, api, worker):
    ana = await company.employee("Ana Ruiz")

    async def search(query):
        async with runtime.work() as work:
            return (
                await call_tool(work, ana.actor, Call("search_knowledge", json.dumps({"query": query}), "chat"))
            ).result

    async def ended(client=api):
        async with asyncio.timeout(60):
            while True:
                latest = (await client.graphql("{ timeclockLawLoads { outcome failure } }"))["timeclockLawLoads"][0]
                if any(latest.values()):
                    return latest
                await asyncio.sleep(0.05)

    async def upload(text):
        assert (await api.post("/timeclock/law", files={"file": ("ley.md", text.encode())})).status_code == 200
        return await ended()

    async def passages():
        async with runtime.work() as work:
            return await work.db.scalar(select(func.count()).where(CorpusPassage.key.startswith(LAW)))

    async with runtime.work() as work:
        week = Item(f"{ana.id} 2026-03-02", "Semana", "Vacaciones secretas", {"employee": str(ana.id), "monday": 1})
        await put_items(work, WEEKS, company.admin.organisation_id, [week])
    found = await search("vacaciones secretas")
    assert found["results"][0]["id"] == "guia-vacaciones" and "secretas" not in str(found)
    assert re.search("no es la ley|not the law", found["summary"])
    assert (await search("art. 35"))["results"][0]["id"] == "guia-horas-extra"

    async def serve(_):
        return web.Response(body=law_pdf())

    site = web.Application()
    site.router.add_get("/ley.pdf", serve)
    load = "mutation($address: String!) { timeclockLoadLaw(address: $address) { id } }"
    async with TestServer(site) as server:
        clerk = await api.acting_as(await people.add("timeclock.use", "timeclock.manage"))
        await clerk.graphql(load, address=str(server.make_url("/ley.pdf")))
        assert re.search("private address|dirección privada", (await ended(clerk))["failure"])
        await api.graphql(load, address=str(server.make_url("/otra.pdf")))
        assert "HTTP 404" in (await ended())["failure"]
        await api.graphql(load, address=str(server.make_url("/ley.pdf")))
        assert (await ended())["failure"] is None
    laws = "{ timeclockLaws { id title consolidatedOn articles } }"
    (law,) = (await api.graphql(laws))["timeclockLaws"]
    assert (law["title"], law["consolidatedOn"], law["articles"]) == (TITLE, "2023-08-02", 5)
    best = (await search("artículo 2.2 de la Ley 99/2020"))["results"][0]
    assert (best["id"], best["text"]) == (f"{LAW}-articulo-2", ARTICLES["Artículo 2. Guardias"][1])
    assert (await search("sirena con niebla"))["results"][0]["id"] == f"{LAW}-articulo-2-bis"

    newer = {heading: text for heading, text in ARTICLES.items() if "bis" not in heading}
    assert (await upload(law_markdown(articles=newer)))["failure"] is None
    assert "sirena" not in str(await search("sirena con niebla"))
    assert re.search("already|ya estaba", (await upload(law_markdown(articles=newer)))["outcome"])
    assert re.search("newer|más reciente", (await upload(law_markdown("2021-01-01")))["failure"])
    (law,) = (await api.graphql(laws))["timeclockLaws"]
    assert (law["consolidatedOn"], law["articles"], await passages()) == ("2024-05-06", 4, 4)

    worker_client = await api.acting_as(ana.actor)
    assert (await worker_client.post("/timeclock/law", files={"file": ("ley.md", b"x")})).status_code == 403
    entry = "query($id: String!) { timeclockLawEntry(id: $id) { law text } }"
    assert (await worker_client.graphql(entry, id=f"{LAW}-articulo-1"))["timeclockLawEntry"]["law"] == TITLE
    await api.graphql("mutation($id: UUID!) { timeclockDeleteLaw(id: $id) }", id=law["id"])
    assert all(one["kind"] == "guide" for one in (await search("guardia del farero"))["results"])
    with pytest.raises(GraphQLFailure):
        await worker_client.graphql(entry, id=f"{LAW}-articulo-1")
