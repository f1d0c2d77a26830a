from playwright.async_api import expect

from tests.support.browser import assert_accessible, screenshot
from tests.support.people import ADMIN_EMAIL, PASSWORD


async def test_signing_in_leads_where_one_was_going_and_holds_for_every_tab(panel):
    page = await panel.open("/nowhere", None)
    await page.get_by_label("Email").fill(ADMIN_EMAIL)
    await page.get_by_label("Password").fill("not the password")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_be_visible()
    await assert_accessible(page)
    await screenshot(page, "sign-in")

    await page.get_by_label("Password").fill(PASSWORD)
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("There is no such page")).to_be_visible()
    await assert_accessible(page)

    second = await page.context.new_page()
    await second.goto("/panel/nowhere")
    await second.get_by_role("button", name="Your account").click()
    await assert_accessible(second)
    await screenshot(second, "account-menu")
