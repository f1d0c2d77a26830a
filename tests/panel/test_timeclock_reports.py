from playwright.async_api import expect

from tests.support.browser import ask, assert_accessible, button, screenshot
from tests.support.company import Company
from tests.timeclock.paperwork import law_markdown, pages_of


async def test_a_report_downloads_and_a_loaded_article_is_cited(panel, runtime, admin, people, worker):
    company = await Company.found(runtime, admin, people)
    ana = await company.employee("Ana Ruiz")

    page = await panel.open("/timeclock/reports")
    await page.get_by_label("For the Labour Inspectorate").check()
    async with page.expect_download() as download:
        await button(page, "Make the report").click()
    assert "Ana Ruiz" in pages_of((await (await download.value).path()).read_bytes())[0]
    await expect(page.get_by_role("table", name="My reports")).to_contain_text("Toda la plantilla")
    await assert_accessible(page)
    await screenshot(page, "timeclock-reports")

    page = await panel.open("/admin/timeclock/law")
    file = {"name": "faros.md", "mimeType": "text/markdown", "buffer": law_markdown().encode()}
    await page.locator("input[type=file]").set_input_files(file)
    await expect(page.get_by_role("table", name="Loaded laws")).to_contain_text("BOE-A-2020-99999")
    await assert_accessible(page)
    await screenshot(page, "timeclock-law")

    page = await panel.open("/", ana.actor)
    await button(page, "Time clock").click()
    await ask(page, "art. 2.1 de la Ley 99/2020")
    await expect(page.locator("blockquote")).to_contain_text("siete horas")
    await page.get_by_role("button", name="Artículo 2. Guardias").first.click()
    await expect(page.get_by_role("complementary", name="Source")).to_contain_text("gamuza")
    await screenshot(page, "timeclock-article")
