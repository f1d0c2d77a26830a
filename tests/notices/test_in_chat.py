import pytest

from infra.errors import NotFound
from relevo.tools.offer import Audience, offered_names
from tests.actions.desk import Desk, decide, listed, refusal
from tests.notices.office import inbox
from tests.sqltools.builder import Builder
from tests.support.mail import links_in, text_of
from tests.support.scripted_model import call, say
from tests.support.turns import tool_results

USE = "sources.erp.use"


@pytest.fixture
def overrides(mailbox, model):
    return mailbox.settings | {"model": "scripted", "model_url": model.url}


async def test_the_person_sends_what_the_model_drafts_and_the_workbook_goes_only_to_who_may_see_its_rows(
    postgres, runtime, admin, people, api, worker, model, mailbox
):
    postgres.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, seller text)",
        "INSERT INTO orders VALUES (1, 'admin@example.com'), (2, 'person1@example.com')",
    )
    await postgres.register(runtime, admin)
    builder = Builder(api)
    shared = await builder.publish(name="orders", table="orders")
    own = await builder.publish(name="mine", table="orders", scope={"column": "seller", "caller": "email"})
    ana, other = await people.add(USE), await people.add()
    await people.change(ana, name="Ana López")
    await people.change(other, name="Ana Ruiz")

    async def drafted(tool, version, *to):
        draft = {"to": to, "subject": "Pedidos", "body": "Son 987 pedidos.", "result_id": version["id"]}
        model.script(call("run_capability", name=tool), call("send_notice", **draft), say("It waits for you."))
        await api.post("/chat/send", {"message": "Send it."})
        return tool_results(model.requests[-1])[-1]

    proposed = await drafted("orders", shared, "lopez ANA", f"Ruiz <{other.email.upper()}>")
    assert "987" not in str(proposed)
    [action] = await listed(api, pending=True)
    assert [line["after"] for line in action["preview"]["differences"]] == [
        f"Ana López <{ana.email}>\nAna Ruiz <{other.email}>",
        "Pedidos",
        "Son 987 pedidos.",
        "Orders. Matching rows: 2",
    ]
    assert action["preview"]["notes"][0].startswith("Ana Ruiz. No Excel link")
    hers = await api.acting_as(ana)
    assert await inbox(hers) == []
    assert (await refusal(hers, "apply", action["id"])).startswith("not_found")
    for _ in range(2):
        assert (await decide(api, "apply", action["id"]))["undoUntil"] is None
    assert "can't be taken back" in await refusal(api, "undo", action["id"])
    mails = {mail.recipients[0]: mail for mail in await mailbox.wait_for(2)}
    [link] = links_in(mails[ana.email])
    assert [row[0] for row in (await builder.sheets(link))["Orders"][1:]] == [1, 2]
    assert (links_in(mails[other.email]), "on behalf of Admin" in text_of(mails[other.email])) == ([], True)
    assert [notice["workbook"]["url"] for notice in await inbox(hers)] == [link]

    await decide(api, "apply", (await drafted("mine", own, ana.email, admin.email))["id"])
    assert ((await inbox(hers))[0]["workbook"], bool((await inbox(api))[0]["workbook"]["url"])) == (None, True)
    await builder.do("mutation unpublishTool", "name", name="orders")
    assert (await inbox(hers))[1]["workbook"] == {"url": None, "expiresAt": None}

    desk, draft = Desk(runtime, admin), {"subject": "Hola", "body": "Texto"}
    for changes, told in [
        ({"to": ["Ana"]}, f"Ana López <{ana.email}>, Ana Ruiz"),
        ({"to": [(await people.outsider()).email]}, "not an active person"),
        ({"to": ["%"]}, "not an active person"),
        ({"to": [ana.email], "result_id": own["id"]}, "no result with that id"),
    ]:
        assert told in (await desk.call("send_notice", draft | changes))["message"]
    assert (await desk.call("send_notice", draft | {"to": [admin.email]}, ana))["error"] == "forbidden"
    waiting = await desk.call("send_notice", draft | {"to": ["Ruiz"]}, confirmed=True)
    await people.change(other, email="elsewhere@example.com")
    assert "Things have changed" in await refusal(api, "apply", waiting["id"])
    async with runtime.work() as work:
        for audience in (Audience("outside"), Audience("run", ["send_notice"])):
            offered = offered_names(work, audience)
            assert (await desk.call("send_notice", draft, offered=offered))["error"] == NotFound.code
    assert len(await mailbox.wait_for(4)) == 4
