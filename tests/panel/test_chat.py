import asyncio
import re

import pytest
from playwright.async_api import expect

from relevo.demo.service import load_demo
from relevo.documents.jobs import follow_jobs
from relevo.search.service import search
from tests.support.browser import ask, assert_accessible, button, screenshot
from tests.support.scripted_model import Gate, call, cut, say
from tests.support.turns import load_handbook


@pytest.fixture
def overrides(model):
    return {"model": "scripted", "model_url": model.url}


async def answered(page):
    await expect(button(page, "Answer again")).to_be_visible()


async def test_an_answer_survives_a_reload_and_its_citation_opens_the_passage(panel, model, runtime, admin, worker):
    passages = await load_handbook(runtime, admin)
    thinking, halfway = Gate(), Gate()
    model.script(
        call("search", query="vacaciones"),
        say(thinking, f"You have **23 days** [#{passages['VAC']}]", " a year. Also", halfway, " see `list[1]`."),
    )
    page = await panel.open()
    await expect(button(page, "Vacaciones")).to_be_visible()
    await assert_accessible(page)
    await screenshot(page, "chat-empty")

    await ask(page, "How many days off?")
    await expect(page.get_by_text("Searching the documents")).to_be_visible()
    await assert_accessible(page)
    await screenshot(page, "chat-running")
    thinking.open()
    await expect(page.get_by_role("article")).to_contain_text("You have 23 days 1 a year")

    await page.reload()
    second = await page.context.new_page()
    await second.goto(page.url)
    for tab in (page, second):
        await expect(tab.get_by_role("article")).to_contain_text("You have 23 days 1 a year")
        await expect(button(tab, "Stop")).to_be_visible()
    halfway.open()
    for tab in (page, second):
        await answered(tab)
        await expect(tab.get_by_text("You have")).to_have_text("You have 23 days 1 a year. Also see list[1].")
    await second.close()

    citation = button(page, "Source 1: Vacaciones")
    await citation.click()
    await expect(page.get_by_role("complementary").locator("mark").last).to_contain_text("23 días de vacaciones")
    await assert_accessible(page)
    await page.keyboard.press("Escape")
    await expect(citation).to_be_focused()

    await button(page, "Copy the answer").click()
    await expect(button(page, "Copied")).to_be_visible()
    assert "[1] Vacaciones — Duración, p. 2" in await page.evaluate("navigator.clipboard.readText()")

    await page.goto(f"/panel/passages/{passages['DEV']}")
    await expect(page.locator("mark").last).to_contain_text("45 días")
    await assert_accessible(page)
    await screenshot(page, "passage")

    model.script(say("It gives 45 days."))
    await page.get_by_role("link", name="New conversation").click()
    await button(page, "Devoluciones").click()
    await expect(page.get_by_role("article")).to_contain_text("What does “Devoluciones” say?It gives 45 days.")


async def test_a_figure_shows_where_it_came_from(panel, model, runtime, admin, worker):
    passages = await load_handbook(runtime, admin)
    gate = Gate()
    model.script(
        call("fetch", id=passages["VAC"]),
        call("calculate", operation="difference", operands=["23", "5"]),
        say(
            f"🌴 You have **23** days [#{passages['VAC']}] and took `5`. So", gate, " [18](/panel), or 18 days, remain."
        ),
    )
    page = await panel.open()
    await ask(page, "I took 5 days off. How many are left?")
    await page.get_by_role("button", name="5", exact=True).focus()
    await expect(page.get_by_role("tooltip", name="From your own message")).to_be_visible()
    gate.open()
    await answered(page)
    await expect(page.get_by_text("You have")).to_have_text(
        "🌴 You have 23 days 1 and took 5. So 18, or 18 days, remain."
    )
    await assert_accessible(page)
    await button(page, "18 days").hover()
    await expect(page.get_by_role("tooltip", name="Calculated: 23 − 5 = 18")).to_be_visible()
    await screenshot(page, "chat-figure")
    await page.get_by_role("button", name="23", exact=True).click()
    await expect(page.get_by_role("complementary").locator("mark").last).to_contain_text("23 días de vacaciones")

    phone = await panel.open(page.url.partition("/panel")[2], phone=True)
    await button(phone, "18 days").click()
    await expect(phone.get_by_role("tooltip", name="Calculated")).to_be_visible()


