import json
import re
from datetime import datetime

import openpyxl
import pytest
import yaml
from playwright.async_api import expect
from sqlalchemy import select

from relevo.sqltools.rechecks import recheck
from relevo.sqltools.tables import SqlTool
from tests.support.browser import ask, assert_accessible, button, screenshot
from tests.support.scripted_model import call, say
from tests.support.sql import postgres  # noqa: F401

SHOP = [
    "CREATE TABLE customers (id INT PRIMARY KEY, city TEXT, seller TEXT, credit DECIMAL(10,2))",
    """CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT REFERENCES customers, status TEXT, reference BIGINT,
        amount DECIMAL(10,2), rate DECIMAL(38,20), placed DATE, paid TIMESTAMPTZ)""",
    "COMMENT ON TABLE orders IS 'One row for each order that a customer placed.'",
    "INSERT INTO customers VALUES (1, 'Burgos', 'admin@example.com', 500), (2, 'Cádiz', 'other@example.com', 900)",
    """INSERT INTO orders SELECT n, 1 + n % 2, CASE WHEN n % 10 = 0 THEN 'void' ELSE 'sent' END, 9007199254741000 + n,
        n * 10.5, 1234567.12345678901234567891, DATE '2025-12-31' + n % 180 + n / 180, '2026-01-01 00:30+01'
        FROM generate_series(1, 179) n""",
]
ORDERS = """
name: order_list
title: Orders
description: Each order.
source: erp
table: orders
joins: [customers]
columns: [id, reference, rate, placed, paid, {column: amount * 2, name: twice, label: Twice, as_text: true}, city]
filters:
  - {column: id, op: in, name: ids, description: Order numbers.}
  - {column: Orders.Reference, op: at_least, value: 9007199254741001}
totals: [count]
order_by: [Orders.amount]
top: 80
scope: seller
meaning: {grain: An order, synonyms: [sales, "a, b"], caveats: ["Two\\nlines", Gross]}
quick_actions: [{label: Order two, arguments: {ids: [2]}}]
"""
INFLATED = {
    "name": "credit",
    "description": "Credit.",
    "source": "erp",
    "table": "orders",
    "joins": ["customers"],
    "totals": ["sum(customers.credit)"],
}


@pytest.fixture
def overrides(model):
    return {"model": "scripted", "model_url": model.url}


@pytest.fixture
async def shop(postgres, runtime, admin):  # noqa: F811
    postgres.execute(*SHOP)
    await postgres.register(runtime, admin, time_zone="Europe/Madrid")
    return postgres


def field(within, label):
    return within.get_by_label(label, exact=True).and_(within.locator("input, textarea"))


def row(page, name):
    return page.get_by_role("group", name=name, exact=True)


async def pick(page, control, option):
    await control.click()
    await page.get_by_role("option", name=option, exact=isinstance(option, str)).click()


async def from_menu(page, name, action):
    await button(page, f"Actions: {name}").click()
    await page.get_by_role("menuitem", name=action).click()


async def to_step(page, name):
    await page.get_by_role("navigation", name="Steps").get_by_role("button", name=name).click()


async def looked_at(page, name):
    await assert_accessible(page)
    await screenshot(page, f"tools-{name}")


async def saved_file(page, click):
    async with page.expect_download() as download:
        await click
    return await (await download.value).path()


async def imported(page, text):
    await button(page, "Import").click()
    file = {"name": "tools.yaml", "mimeType": "text/yaml", "buffer": text.replace("\n", "\r\n").encode("utf-16")}
    await page.locator("input[type=file]").set_input_files(file)
    await expect(field(page, "YAML or JSON")).to_have_value(text)
    await button(page, "Check and publish").click()


