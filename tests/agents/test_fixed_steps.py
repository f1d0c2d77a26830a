"""Agents with no model, over the demo's database."""

import io
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import openpyxl
import pytest
from sqlalchemy import update

from relevo.agents import scheduling
from relevo.agents.tables import Agent
from relevo.identity.tables import Role
from relevo.sources.access import source_permission
from tests.agents.desk import Desk, demo_agent, notices
from tests.support.client import GraphQLFailure
from tests.support.mail import links_in, text_of
from tests.support.mail import mailbox as mailbox
from tests.support.sql import local_demo as local_demo

LATE = {"call": "late_deliveries", "arguments": {"promised_from": "today-90"}}


@pytest.fixture
def overrides(mailbox):
    return mailbox.settings


async def test_the_demo_agent_mails_its_workbook_on_schedule_and_others_get_only_what_they_may_see(
    runtime, admin, people, worker, local_demo, desk, mailbox
):
    agent = await demo_agent(runtime, admin)
    soon = datetime.now(UTC) + timedelta(seconds=3)
    async with runtime.work() as work:
        moved = update(Agent).values(schedule=f"daily {soon:%H:%M}", time_zone="UTC", second=soon.second)
        await work.db.execute(moved)
        await scheduling.retimed(work, agent.id, soon - timedelta(minutes=1))
    await runtime.settled()
    if datetime.now(UTC) > soon - timedelta(seconds=1):
        # The machine was too slow for Temporal to have had the new time before it came.
        schedule = f"{runtime.settings.installation}-agent-{agent.id}"
        await (await runtime.temporal()).get_schedule_handle(schedule).trigger()

    (mail,) = await mailbox.wait_for(1)
    (run,) = await desk.runs(agent.id)
    story = await desk.ended(run["id"])
    assert (story["status"], story["trigger"], mail.recipients) == ("delivered", "schedule", [admin.email])
    assert [(step["kind"], step["ok"]) for step in story["timeline"]] == [
        *(("call", True), ("condition", True), ("notice", True))
    ]
    count = story["timeline"][0]["rows"]
    assert mail["subject"] == f"Entregas con retraso en los últimos 30 días: {count}"
    (link,) = links_in(mail, "/exports/")
    book = openpyxl.load_workbook(io.BytesIO((await desk.api.http.get(urlsplit(link).path)).content))
    heading, *rows = book["Entregas con retraso"].values
    assert (heading[:2], len(rows)) == (("Pedido", "Cliente"), count)
    assert all(f"- {row[0]} · {row[1]}" in text_of(mail) for row in rows[:25])

    reads = source_permission("demo")
    owner = await people.add("agents.manage", "notices.send", "chat.use", reads)
    colleague, stranger = await people.add(reads), await people.add("chat.use")
    theirs = Desk(await desk.api.acting_as(owner))
    to = ["me", colleague.email.upper(), stranger.email]
    notice = {"notify": "{row_count} late", "message": "{rows.0.customer}", "once_per": "{today}"}
    shared = await theirs.save(name="shared", recipients=to, steps=[LATE, notice])

    rehearsed = await theirs.run(shared, rehearsal=True)
    assert await notices(runtime, owner) == []
    real = await theirs.run(shared)
    assert rehearsed["timeline"] == real["timeline"]
    told = [(one["hasText"], one["hasExcel"]) for one in real["timeline"][1]["recipients"]]
    assert told == [(True, True), (True, True), (False, False)]
    (full,), (bare,) = await notices(runtime, colleague), await notices(runtime, stranger)
    assert (full.body, bool(full.excel_url)) == (real["text"], True)
    assert (bare.subject, bare.excel_url, real["text"] in bare.body) == ("Shared", None, False)
    assert (await theirs.run(shared))["status"] == "no_findings"

    # Each person has their own rows of this tool, so even one who may use it gets none of the owner's.
    scoped = await desk.save(name="mine", recipients=to[1], steps=["my_customers", {"notify": "{rows.0}"}])
    assert not (await desk.run(scoped))["timeline"][1]["recipients"][0]["hasText"]
    quiet = await theirs.save(name="quiet", steps=[LATE, {"if": "row_count > 99999"}, notice])
    assert (await theirs.run(quiet))["status"] == "no_findings"
    wordy = await theirs.run(await theirs.save(name="wordy", instruction="Look.", tools=["search"]), rehearsal=True)
    assert (wordy["status"], wordy["failureCode"]) == ("failed", "no_model")
    for bad, why in (({"recipients": ["nobody@example.com"]}, "nobody@"), ({"tools": ["run_capability"]}, "run_cap")):
        with pytest.raises(GraphQLFailure, match=why):
            await theirs.save(name="bad", instruction="Look.", **bad)

    async with runtime.work() as work:
        await work.db.execute(update(Role).where(Role.id == owner.role_id).values(permissions=["agents.manage"]))
    for _ in range(2):
        denied = await theirs.run(quiet)
        assert (denied["status"], denied["denied"]) == ("failed", ["late_deliveries"])
    assert [one.subject for one in await notices(runtime, owner)][1:] == ["El agente «Quiet» está fallando"]
    with pytest.raises(GraphQLFailure, match="no such run"):
        await desk.ended(real["id"])
    assert len([one for one in mailbox.mails if one.recipients == [admin.email]]) == 1
