"""The machinery, with a tool such as a pack would declare. Running its `apply` twice would show."""

import asyncio
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from pydantic import BaseModel
from sqlalchemy import select, update

from api.composition import FEATURES
from infra.errors import Conflict
from relevo import housekeeping
from relevo.actions import proposing
from relevo.actions.change import change_tool
from relevo.actions.preview import Difference, Preview, Words
from relevo.actions.tables import Action
from relevo.audit.tables import AuditEntry
from relevo.feature import Catalogue, Feature
from relevo.identity.service_accounts import create_key, create_service_account
from relevo.identity.tables import Organisation
from tests.actions.desk import decide, listed, refusal
from tests.support.client import Api


class Suffix(BaseModel):
    text: str
    times: int = 1


class Renamed(BaseModel):
    before: str
    after: str


async def _organisation(context):
    return await context.work.db.get(Organisation, context.actor.organisation_id, with_for_update={"key_share": True})


async def _preview(context, suffix):
    organisation = await _organisation(context)
    name = organisation.name
    if suffix.text == "careless":
        organisation.name = "written by a preview"
    return Preview(
        title=Words(en="Rename", es="Renombrar"),
        differences=[
            Difference(label=Words(en="Name", es="Nombre"), before=name, after=name + suffix.text * suffix.times),
            Difference(label="Tax id", after="B\u202e123", private=True),
        ],
        subjects=[],
    )


async def _apply(context, suffix):
    organisation = await _organisation(context)
    before, organisation.name = organisation.name, organisation.name + suffix.text
    if suffix.text == "crash":
        await context.work.db.flush()
        raise RuntimeError
    return Renamed(before=before, after=organisation.name)


async def _undo(context, renamed):
    organisation = await _organisation(context)
    if organisation.name != renamed.after:
        raise Conflict("Edited since.")
    organisation.name = renamed.before


APPEND = change_tool(
    name="append",
    description="Append to the organisation's name.",
    permission="settings.manage",
    input=Suffix,
    receipt=Renamed,
    preview=_preview,
    apply=_apply,
    undo=_undo,
    unaudited=frozenset({"text"}),
)


@pytest.fixture
def overrides():
    return {"pending_change_hours": 2}


@pytest.fixture
def propose(runtime, desk):
    runtime.catalogue = Catalogue([*FEATURES, Feature(tools=(APPEND,))])
    return lambda text, actor=None, times=1, **options: desk.call(
        "append", {"text": text, "times": times}, actor, **options
    )


@pytest.fixture
def name(runtime, admin):
    async def name():
        async with runtime.work() as work:
            return (await work.db.get(Organisation, admin.organisation_id)).name

    return name


async def pass_time(runtime, **span):
    async with runtime.work() as work:
        await work.db.execute(update(Action).values(deadline=Action.deadline - timedelta(**span)))


async def test_twenty_concurrent_applies_change_the_data_once_and_so_do_twenty_undos(api, runtime, propose, name):
    retried = await asyncio.gather(*(propose("!", idempotency_key="one call", confirmed=True) for _ in range(3)))
    (action,) = await listed(api)
    assert [result["id"] for result in retried] == [action["id"]] * 3
    assert retried[0]["message"].startswith("Nothing has changed yet")
    assert retried[0]["preview"]["differences"] == [{"label": "Name", "before": "Relevo", "after": "Relevo!"}]
    assert action["preview"]["differences"][1] == {"label": "Tax id", "before": None, "after": "B123"}
    assert await name() == "Relevo"

    for verb, status, expected in (("apply", "APPLIED", "Relevo!"), ("undo", "UNDONE", "Relevo")):
        answers = await asyncio.gather(*(decide(api, verb, action["id"]) for _ in range(20)))
        assert ({answer["status"] for answer in answers}, await name()) == ({status}, expected)
    assert "was undone" in await refusal(api, "apply", action["id"])
    assert (await propose("!", idempotency_key="one call"))["status"] == "undone"
    async with runtime.work() as work:
        audit = select(AuditEntry.action, AuditEntry.details).where(AuditEntry.target == "append")
        assert (await work.db.execute(audit.order_by(AuditEntry.id))).all() == [
            ("change.apply", {"id": action["id"], "arguments": {"times": 1}}),
            ("change.undo", {"id": action["id"]}),
        ]