async def test_what_a_model_writes_loads_and_runs_nothing(panel, api, model, worker):
    image = f"{api.url}/health?leak"
    model.script(say(f'![chart]({image}) <img src="{image}"> [run](javascript:alert(1)) [help]({api.url}/help)'))
    page = await panel.open()
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    await ask(page, "<b>Show</b> it")
    await answered(page)

    turn = page.get_by_role("article")
    await expect(turn).to_contain_text("<b>Show</b> it")
    await expect(turn).to_contain_text("Answered without consulting any source.")
    await expect(turn.locator("img")).to_have_count(0)
    await expect(turn.get_by_role("link", name="run")).to_have_count(0)
    await expect(turn.get_by_role("link", name="help")).to_have_attribute("rel", "noopener noreferrer")
    assert image not in fetched


async def test_an_answer_resumes_after_a_drop_and_can_be_stopped_and_regenerated(panel, model, worker):
    lost, dropped, never = Gate(), Gate(), Gate()
    model.script(cut("A false start", lost), say("First", dropped, " next", never), say("Afresh"))
    page = await panel.open()
    sockets = asyncio.Queue()
    await page.route_web_socket("**/graphql", lambda socket: sockets.put_nowait((socket, socket.connect_to_server())))
    await page.reload()
    await ask(page, "Count")
    text = page.get_by_role("article").locator("p").nth(1)
    await expect(text).to_have_text("A false start")
    lost.open()
    await expect(text).to_have_text("First")

    for end in await sockets.get():
        await end.close()
    dropped.open()
    await expect(text).to_have_text("First next")

    await button(page, "Stop").click()
    await expect(page.get_by_text("Stopped.")).to_be_visible()
    await never.abandoned()
    await button(page, "Answer again").click()
    await expect(text).to_have_text("Afresh")
    await expect(page.get_by_role("article")).to_have_count(1)


async def test_the_end_stays_in_view_until_the_reader_scrolls_up(panel, model, worker):
    reading = Gate()
    model.script(say(*(f"Early p{n}\n\n" for n in range(60)), reading, *(f"Late p{n}\n\n" for n in range(60))))
    page = await panel.open()
    await ask(page, "At length")
    await expect(page.get_by_text("Early p59")).to_be_in_viewport()
    await page.get_by_role("region", name="Conversation", exact=True).press("Home")
    await expect(page.get_by_text("Early p0")).to_be_in_viewport()
    reading.open()
    await answered(page)
    await expect(page.get_by_text("Early p0")).to_be_in_viewport()
    await button(page, "Go to the latest").click()
    await expect(page.get_by_text("Late p59")).to_be_in_viewport()


async def test_a_draft_outlives_errors_and_is_never_sent_twice(panel, api, model, worker):
    model.script(say("Arrived"))
    page = await panel.open(phone=True)
    box = page.get_by_label("Your message")

    async def lose_the_answer(route):
        if "sendMessage" not in route.request.post_data:
            return await route.continue_()
        await route.fetch()
        return await route.fulfill(status=408)

    await box.fill("A long thought")
    await page.reload()
    await expect(box).to_have_value("A long thought")
    await page.route("**/graphql", lose_the_answer)
    await button(page, "Send").click()
    await expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    await expect(box).to_have_value("A long thought")

    await page.unroute("**/graphql")
    await button(page, "Send").click()
    await answered(page)
    await expect(box).to_have_value("")
    assert len((await api.graphql("{ conversations { nodes { id } } }"))["conversations"]["nodes"]) == 1

    await button(page, "Menu").click()
    await expect(page.get_by_role("link", name="A long thought")).to_be_visible()
    await assert_accessible(page)
    await screenshot(page, "phone-menu")
    await page.get_by_role("link", name="New conversation").click()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await expect(box).to_have_value("")


