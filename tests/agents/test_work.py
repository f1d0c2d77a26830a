"""The administrators' page, with no worker, so that everything waits."""

from uuid import uuid4

import pytest

from relevo.chat.turns import Question, start_turn
from relevo.conversions.tables import Conversion
from relevo.documents.drafts import read_draft
from relevo.documents.submission import submit_one
from relevo.notices.service import notify
from relevo.sqltools.tables import SqlTool, ToolVersion
from relevo.syncs.service import NewSync, add_sync

PAGE = """query($after: String) { workItems(first: 4, after: $after) {
    nodes { kind id name failed reason canCancel canRetry } pageInfo { endCursor } } }"""


@pytest.fixture
def overrides():
    """Nothing is sent, as no worker runs."""
    return {"smtp_host": "127.0.0.1"}


async def test_every_kind_is_listed_without_anybodys_text_and_can_be_cancelled(runtime, admin, people, api, tmp_path):
    person, own = await people.add(), {"organisation_id": admin.organisation_id}
    async with runtime.work() as work:
        await start_turn(work, person, Question("secret"))
        await submit_one(work, admin, read_draft("a.md", b"# A\n\nsecret", area="general", code="A"))
        await add_sync(work, admin, NewSync(str(tmp_path), "general"))
        await notify(work, admin.organisation_id, [person.id], "key", "secret", "secret")
        file = {"name": "secret.pdf", "kind": "pdf", "digest": "", "reviewed": True}
        work.db.add(Conversion(id=uuid4(), person_id=person.id, stage="waiting", **file, **own))
        work.db.add(tool := SqlTool(id=uuid4(), name="sales", draft={"name": "edited"}, source="shop", **own))
        await work.db.flush()
        checking = {"definition": {}, "plan": {}, "status": "checking", "workflow_id": uuid4()}
        work.db.add(ToolVersion(id="t1", tool_id=tool.id, number=1, source="shop", **checking, **own))

    async def items():
        first = (await api.graphql(PAGE))["workItems"]
        rest = (await api.graphql(PAGE, after=first["pageInfo"]["endCursor"]))["workItems"]
        assert "secret" not in str([first, rest])
        return {item["kind"]: item for item in first["nodes"] + rest["nodes"]}

    async def act(verb, item):
        await api.graphql(f'mutation {{ {verb}Work(kind: "{item["kind"]}", id: "{item["id"]}") }}')

    assert (await items()).keys() == {"turn", "conversion", "indexing", "check", "sync", "delivery"}
    for item in (await items()).values():
        await act("cancel", item)
    failed = await items()
    assert [(item["failed"], "administra" in item["reason"]) for item in failed.values()] == [(True, True)] * 6
    for item in filter(lambda item: item["canRetry"], failed.values()):
        await act("retry", item)
    assert {kind for kind, item in (await items()).items() if not item["failed"]} == {"sync", "delivery"}
