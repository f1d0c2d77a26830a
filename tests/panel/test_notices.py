import asyncio
import json
import re
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect

from relevo.exports.links import make_link
from relevo.notices.service import Detail
from tests.actions.desk import Desk
from tests.notices.office import Office
from tests.support.browser import assert_accessible, button, screenshot
from tests.support.mail import links_in, mailbox  # noqa: F401
from tests.support.push import push_service  # noqa: F401

# Chromium would ask its maker's push service for the subscription. Here it gets the local one's.
_SUBSCRIBING = """(({ endpoint, ...keys }) => {
    const subscription = { endpoint, toJSON: () => ({ keys }), unsubscribe: async () => sessionStorage.clear() };
    PushManager.prototype.subscribe = async () => ((sessionStorage.subscribed = "yes"), subscription);
    PushManager.prototype.getSubscription = async () => (sessionStorage.subscribed ? subscription : null);
})(%s)"""
_SHOWN = """async () => {
    for (;;) {
        const [shown] = await (await navigator.serviceWorker.ready).getNotifications();
        if (shown) return [shown.title, shown.data];
        await new Promise(requestAnimationFrame);
    }
}"""


@pytest.fixture
def overrides(mailbox):  # noqa: F811
    return mailbox.settings


async def test_the_inbox_push_and_sending_a_draft(panel, runtime, admin, people, api, worker, push_service):  # noqa: F811
    office, device = Office(runtime, admin), push_service.device()
    page = await panel.open("/inbox")
    await expect(page.get_by_text("No notices yet")).to_be_visible()
    await page.context.add_init_script(_SUBSCRIBING % json.dumps(device.subscription))
    await page.context.grant_permissions(["notifications"])
    await page.reload()
    await page.wait_for_load_state("networkidle")
    async with page.expect_response(lambda response: "subscribePush" in (response.request.post_data or "")):
        await page.get_by_role("switch", name="Notify me on this device").click()
    await expect(page.get_by_role("switch")).to_be_checked()

    excel = Detail("late", api.url + make_link("Late", 1, datetime.now(UTC)).path)
    lines = "\n".join(f"Order {4100 + n}: {n + 1} days late" for n in range(14))
    await office.send([admin], "late", "14 deliveries are late", lines, sender=admin, detail=excel)
    message, _ = await device.receive()
    devtools = await page.context.new_cdp_session(page)
    registered = asyncio.Queue()
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda e: [*map(registered.put_nowait, e["registrations"])])
    await devtools.send("ServiceWorker.enable")
    registration = await registered.get()
    assert registration["scopeURL"] == f"{api.url}/panel/"
    pushed = {"origin": api.url, "registrationId": registration["registrationId"], "data": json.dumps(message)}
    await devtools.send("ServiceWorker.deliverPushMessage", pushed)
    assert await asyncio.wait_for(page.evaluate(_SHOWN), 30) == ["14 deliveries are late", "/panel/inbox"]

    await office.send([admin], "sync", "A sync is failing", "<b>Its folder</b> can't be read.", link="/panel/changes")
    await expect(page.get_by_role("link", name="Inbox 2 unread")).to_be_visible()
    late, sync = (page.get_by_role("article", name=name) for name in ("14 deliveries are late", "A sync is failing"))
    await expect(sync).to_contain_text("<b>Its folder</b>")
    await expect(late.get_by_role("link", name="Download Excel")).to_have_attribute("href", excel.url)
    await button(late, "Mark as read").click()
    await expect(page.get_by_role("link", name="Inbox 1 unread")).to_be_visible()
    await assert_accessible(page)
    await screenshot(page, "inbox")

    draft = {"to": [(await people.add()).email], "subject": "Stocktaking", "body": "It is on Friday.\nBring a scanner."}
    await Desk(runtime, admin).call("send_notice", draft)
    await sync.get_by_role("link", name="Open").click()
    await expect(page.get_by_role("link", name="Inbox", exact=True)).to_be_visible()
    card = page.get_by_role("group", name="Notice to person1")
    await expect(card).to_contain_text("it can't be undone")
    await screenshot(page, "notice-draft")
    await button(card, "Send notice").click()
    await expect(card.get_by_role("status")).to_have_text("Sent")
    await expect(card.get_by_role("button")).to_have_count(0)

    await page.get_by_role("button", name="Your account").click()
    await page.get_by_role("menuitem", name="Sign out").click()
    await page.wait_for_function("() => !sessionStorage.subscribed")


async def test_an_invitation_and_a_forgotten_password(panel, worker, mailbox):  # noqa: F811
    async def choose(page, count, password):
        [link] = links_in((await mailbox.wait_for(count))[-1])
        await page.goto(link := link[link.index("/panel") :])
        await page.get_by_label("Contraseña nueva", exact=True).fill(password)
        await screenshot(page, f"choose-password-{count}")
        await page.keyboard.press("Enter")
        await expect(page.get_by_label("Tu mensaje")).to_be_visible()
        return link

    page = await panel.open("/admin/people")
    await button(page, "Add person").click()
    await page.get_by_label(re.compile("^Name")).fill("Ana López")
    await page.get_by_label(re.compile("^Email")).fill("ana@example.com")
    await page.get_by_label("Invite by mail").check()
    await screenshot(page, "invite")
    await button(page, "Save").click()

    hers = await panel.open("/sign-in", None, language="es")
    used = await choose(hers, 1, "la primera contraseña")
    await hers.goto(used)
    await hers.get_by_role("link", name="Pedir otro enlace").click()
    await hers.get_by_label("Correo").fill("ana@example.com")
    await assert_accessible(hers)
    await screenshot(hers, "forgot")
    await hers.keyboard.press("Enter")
    await expect(hers.get_by_role("status")).to_contain_text("el enlace va de camino")
    await choose(hers, 2, "la segunda contraseña")

    await page.reload()
    await page.get_by_role("button", name=re.compile("Ana López")).click()
    await page.get_by_role("menuitem", name="Send password link").click()
    await button(page, "Send").click()
    assert (await mailbox.wait_for(3))[-1].recipients == ["ana@example.com"]
