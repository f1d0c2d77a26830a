import pytest
from playwright.async_api import expect

from tests.actions.desk import Desk
from tests.documents.shelf import Shelf, markdown
from tests.support.browser import ask, assert_accessible, button, screenshot
from tests.support.scripted_model import call, say
from tests.support.turns import load_handbook


@pytest.fixture
def overrides(model):
    return {"model": "scripted", "model_url": model.url}


async def test_a_change_is_applied_and_undone_under_its_answer_and_others_wait_on_their_page(
    panel, model, runtime, admin, worker
):
    await load_handbook(runtime, admin)
    shelf, desk = Shelf(runtime, admin), Desk(runtime, admin)
    model.script(call("retire_document", document="VAC"), say("It is ready for you to apply."))
    page = await panel.open()
    await ask(page, "Retire the holiday policy.")
    card = page.get_by_role("group", name="Retire Vacaciones (VAC)")
    await expect(card).to_contain_text("Before: In force")
    await expect(card).to_contain_text("After: Retired")
    await assert_accessible(page)
    await screenshot(page, "change-in-chat")

    await page.reload()
    assert await shelf.codes("VAC") == ["VAC"]
    await button(card, "Apply").dblclick()
    await expect(card.get_by_role("status")).to_have_text("Applied")
    assert "VAC" not in await shelf.codes("VAC")
    await button(card, "Undo").click()
    await expect(card.get_by_role("status")).to_have_text("Undone")
    await expect(card).to_be_focused()
    await expect(card.get_by_role("button")).to_have_count(0)
    assert await shelf.codes("VAC") == ["VAC"]

    outdated = await desk.retire("DEV")
    await shelf.load(markdown("DEV", "Another text."))
    page = await panel.open("/changes", language="es", phone=True)
    card = page.get_by_role("group", name="Retirar Devoluciones (DEV)")
    await button(card, "Aplicar").click()
    await expect(card.get_by_role("alert")).to_contain_text("Algo ha cambiado")
    await assert_accessible(page)
    await screenshot(page, "changes")
    await button(card, "Descartar").click()
    await expect(page.get_by_text("No hay nada pendiente")).to_be_visible()
    await page.goto(f"/panel/changes/{outdated}")
    await expect(card.get_by_role("status")).to_have_text("Descartado")