async def test_what_is_stale_discarded_or_fails_halfway_changes_nothing(api, propose, name):
    crash, careless, *rivals = [(await propose(text))["id"] for text in ("crash", "careless", "A", "B")]
    assert (await refusal(api, "apply", crash)).startswith("internal")
    assert "has not been applied" in await refusal(api, "undo", careless)
    assert (await decide(api, "discard", careless))["status"] == "DISCARDED"
    assert "was discarded" in await refusal(api, "apply", careless)
    assert (await name(), len(await listed(api, pending=True))) == ("Relevo", 3)

    answers = await asyncio.gather(*(decide(api, "apply", id) for id in rivals), return_exceptions=True)
    (won,), (lost,) = ([one for one in answers if isinstance(one, kind)] for kind in (dict, Exception))
    assert (lost.code, "since this preview" in str(lost)) == ("conflict", True)
    assert await name() == won["preview"]["differences"][0]["after"]
    assert "Undo it instead" in await refusal(api, "discard", won["id"])

    later = await decide(api, "apply", (await propose("C"))["id"])
    assert await refusal(api, "undo", won["id"]) == "conflict: Edited since."
    for action in (later, won):
        await decide(api, "undo", action["id"])
    assert await name() == "Relevo"


async def test_only_its_own_person_decides_with_a_session_and_todays_rights(api, runtime, admin, people, propose, name):
    owner = await people.add("settings.manage", "chat.use")
    own = await api.acting_as(owner)
    applied = (await decide(own, "apply", (await propose("A", owner))["id"]))["id"]
    pending = (await propose("B", owner))["id"]

    async with runtime.work() as work:
        robot = await create_service_account(work, admin, "Robot", extra_permissions=["settings.manage"])
        service_key = await create_key(work, admin, robot.id)
    assert (await propose("C", await people.find(robot.id)))["error"] == "forbidden"
    api_key = (await own.graphql('mutation { createApiKey(name: "Desk") }'))["createApiKey"]
    machine = await api.graphql('mutation { it: createMachineClient(name: "factory") { clientId secret } }')
    run = {"owner_id": owner.id, "tools": ["append", "search"], "minutes": 5, "run_id": "run"}
    grant = (await api.http.post("/runs/tokens", json=run, auth=tuple(machine["it"].values()))).json()["data"]
    assert grant["denied"] == ["append"]
    others = [
        (api.token, "not_found"),
        (service_key, "forbidden"),
        (api_key, "unauthenticated"),
        (grant["token"], "unauthenticated"),
    ]
    for token, code in others:
        for verb, id in (("apply", pending), ("discard", pending), ("undo", applied)):
            assert (await refusal(Api(runtime, api.http, token), verb, id)).startswith(code)
    assert await listed(api) == []

    await people.change(owner, role_id=(await people.add()).role_id)
    assert [action["preview"] for action in await listed(own)] == [None, None]
    assert (await refusal(own, "apply", pending)).startswith("forbidden")
    assert (await refusal(own, "undo", applied)).startswith("forbidden")
    assert (await decide(own, "discard", pending))["status"] == "DISCARDED"
    assert await name() == "RelevoA"


async def test_an_action_expires_and_undo_ends_after_thirty_days_with_or_without_housekeeping(api, runtime, propose):
    applied = (await decide(api, "apply", (await propose("A"))["id"]))["id"]
    pending = (await propose("B"))["id"]
    await pass_time(runtime, hours=1.9)
    assert len(await listed(api, pending=True)) == 1
    await pass_time(runtime, hours=0.2)
    assert await listed(api, pending=True) == []
    assert "expired" in await refusal(api, "apply", pending)
    assert await housekeeping.expire(runtime, "actions", datetime.now(UTC)) == 1

    await pass_time(runtime, days=29, hours=21)
    kept = await listed(api, pending=False)
    assert [(one["status"], bool(one["undoUntil"])) for one in kept] == [("EXPIRED", False), ("APPLIED", True)]
    await pass_time(runtime, hours=1)
    assert "30 days" in await refusal(api, "undo", applied)
    await housekeeping.expire(runtime, "actions", datetime.now(UTC) + timedelta(hours=2))
    assert await listed(api) == []


async def test_proposals_are_bounded_by_turn_by_person_and_in_size(api, propose, monkeypatch):
    turn = uuid4()
    assert (await propose("x" * 1_000, times=600))["error"] == "too_large"
    assert (await propose("0", origin_id=turn))["id"] == (await propose("0", origin_id=turn))["id"]
    results = await asyncio.gather(*(propose(str(number), origin_id=turn) for number in range(1, 13)))
    assert [result["error"] for result in results if "error" in result] == ["rate_limited"] * 3
    assert len(await listed(api)) == 10

    monkeypatch.setattr(proposing, "MAX_PENDING", 10)
    assert "already waiting" in (await propose("more"))["message"]
    await decide(api, "discard", (await listed(api))[0]["id"])
    assert (await propose("more"))["status"] == "pending"
