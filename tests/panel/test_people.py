import re

from playwright.async_api import expect

from relevo.tools.tables import ToolCallRecord
from tests.identity.calls import do, login, me
from tests.support.browser import assert_accessible, screenshot
from tests.support.identity_providers import real_provider, register_client, serve_at_own_address
from tests.support.people import PASSWORD


async def look(page, name):
    await assert_accessible(page)
    await screenshot(page, name)


async def press(scope, name):
    await scope.get_by_role("button", name=name, exact=True).click()


async def fill(page, values):
    for label, value in values.items():
        await page.get_by_label(re.compile(rf"^{label}( \*)?$")).and_(page.locator("input, textarea")).last.fill(value)


async def save(page):
    await press(page.get_by_role("dialog"), "Save")
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def choose(page, row, action):
    await press(page, f"Actions: {row}")
    await page.get_by_role("menuitem", name=action).click()


async def test_an_administrator_makes_a_role_and_adds_people(panel, api):
    page = await panel.open("/admin/roles")
    dialog = page.get_by_role("dialog")
    await press(page, "Add area")
    await fill(page, {"Name": "sales", "Description": "Sales documents"})
    await save(page)
    await press(page, "Add role")
    await fill(page, {"Name": "Sales"})
    await dialog.get_by_label("Sales documents").check()
    await look(page, "role-dialog")
    await save(page)
    await expect(page.get_by_role("table", name="Roles")).to_contain_text("docs.sales.read")
    await look(page, "roles")

    await page.get_by_role("link", name="People").click()
    await press(page, "Add person")
    await fill(page, {"Name": "Ana Núñez", "Email": "ana@example.com", "Password": "short"})
    await dialog.get_by_label("Role", exact=True).select_option("Sales")
    await press(dialog, "Extra permissions")
    await dialog.get_by_label("Read the audit log").check()
    await press(dialog, "Save")
    await expect(dialog.get_by_role("alert")).to_contain_text("between 8 and 256")
    await look(page, "person-dialog")
    await fill(page, {"Password": PASSWORD})
    await save(page)
    token = (await login(api, "ana@example.com")).json()["data"]["token"]
    assert (await me(api, token)).json()["data"]["permissions"] == ["audit.read", "docs.sales.read"]

    await press(page, "Import")
    for role, outcome in (("jefa", "There is no role called jefa"), ("sales", "New: 2")):
        rows = f"Nombre;Correo;Rol\r\nLuis Peña;luis@example.com;\r\nEva Paz;eva@example.com;{role}\r\n"
        file = {"name": "altas.csv", "mimeType": "text/csv", "buffer": rows.encode("cp1252")}
        await dialog.locator("input[type=file]").set_input_files(file)
        await expect(dialog).to_contain_text(outcome)
    await look(page, "import")
    await press(dialog, "Add 2 people")
    await expect(page.get_by_role("row", name="Luis Peña")).to_contain_text("Never")

    await choose(page, "Ana Núñez", "Deactivate")
    await press(page, "Deactivate")
    await expect(page.get_by_role("row", name="Ana Núñez")).to_contain_text("Deactivated")
    assert (await me(api, token)).status_code == 401
    await look(page, "people")
    await page.get_by_role("searchbox").fill("pena")
    await expect(page.get_by_role("row")).to_have_count(2)

    await page.get_by_role("link", name="Service accounts").click()
    await press(page, "Add service account")
    await fill(page, {"Name": "Nightly report"})
    await save(page)
    await choose(page, "Nightly report", "Create key")
    key = await dialog.locator("code").inner_text()
    await screenshot(page, "service-key")
    await page.keyboard.press("Escape")
    assert (await me(api, key)).json()["data"]["name"] == "Nightly report"
    await look(page, "service-accounts")
    await press(page, f"Revoke the key …{key[-4:]}")
    await press(page, "Revoke")
    await expect(page.get_by_text("No keys")).to_be_visible()
    assert (await me(api, key)).status_code == 401


