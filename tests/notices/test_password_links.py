import asyncio
import logging
import re
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import text, update

from infra.database import Base
from relevo import housekeeping
from relevo.identity.password_tables import PasswordLink
from tests.support.mail import links_in, text_of
from tests.support.people import PASSWORD

NEW = "another long password"


@pytest.fixture
def overrides(request, mailbox):
    return {} if "without_smtp" in request.node.name else mailbox.settings | {"public_url": "https://relevo.example/"}


@pytest.fixture
def post(api):
    async def post(step, headers=None, **body):
        return (await api.http.post(f"/auth/{step}", json=body, headers=headers)).json()

    return post


def secret_in(mail):
    [link] = links_in(mail)
    return re.fullmatch(r"https://relevo\.example/panel/password#(.{43})", link)[1]


async def test_a_forgotten_password(post, runtime, people, api, worker, mailbox, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    client, started = await runtime.temporal(), []
    start = client.start_workflow
    monkeypatch.setattr(client, "start_workflow", lambda *a, **o: started.append(o["id"]) or start(*a, **o))
    ana, by_sso, gone = await people.add(password=PASSWORD), await people.add(), await people.add(password=PASSWORD)
    await people.change(gone, is_active=False)
    old_session = await api.acting_as(ana)
    mailbox.refusals.append("451 Try later")
    emails = ["nobody@example.com", by_sso.email, gone.email, f" {ana.email.upper()} ", ana.email]
    answers = [await post("password/forgot", {"host": "elsewhere.example"}, email=email) for email in emails]
    assert answers == [{"ok": True, "data": {"accepted": True}}] * 5
    mails = await mailbox.wait_for(2)
    await runtime.settled()
    assert ([mail.recipients for mail in mails], len(started)) == ([[ana.email]] * 2, 2)
    secret, spare = map(secret_in, mails)

    kept = caplog.text
    for handle in map(client.get_workflow_handle, started):
        await handle.result()
        kept += "".join(str(event.SerializeToString()) for event in (await handle.fetch_history()).events)
    async with runtime.work() as work:
        for table in Base.metadata.tables:
            kept += str((await work.db.scalars(text(f"SELECT t::text FROM {table} t"))).all())
    assert secret not in kept

    assert (await post("login", email=ana.email, password=PASSWORD))["ok"]
    assert (await post("password/link", secret=secret))["data"]["email"] == ana.email
    assert (await post("password/choose", secret=secret, password="short"))["error"] == "invalid_input"
    uses = await asyncio.gather(*(post("password/choose", secret=secret, password=NEW) for _ in range(3)))
    assert sorted(use.get("error", "") for use in uses) == ["", "not_found", "not_found"]
    assert (await post("password/link", secret=spare))["error"] == "not_found"
    assert (await old_session.get("/auth/me")).status_code == 401
    assert [(await post("login", email=ana.email, password=one))["ok"] for one in (PASSWORD, NEW)] == [False, True]

    # Three an hour for an email, whether or not it has an account, and ten a minute for a network.
    emails = [ana.email] * 2 + ["nobody@example.com"] * 3 + [f"n{n}@example.com" for n in range(3)]
    accepted = [(await post("password/forgot", email=email))["ok"] for email in emails]
    assert accepted == [True, False, True, True, False, True, True, False]


async def test_an_administrator_invites_and_resets(post, runtime, admin, people, api, worker, mailbox):
    async def mailed(person):
        count = len(mailbox.mails)
        assert (await api.post(f"/admin/users/{person.id}/password-reset")).status_code == 200
        return (await mailbox.wait_for(count + 1))[-1]

    async def opens(mail):
        return (await post("password/link", secret=secret_in(mail)))["ok"]

    ana = await people.add()
    await people.change(ana, language="es")
    replaced, misaddressed = await mailed(ana), await mailed(ana)
    assert "Admin te ha invitado" in text_of(replaced)
    assert (await opens(replaced), await opens(misaddressed)) == (False, True)
    await api.graphql(f'mutation {{ updatePerson(id: {ana.id}, email: "ana@example.com") {{ id }} }}')
    assert not await opens(misaddressed)
    token = (await post("password/choose", secret=secret_in(await mailed(ana)), password=NEW))["data"]["token"]
    assert (await api.get("/auth/me", {"authorization": f"Bearer {token}"})).json()["data"]["id"] == ana.id

    reset = await mailed(ana)
    assert (reset["subject"], await opens(reset)) == ("Elige una contraseña nueva para Relevo", True)
    async with runtime.work() as work:
        await work.db.execute(update(PasswordLink).values(expires_at=PasswordLink.expires_at - timedelta(hours=1)))
    assert not await opens(reset)
    assert await housekeeping.expire(runtime, "password links", datetime.now(UTC)) == 1

    mailbox.refusals.append("550 No such mailbox")
    count, staff = len(mailbox.mails), "name,email\nAna,ana@example.com\nBea,bea@example.com\nEva,eva@example.com"
    assert (await api.post("/people/import?invite=true", content=staff)).json()["data"]["applied"]
    invited, bounce = sorted((await mailbox.wait_for(count + 2))[count:], key=lambda mail: mail["to"] == admin.email)
    [refused] = {"bea@example.com", "eva@example.com"} - {invited["to"]}
    assert (await opens(invited), bounce["subject"]) == (True, f"The link for {refused} could not be mailed")

    helper, robot = await api.acting_as(await people.add("users.manage")), await people.add()
    await people.change(robot, is_service=True)
    tries = [(helper, admin.id), (api, (await people.outsider()).id), (api, "x"), (api, robot.id)]
    errors = [(await who.post(f"/admin/users/{id}/password-reset")).json()["error"] for who, id in tries]
    assert errors == ["forbidden", "not_found", "not_found", "invalid_input"]


async def test_without_smtp_it_says_so_and_notices_reach_the_inbox(post, office, admin, people, api):
    sending = await api.post(f"/admin/users/{(await people.add()).id}/password-reset")
    for answer in (sending.json(), await post("password/forgot", email=admin.email)):
        assert "RELEVO_SMTP_HOST" in answer["message"]
    await office.send([admin], "key")
    assert await office.deliveries("key") == []
    assert await api.graphql("{ unreadNotices sendsMail }") == {"unreadNotices": 1, "sendsMail": False}