async def test_a_tool_is_built_and_published_and_answers_in_chat(panel, shop, model, worker):
    page = await panel.open("/admin/tools")
    preview = page.get_by_role("complementary", name="Live preview")
    await expect(page.get_by_text("No tools yet")).to_be_visible()
    await screenshot(page, "tools-empty")
    await page.get_by_role("link", name="New tool").click()
    await page.get_by_role("radio", name="erp").check()
    await looked_at(page, "1-source")
    await button(page, "Continue").click()
    await expect(page.get_by_text("One row for each order")).to_be_visible()
    await looked_at(page, "2-tables")
    await page.get_by_role("button", name="orders").click()
    await expect(preview).to_contain_text("179 rows")
    await pick(page, field(page, "Add a related table"), re.compile("customers"))
    await expect(row(page, "customers")).to_contain_text("Linked to orders by customer_id")
    await looked_at(page, "2-table")

    # The model is given nothing to say, so it refuses, and the catalogue stands in.
    await button(page, "Propose").click()
    review = page.get_by_role("dialog")
    await expect(review).to_contain_text("From the catalogue")
    await looked_at(page, "2-proposal")
    for part in ("Columns", "Filters"):
        await review.get_by_role("checkbox", name=part, exact=True).uncheck()
    await button(review, "Use the ticked parts").click()
    await expect(preview).to_contain_text("Sum of amount169,155")

    await button(page, "Continue").click()
    for column in ("Placed", "Customers city"):
        await page.locator("label").get_by_text(column, exact=True).click()
    await field(row(page, "Customers city"), "Label").fill("Town")
    await page.reload()
    await expect(preview.get_by_role("columnheader")).to_have_text(["Placed", "Town"])
    await looked_at(page, "3-columns")

    await button(page, "Continue").click()
    await pick(page, field(page, "Add a filter"), "Placed")
    await pick(page, field(page, "Add a filter"), "Amount")
    amount = row(page, "Filter on Amount")
    await pick(page, field(amount, "Comparison"), "is more than")
    await pick(page, field(amount, "Applies"), "Always")
    await field(amount, "Value").fill("ten")
    await expect(amount.get_by_role("alert")).to_contain_text("“ten” is not a number")
    await page.get_by_role("switch").check()
    await pick(page, field(page, "Rows where"), "Customers seller")
    await looked_at(page, "4-filters")
    await field(amount, "Value").fill("21")
    await expect(preview).to_contain_text("88 rows")

    await button(page, "Continue").click()
    await pick(page, field(page, "Add a group"), "Placed")
    await pick(page, field(page, "Add an order"), "Month")
    await expect(preview.get_by_role("columnheader")).to_have_text(["Month", "Rows", "Sum of amount"])
    await looked_at(page, "5-totals")

    await button(page, "Continue").click()
    await field(page, "Title").fill("Sales by month")
    await expect(page.get_by_label("Identifier")).to_have_value("sales_by_month")
    await page.get_by_label("What it answers").fill("")
    await button(page, "Continue").click()
    await expect(page.get_by_label("What it answers")).to_have_accessible_description(re.compile("This is required"))
    await page.get_by_label("What it answers").fill("How much each seller sold each month.")
    await button(page, "Add a quick action").click()
    await field(row(page, "Quick action 1"), "Placed from").fill("2026")
    await looked_at(page, "6-name")

    await button(page, "Continue").click()
    await expect(page.get_by_text("Every check passed")).to_be_visible()
    await expect(page.get_by_role("list", name="Checks")).to_contain_text("the groups add up to 177")
    await looked_at(page, "7-checks")

    await button(page, "Continue").click()
    await field(page, "Placed to").fill("2026-01")
    await button(page, "Run").click()
    await expect(page.get_by_role("figure").first).to_contain_text("Jan 2026142,499")
    await looked_at(page, "8-try")
    model.script(say("That was January."))
    await button(page, "Start the chat").click()
    trial = page.get_by_role("dialog", name="Trial chat")
    await expect(trial).to_contain_text("That was January.")
    await expect(trial.get_by_role("figure")).to_contain_text("Jan 2026142,499")
    await looked_at(page, "8-trial-chat")
    await button(trial, "Close").click()

    await button(page, "Continue").click()
    await expect(page.get_by_text("Only their own rows, by Customers seller")).to_be_visible()
    await looked_at(page, "9-publish")
    await button(page, "Publish the tool").click()
    await expect(page.get_by_text("Version 1 is published")).to_be_visible()
    await screenshot(page, "tools-9-published")

    await page.get_by_role("link", name="Ask in the chat").click()
    await expect(button(page, "Sales by month")).to_be_visible()
    model.script(
        call("find_capability", query="sales"),
        call("run_capability", name="sales_by_month", arguments={"placed_from": "2026"}),
        say("Sales rose each month."),
    )
    await ask(page, "How did I sell this year?")
    await expect(button(page, "Answer again")).to_be_visible()
    result = page.get_by_role("figure", name="Sales by month")
    await expect(result.get_by_role("row")).to_have_count(7)
    await expect(result).to_contain_text("Sum of amount84,084")
    chart = result.get_by_role("img", name="Chart of Sum of amount by Month")
    await chart.press("ArrowRight")
    await expect(result.locator("[aria-live]")).to_have_text("Jan 2026Sum of amount 2,499")
    await looked_at(page, "chat")
    await result.locator("label").get_by_text("Rows").click()
    await expect(result.get_by_role("img", name="Chart of Rows by Month")).to_be_visible()
    with (await saved_file(page, button(result, "Download as Excel").click())).open("rb") as file:
        rows = list(openpyxl.load_workbook(file).worksheets[0].values)
    assert rows[:2] == [("Month", "Rows", "Sum of amount"), (datetime(2026, 1, 1), 14, 2499)]  # noqa: DTZ001

    await page.get_by_role("list").get_by_role("button", name="Sales by month").click()
    await expect(page.get_by_role("complementary").get_by_role("row")).to_have_count(7)
    await screenshot(page, "tools-cited")

    # With no model answering, the reply itself has the table.
    await page.get_by_role("link", name="New conversation").click()
    await page.get_by_role("group").get_by_role("button", name="Sales by month").click()
    await expect(button(result, "Show the whole result")).to_be_visible()
    await expect(chart).to_be_visible()
    await expect(page.get_by_role("table")).to_have_count(1)
    await screenshot(page, "tools-direct")