async def test_single_sign_on_is_set_up_and_used_in_the_browser(panel, api, runtime):
    serve_at_own_address(runtime, api)
    page = await panel.open("/admin/sso")
    with real_provider() as issuer:
        await press(page, "Add provider")
        await fill(page, {"Name": "Acme", "Id": "acme"})
        redirect_uri = await page.get_by_role("dialog").locator("code").inner_text()
        client_id, secret = await register_client(api.http, issuer, redirect_uri)
        await press(page, "Add group")
        await fill(page, {"Issuer URL": issuer, "Client ID": client_id, "Client secret": secret, "Group 1": "staff"})
        await page.get_by_label("Role 1").select_option(label="user")
        await page.get_by_label("Show on the sign-in page").check()
        await look(page, "sso-dialog")
        await save(page)
        await press(page, "Add system")
        await fill(page, {"Id": "intranet"})
        await press(page, "Save")
        await expect(page.get_by_role("dialog").locator("code")).to_have_text(re.compile("[0-9a-f]{64}"))
        await page.keyboard.press("Escape")
        await expect(page.get_by_role("row", name="intranet")).to_contain_text("HS256")
        await look(page, "sso")

        claims = {"email": "ana@example.com", "email_verified": True, "name": "Ana Núñez", "groups": ["staff"]}
        await api.http.put(f"{issuer}/users/ana", json=claims)
        visitor = await panel.open("/account", None)
        # The provider's page asks a CDN for its styles.
        await visitor.route(
            re.compile("^https:"), lambda route: route.fulfill(body="", headers={"access-control-allow-origin": "*"})
        )
        await visitor.get_by_role("link", name="Continue with Acme").click()
        await visitor.locator("input[name=sub]").fill("ana")
        await visitor.keyboard.press("Enter")
        await expect(visitor.get_by_text("You have no password here")).to_be_visible()
        await expect(visitor).to_have_url(f"{api.url}/panel/account")
        await expect(visitor.get_by_role("textbox", name="Name")).to_have_value("Ana Núñez")


async def test_the_operator_edits_organisations_and_finds_it_in_the_audit_log(panel, api, admin, runtime):
    page = await panel.open("/admin/organisation", language="es")
    await fill(page, {"Nombre": "Almacenes Sur", "Zona horaria": "America/Lima"})
    await page.keyboard.press("Escape")
    await press(page, "Guardar")
    await press(page, "Editar Almacenes Sur")
    await fill(page, {"Servidores privados permitidos": "erp.example\n10.0.0.0/24"})
    await press(page.get_by_role("dialog"), "Guardar")
    await expect(page.get_by_role("row", name="Almacenes Sur")).to_contain_text("erp.example, 10.0.0.0/24")
    await press(page, "Añadir organización")
    boss = {"Nombre del administrador": "Eva", "Correo del administrador": "eva@example.org"}
    await fill(page, {"Nombre": "Norte", "Contraseña del administrador": PASSWORD, **boss})
    await press(page.get_by_role("dialog"), "Guardar")
    await expect(page.get_by_role("row", name="Norte")).to_be_visible()
    await look(page, "organisation")

    await login(api, "nobody@example.com")
    await do(api, 'createRole(name: "<b>Caja</b>", permissions: ["chat.use"]) { id }')
    async with runtime.work() as work:
        call = {"channel": "chat", "tool": "search", "arguments": {"query": "devoluciones"}, "duration_ms": 12}
        work.db.add(ToolCallRecord(organisation_id=admin.organisation_id, person_id=admin.id, outcome="ok", **call))
    await page.get_by_role("link", name="Auditoría").click()
    await expect(page.get_by_role("row", name="Inicio de sesión fallido")).to_contain_text("nobody@example.com")
    await expect(page.get_by_role("row", name="Rol añadido")).to_contain_text("<b>Caja</b>")
    await look(page, "audit")
    await page.get_by_role("searchbox").fill("lima")
    await expect(page.get_by_role("row")).to_have_count(2)
    await expect(page.get_by_role("table")).to_contain_text("UTC → America/Lima")
    await page.get_by_role("tab", name="Uso de herramientas").click()
    await expect(page.get_by_role("table")).to_contain_text("devoluciones")
    await look(page, "tool-calls")


async def test_someone_changes_their_password_and_ends_their_sessions(panel, api, people):
    person = await people.add(password=PASSWORD)
    page = await panel.open("/account", person, phone=True)
    await fill(page, {"Current password": PASSWORD, "New password": "a newer one", "New password again": "a newer one"})
    await look(page, "account")
    await press(page, "Change password")
    await expect(page.get_by_text("Password changed")).to_be_visible()
    elsewhere = (await login(api, person.email, "a newer one")).json()["data"]["token"]

    await page.get_by_label("Language").select_option("es")
    await press(page, "Save")
    await press(page, "Cerrar todas las sesiones")
    await press(page.get_by_role("dialog").or_(page.get_by_role("alertdialog")), "Cerrar todas las sesiones")
    await expect(page).to_have_url(re.compile("/panel/sign-in"))
    assert (await me(api, elsewhere)).status_code == 401
