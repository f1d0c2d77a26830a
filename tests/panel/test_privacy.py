from datetime import UTC, datetime
from zipfile import ZipFile

from playwright.async_api import expect

from tests.support.browser import assert_accessible, screenshot
from tests.support.company import Company


async def choose(page, row, action):
    await page.get_by_role("button", name=f"Actions: {row}").click()
    await page.get_by_role("menuitem", name=action).click()


async def erase(page, typed):
    await page.get_by_label("to confirm").fill(typed)
    await page.get_by_role("dialog").get_by_role("button", name="Erase", exact=True).click()


async def test_data_is_downloaded_and_erased(panel, runtime, admin, people):
    company = await Company.found(runtime, admin, people)
    ana, other = await company.employee("Ana Ruiz"), await people.outsider()
    await company.clock(ana, (datetime.now(UTC), "in"))

    page = await panel.open("/account", ana.actor)
    async with page.expect_download() as download:
        await page.get_by_role("button", name="Download").click()
    with ZipFile(await (await download.value).path()) as archive:
        assert b"Ana Ruiz" in archive.read("people.json")
    await screenshot(page, "account-data")

    page = await panel.open("/admin/people")
    await choose(page, "Ana Ruiz", "Erase")
    await expect(page.get_by_role("note")).to_contain_text("is kept until")
    await assert_accessible(page)
    await screenshot(page, "erase-person")
    await erase(page, ana.actor.email)
    await expect(page.get_by_text(ana.actor.email)).to_have_count(0)

    await page.get_by_role("link", name="Organisation", exact=True).click()
    await expect(page.get_by_role("button", name=f"Actions: {other.name}")).to_be_visible()
    await screenshot(page, "organisation-data")
    await choose(page, other.name, "Erase")
    await erase(page, other.name)
    await expect(page.get_by_text(other.name)).to_have_count(0)