async def test_an_imported_tool_stays_exact_and_whole_through_edits_rollback_and_drift(panel, shop, runtime, worker):
    page = await panel.open("/admin/tools")
    session = await page.context.new_cdp_session(page)
    await session.send("Emulation.setTimezoneOverride", {"timezoneId": "Pacific/Honolulu"})
    await imported(page, f"{ORDERS}---\n{yaml.dump(INFLATED)}")
    await expect(page.get_by_role("dialog")).to_contain_text("OrdersIn use")
    await expect(page.get_by_role("dialog")).to_contain_text("2 rows of customers become 179")
    await looked_at(page, "import")
    await button(page, "Done").click()
    await from_menu(page, "Credit", "Edit")
    await to_step(page, "Checks")
    await expect(page.get_by_role("list", name="Checks")).to_contain_text("2 rows of customers become 179")
    await screenshot(page, "tools-7-failed")
    await to_step(page, "Publish")
    await expect(page.get_by_text("It was not published")).to_be_visible()
    await from_menu(page, "Draft", "Edit as YAML")
    await field(page, "YAML").fill(yaml.dump(INFLATED | {"totals": ["sum(amount)"]}))
    await button(page, "Apply").click()
    await expect(page.get_by_role("figure")).to_contain_text("169,155")
    await from_menu(page, "Draft", "Discard changes")
    await button(page, "Discard changes").click()
    await expect(page.get_by_role("figure")).to_contain_text("125,500")
    await page.get_by_role("main").get_by_role("link", name="Tools").click()

    await page.get_by_role("link", name="Orders").click()
    await button(page, "Run").click()
    await expect(page.get_by_role("figure")).to_contain_text("These are the first 80 of 89 rows.")
    exact = ["2", "9007199254741002", "1,234,567.12345678901234567891", "2 Jan 2026", "1 Jan 2026 00:30 UTC+01:00"]
    cells = page.get_by_role("figure").get_by_role("row").nth(1).get_by_role("cell")
    await expect(cells).to_have_text([*exact, "42.00", "Burgos"])
    await looked_at(page, "tool")
    before = yaml.safe_load((await saved_file(page, from_menu(page, "Orders", "Export as YAML"))).read_text())

    await page.get_by_role("link", name="Edit").click()
    for step in ("Filters", "Totals", "Name", "Columns"):
        await to_step(page, step)
    await field(row(page, "amount * 2"), "Label").fill("Double")
    await button(page, "Save draft").click()
    await expect(page.get_by_text("Draft saved")).to_be_visible()
    await page.goto("/panel/admin/tools/view/order_list")
    await expect(page.get_by_text("Unpublished changes")).to_be_visible()
    await field(page, "Id is one of").fill("4")
    await page.keyboard.press("Enter")
    await button(page, "Run").click()
    await expect(cells.first).to_have_text("4")
    await expect(page.get_by_role("columnheader", name="Twice")).to_be_visible()

    await page.get_by_role("link", name="Edit").click()
    await to_step(page, "Publish")
    await button(page, "Publish the tool").click()
    await page.get_by_role("link", name="See the tool").click()
    after = yaml.safe_load((await saved_file(page, from_menu(page, "Orders", "Export as YAML"))).read_text())
    before["columns"][5]["label"] = "Double"
    assert after == before

    await from_menu(page, "Version 1", "Put back in use")
    await button(page, "Put back in use").click()
    await expect(page.get_by_role("row", name="Version 1")).to_contain_text("In use")
    await from_menu(page, "Version 2", "Checks and definition")
    await expect(field(page, "Definition")).to_have_value(re.compile("label: Double"))
    await looked_at(page, "version")

    shop.execute("ALTER TABLE orders DROP COLUMN rate")
    async with runtime.work() as work:
        in_use = await work.db.scalar(select(SqlTool.published_id).where(SqlTool.name == "order_list"))
    await recheck(runtime, in_use)
    await page.goto("/panel/admin/tools")
    orders = page.get_by_role("row", name="Orders")
    await expect(orders).to_contain_text(re.compile(r"There is no column rate.*Needs attention"))
    await looked_at(page, "list")
    await from_menu(page, "Orders", "Unpublish")
    await button(page, "Unpublish").click()
    await expect(orders).to_contain_text("Draft")
    await from_menu(page, "Orders", "Delete")
    await button(page, "Delete").click()
    await expect(orders).to_have_count(0)


