from playwright.async_api import expect

from tests.documents.shelf import Shelf, markdown
from tests.support.browser import ask, assert_accessible, button, screenshot
from tests.support.files import pdf

MANUAL = pdf(
    "# Manual del muelle\nEl muelle abre a las seis de la mañana.",
    "",
    "# Devoluciones\nUn cliente puede devolver mercancía durante 45 días.",
)
DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


async def choose_file(page, label, name, content):
    async with page.expect_file_chooser() as chooser:
        await button(page, label).click()
    await (await chooser.value).set_files({"name": name, "mimeType": "application/pdf", "buffer": content})


async def assert_shows_page(scope, number):
    picture = scope.get_by_role("img", name=f"Page {number} of the original")
    await expect(picture).to_have_js_property("complete", True)
    assert await picture.evaluate("picture => picture.naturalWidth") > 500


async def act(page, row, action):
    await button(page, f"Actions: {row}").click()
    await page.get_by_role("menuitem", name=action).click()


async def test_a_pdf_is_uploaded_reviewed_published_and_opened_at_the_cited_page(panel, worker):
    page = await panel.open("/documents")
    await expect(page.get_by_text("No documents yet")).to_be_visible()
    await choose_file(page, "Choose files", "manual.pdf", MANUAL)
    await page.get_by_role("link", name="Review: manual.pdf").click()
    await expect(page.get_by_label("Title")).to_have_value("Manual del muelle")
    await button(page, "Page 2").click()
    await assert_shows_page(page, 2)
    await button(page, "Next page").click()
    await assert_shows_page(page, 3)
    text = page.get_by_role("textbox", name="Text", exact=True)
    async with page.expect_response("**/docs/conversions/text*"):
        await text.fill((await text.input_value()).replace("45", "46"))
    await assert_accessible(page)
    await screenshot(page, "documents-review")

    await page.reload()
    await page.get_by_label("Code").fill("MUELLE-V001")
    await button(page, "Publish").click()
    await expect(page.get_by_role("cell", name="Manual del muelle MUELLE-V001")).to_be_visible()

    await page.get_by_role("link", name="New conversation").click()
    await ask(page, "devolver mercancía")
    await page.get_by_role("button", name="Source 1").click()
    await expect(page.get_by_role("complementary")).to_contain_text("46 días")
    await button(page, "Open the PDF at page 3").click()
    await assert_shows_page(page.get_by_role("dialog"), 3)
    await assert_accessible(page)
    await screenshot(page, "documents-pdf")
    await page.keyboard.press("Escape")
    await expect(button(page, "Open the PDF at page 3")).to_be_focused()


async def test_dropped_files_are_loaded_and_the_library_manages_them(panel, runtime, admin, people, worker, tmp_path):
    await Shelf(runtime, admin).area("rrhh")
    page = await panel.open("/documents")
    await expect(page.get_by_text("No documents yet")).to_be_visible()
    files = [[f"v{n}.md", markdown(f"DEV-V00{n}", f"Son {n} días.", title="Devoluciones")] for n in (2, 1)]
    await page.evaluate(DROP, [*files, ["precios.csv", "Artículo;Precio\nGrosella;12\n"], ["foto.png", "x"]])
    await expect(page.get_by_role("link", name="Review: precios.csv")).to_be_visible()
    await expect(page.get_by_text("can't convert this kind of file")).to_be_visible()
    await expect(page.get_by_role("cell", name="Devoluciones DEV-V002")).to_be_visible()
    await assert_accessible(page)
    await screenshot(page, "documents-library")

    await act(page, "Devoluciones", "Versions")
    await expect(page.get_by_role("row", name="DEV-V001")).to_contain_text("Superseded")
    await page.keyboard.press("Escape")
    async with page.expect_download() as download:
        await act(page, "Devoluciones", "Download as Markdown")
    assert (await (await download.value).path()).read_text() == files[0][1]
    await act(page, "Devoluciones", "Move to another area")
    await page.get_by_role("dialog").get_by_role("combobox", name="Area").click()
    await page.get_by_role("option", name="rrhh").click()
    await button(page, "Move").click()
    await expect(page.get_by_role("cell", name="rrhh")).to_be_visible()
    await act(page, "Devoluciones", "Retire")
    await button(page, "Retire").click()
    await expect(page.get_by_text("No documents yet")).to_be_visible()

    (tmp_path / "a.md").write_text("# Uno\n\nTexto.")
    (tmp_path / "roto.pdf").write_bytes(MANUAL[:200])
    await page.get_by_role("link", name="Syncs").click()
    await button(page, "Add a sync").click()
    await page.get_by_label("Full path").fill(str(tmp_path))
    await page.get_by_role("combobox", name="Area").click()
    await page.get_by_role("option", name="general").click()
    await screenshot(page, "documents-sync-form")
    await button(page, "Add").click()
    await expect(page.get_by_text("1 loaded, 0 retired")).to_be_visible()
    await assert_accessible(page)
    await screenshot(page, "documents-syncs")
    await button(page, "1 failed").click()
    await expect(page.get_by_role("row", name="roto.pdf")).to_contain_text("damaged")

    reading = await panel.open("/documents", await people.add(), phone=True)
    await expect(button(reading, "Actions: Uno")).to_be_visible()
    await expect(button(reading, "Choose files")).to_have_count(0)


async def test_a_pdf_is_attached_and_its_cited_page_opens_on_a_phone(panel, people, worker):
    page = await panel.open("/", await people.add(), phone=True)
    await choose_file(page, "Attach a PDF", "manual.pdf", MANUAL)
    await expect(button(page, "Remove manual.pdf")).to_be_visible()
    await assert_accessible(page)
    await screenshot(page, "attachment")
    await ask(page, "devolver mercancía")
    await expect(page.get_by_role("article")).to_contain_text("45 días")
    await expect(button(page, "Remove manual.pdf")).to_have_count(0)
    await page.get_by_role("button", name="Source 1").click()
    await assert_shows_page(page, 3)
    await screenshot(page, "attachment-cited")
