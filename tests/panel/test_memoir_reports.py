import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from api.worker import running
from infra.temporal import Queue
from relevo.packs.memoir import books
from relevo.packs.memoir.demo.service import load_life
from tests.memoir.analysing import answer, claim, given
from tests.memoir.library import Library
from tests.support.browser import assert_accessible, button, screenshot
from tests.support.scripted_model import Gate


@pytest.fixture
def overrides(model):
    return {"model": "scripted", "model_url": model.url}


def findings(request, gate):
    ids = [entry["id"] for entry in given(request)]
    return answer(
        claim("overview", "A life told through its kitchens and its departures, <b>warmly</b>.", ids[0], ids[-1]),
        claim("themes", "Each move ends in a return to the same table.", *ids[2:5], title="Coming home"),
        claim("themes", "Affection is shown by mending things.", ids[9], title="Work with the hands"),
        *(claim("arc", "The tone turns here.", id_, title="A turn", mood=n % 5 - 2) for n, id_ in enumerate(ids[::11])),
        claim("people", "A playmate becomes a confidante.", ids[6], ids[30], title="Marta"),
        claim("gaps", "A letter is mentioned and never opened.", ids[20], title="The letter"),
        claim("themes", "They moved 4,817 times.", ids[0]),
        before=[gate],
    )


async def test_a_book_is_previewed_analysed_and_read(panel, runtime, people, admin, model):
    library, gate = await Library.open(runtime, people, admin), Gate()
    await library.do(load_life, library.admin)
    await library.born(library.admin, "1978")
    (book,) = await library.do(books.list_books, library.admin)
    model.respond = lambda request: findings(request, gate)

    page = await panel.open(f"/memoir/books/{book.id}/reports")
    await expect(page.get_by_text("No reports yet")).to_be_visible()
    await button(page, "Analyse").click()
    dialog = page.get_by_role("dialog")
    await expect(dialog.get_by_text("Nothing will be sent.")).to_be_visible()
    await dialog.get_by_role("button", name=re.compile("agree", re.IGNORECASE)).click()
    await expect(dialog.get_by_text(re.compile(r"52 entries · [\d,]+ words"))).to_be_visible()
    await expect(dialog.get_by_text("They have not agreed")).to_be_visible()
    await screenshot(page, "analysis-preview")

    async with running(runtime, [Queue.AGENTS], drain=0):
        await button(dialog, "Send and analyse").click()
        await expect(page.get_by_text("Running · 0 of 1 passes done")).to_be_visible()
        await screenshot(page, "analysis-running")
        gate.open()
        await expect(page.get_by_text("<b>warmly</b>")).to_be_visible()
    await expect(page.get_by_text("4,817")).to_have_count(0)
    await expect(page.get_by_role("img", name="Emotional arc")).to_be_visible()
    await assert_accessible(page)
    await screenshot(page, "analysis-report")

    await page.get_by_role("listitem").filter(has_text="The letter").get_by_role("button").click()
    await expect(dialog).to_contain_text(given(model.requests[0])[20]["text"][:25])
    await page.keyboard.press("Escape")
    async with page.expect_download() as saving:
        await button(page, "Download as Markdown").click()
    assert "**Coming home.** Each move" in Path(await (await saving.value).path()).read_text()

    await page.get_by_role("link", name="All reports").click()
    await page.get_by_role("switch").click()
    await expect(button(page, "Analyse")).to_have_count(0)
    await expect(page.get_by_text("Ready", exact=True)).to_be_visible()
    await screenshot(page, "analysis-list")