async def test_a_request_reaches_a_builder_who_answers_it_with_a_pasted_query(panel, shop, people, model, worker):
    page = await panel.open("/", await people.add(), language="es", phone=True)
    model.script(call("find_capability", query="stock"), say("No tengo ese dato."))
    await page.get_by_role("textbox").fill("¿Cuánto <b>crédito</b> hay?")
    await button(page, "Enviar").click()
    await button(page, "Pedir una herramienta").click()
    await expect(field(page, "¿Qué debería responder?")).to_have_value("¿Cuánto <b>crédito</b> hay?")
    await looked_at(page, "ask")
    await button(page, "Enviar petición").click()
    await expect(page.get_by_text("Petición enviada")).to_be_visible()

    builder = await panel.open("/admin/tool-requests", await people.add("tools.manage", "sources.erp.use"))
    await expect(builder.get_by_role("article")).to_contain_text("¿Cuánto <b>crédito</b> hay?")
    await looked_at(builder, "requests")
    await builder.get_by_role("link", name="Build a tool").click()
    await builder.get_by_role("radio", name="erp").check()
    await button(builder, "Continue").click()
    await builder.get_by_role("button", name="customers").click()
    words = dict.fromkeys(("name", "title", "description", "definition", "grain"), "Credit")
    totals = [{"function": "sum", "column": "credit", "label": "All credit"}]
    lists = {part: [] for part in ("synonyms", "columns", "filters", "group_by")}
    model.script(say(json.dumps(words | lists | {"totals": totals})))
    await button(builder, "Propose").click()
    await expect(builder.get_by_role("dialog")).to_contain_text(re.compile(r"Written by a model.*All credit", re.S))
    assert "crédito" in str(model.requests[-1])
    await button(builder, "Use the ticked parts").click()

    await builder.get_by_text("SQL (advanced)").click()
    await button(builder, "Start again").click()
    query = field(builder, "Query")
    await query.fill("SELECT city, credt FROM customers")
    await expect(query).to_have_accessible_description(re.compile("credt"))
    await looked_at(builder, "2-query")
    await query.fill("SELECT city, credit FROM customers")
    await to_step(builder, "Totals")
    await expect(builder.get_by_role("cell", name="Burgos")).to_be_visible()
    await pick(builder, field(builder, "Add a total"), "Sum")
    await expect(builder.get_by_role("figure")).to_contain_text("Sum of credit1,400")
    await to_step(builder, "Name")
    await builder.get_by_label("Identifier").fill("search")
    await to_step(builder, "Publish")
    await expect(builder.get_by_label("Identifier")).to_have_accessible_description(re.compile("is a built-in tool"))
    await builder.get_by_label("Identifier").fill("credit")
    await to_step(builder, "Publish")
    await button(builder, "Publish the tool").click()
    await expect(builder.get_by_text("Version 1 is published")).to_be_visible()

    await builder.get_by_role("link", name="Tool requests").click()
    await field(builder, "Reply").fill("Ya está publicada.")
    await button(builder, "Close request").click()
    await expect(builder.get_by_text("No request is waiting")).to_be_visible()
    await page.goto("/panel/tool-requests")
    await expect(page.get_by_role("article")).to_contain_text(re.compile(r"Cerrada.*Ya está publicada"))
    await looked_at(page, "own-requests")