async def test_history_is_searched_renamed_archived_and_deleted(panel, api, model, worker):
    model.respond = lambda _: say("Noted")
    for message in ("Forklift rules", "Cold chain"):
        await api.post("/chat/send", {"message": message})
    page = await panel.open()
    history = page.get_by_role("region", name="Conversations").get_by_role("link")

    async def choose(title, action):
        await button(page, f"Actions: {title}").click()
        await page.get_by_role("menuitem", name=action).click()

    await expect(history).to_have_text(["Cold chain", "Forklift rules"])
    await page.get_by_label("Search conversations").fill("fork")
    await expect(history).to_have_text(["Forklift rules"])
    await page.get_by_label("Search conversations").fill("")

    await choose("Cold chain", "Rename")
    await page.get_by_label("Title").fill("Freezers")
    await page.keyboard.press("Enter")
    await choose("Freezers", "Archive")
    await expect(history).to_have_text(["Forklift rules"])
    await button(page, "Show archived").click()
    await expect(history).to_have_text(["Freezers"])
    await history.click()
    await answered(page)

    await choose("Freezers", "Delete")
    await assert_accessible(page)
    await page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    await expect(page.get_by_text("Nothing is archived.")).to_be_visible()
    await expect(page).to_have_url(re.compile("/panel/?$"))


async def test_a_low_rating_asks_why_and_reaches_the_review_queue(panel, people, model, worker):
    model.script(say("It opens at **dawn**."))
    page = await panel.open("/", await people.add())
    await ask(page, "When does the warehouse open?")
    await button(page, "4 stars").click()
    await expect(button(page, "4 stars")).to_have_attribute("aria-pressed", "true")
    await button(page, "1 star").click()
    await page.get_by_role("textbox", name="Reason").fill("It opens at six")
    await page.get_by_label("Share this question").check()
    await assert_accessible(page)
    await screenshot(page, "rating")
    await page.get_by_role("dialog").get_by_role("button", name="Send").click()
    await expect(page.get_by_text("Thank you")).to_be_visible()

    page = await panel.open("/admin/reviews")
    await expect(page.get_by_role("article")).to_contain_text("It opens at sixWhen does the warehouse open?It opens at")
    await assert_accessible(page)
    await screenshot(page, "reviews")
    await page.get_by_label("Note").fill("Added the timetable")
    await button(page, "Resolve").click()
    await expect(page.get_by_text("Nothing to review")).to_be_visible()
    await page.get_by_text("Resolved", exact=True).click()
    await expect(page.get_by_label("Note")).to_have_value("Added the timetable")


async def test_a_passage_of_the_demo_keeps_its_table(panel, api, model, runtime, admin, people, worker):
    """Its screenshot is the README's picture."""
    async with runtime.work() as work:
        jobs = [submitted.job_id for submitted in await load_demo(work, admin)]
    async for _ in follow_jobs(runtime, admin, jobs):
        pass
    query = "viaje: límite de hotel, comidas y nota de gastos"
    async with runtime.work() as work:
        found = {passage.section.split(" > ")[-1]: passage.id for passage in await search(work, admin, query)}
    limits, claim = (f"[#{found[section]}]" for section in ("Importes máximos", "Nota de gastos y reembolso"))
    model.respond = lambda _: say("See the handbook.")
    for message in ("Cold chain temperatures", "Who approves a purchase order?", "Returns after 30 days"):
        await api.post("/chat/send", {"message": message})
    model.script(
        call("search", query=query),
        say(
            f"For a trip within Spain, the limits are {limits}:\n\n"
            "- **Hotel:** 95 euros a night, breakfast included\n"
            "- **Meals:** 42 euros for a full day, or 20 for half a day\n\n"
            f"Claim them within **ten days** of coming back {claim}."
        ),
        call("fetch", id=found["Nota de gastos y reembolso"]),
        say(f"Yes, a photo of each. Anything over **50 euros** also needs an invoice in the company's name {claim}."),
    )
    page = await panel.open()
    await ask(page, "I'm going to Valencia for two nights. What can I claim?")
    await answered(page)
    await ask(page, "Do I need the receipts?")
    await expect(button(page, "Copy the answer")).to_have_count(2)
    await screenshot(page, "chat-answer")
    await button(page, "Source 1: Gastos de viaje y dietas").first.click()
    await expect(page.get_by_role("complementary").get_by_role("cell", name="95 euros")).to_be_visible()
    await screenshot(page, "chat")
