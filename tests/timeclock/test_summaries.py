from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

import pytest
from sqlalchemy import func, select

from infra.temporal import Queue
from relevo.housekeeping import expire
from relevo.packs.timeclock.engine import monday_of
from relevo.packs.timeclock.summaries import marks, writing
from relevo.packs.timeclock.summaries.corpus import index_lot
from relevo.packs.timeclock.summaries.tables import WeeklySummary
from relevo.packs.timeclock.tables import Centre
from relevo.search.corpora.tables import CorpusPassage
from relevo.tools.gate import Call, call_tool
from tests.support.client import GraphQLFailure
from tests.support.company import MADRID

HOUR = 3600
LIST = """query($whom: TimeclockWhomInput!, $search: String! = "") {
    timeclockSummaries(whom: $whom, search: $search) { total listed { name monday workedSeconds text } }
}"""


async def stored(runtime):
    async with runtime.work() as work:
        rows = await work.db.scalars(select(WeeklySummary))
        return {(row.employee_id, row.monday): row for row in rows}


async def test_a_week_is_summed_up_once_it_is_over_for_each_person(runtime, company):
    own = {"organisation_id": company.admin.organisation_id}
    canary = await company.add(Centre(id=uuid4(), name="Telde", time_zone="Atlantic/Canary", **own))
    ana, noa = [await company.employee(name, account=False) for name in ("Ana", "Noa")]
    iru = await company.employee("Iru", account=False, centre_id=canary.id)
    for employee in (ana, noa, iru):
        await company.worked(employee, "2026-05-25", "09:00", "14:00")
    await company.worked(noa, "2026-05-31", "22:00", "06:00", pause=("02:00", "02:30"))
    await company.leave(ana, "sick", "2026-05-26", "2026-05-29")

    async def written(now):
        async with runtime.work() as work:
            await writing.write_batch(work, None, 0, datetime.fromisoformat(now).replace(tzinfo=MADRID))
        return await stored(runtime)

    week = date(2026, 5, 25)
    assert not await written("2026-05-31 23:59")
    assert list(await written("2026-06-01 00:30")) == [(ana.id, week)]
    assert set(await written("2026-06-01 01:30")) == {(ana.id, week), (iru.id, week)}
    first = await written("2026-06-01 06:30")
    assert first[noa.id, week].figures["worked_seconds"] == 12.5 * HOUR
    assert first[ana.id, week].figures["leave_days"] == 4 and "sick" not in str(first[ana.id, week].figures)
    made_up = await written("2026-06-30 12:00")
    assert len(made_up) == 3 * 5 and made_up[ana.id, week].written_at == first[ana.id, week].written_at

    async with runtime.work() as work:
        await index_lot(work, None)
    assert await expire(runtime, "weekly summaries", datetime(2027, 6, 3, tzinfo=UTC)) == 3
    async with runtime.work() as work:
        assert await work.db.scalar(select(func.count()).where(~CorpusPassage.gone)) == 12


async def test_summaries_follow_the_record_and_are_found_only_within_reach(
    runtime, company, api, worker, processes, monkeypatch
):
    monkeypatch.setattr(writing, "BATCH", 2)
    boss = await company.employee("Carmen Vidal")
    team = await company.team("Almacén", boss.actor)
    ana, pedro = await company.employee("Ana Ruiz", team=team), await company.employee("Pedro García", account=False)
    # Old enough to be over in every zone, should the week turn during the test.
    monday = monday_of(datetime.now(MADRID).date()) - timedelta(14)
    for employee in (boss, ana, pedro):
        await company.worked(employee, monday, "09:00", "14:00")
    await company.worked(pedro, monday + timedelta(8), "15:00", "23:30")
    temporal, queue = await runtime.temporal(), Queue.BACKGROUND.of(runtime.settings)

    async def listed(client, search="", **whom):
        found = (await client.graphql(LIST, whom=whom, search=search))["timeclockSummaries"]["listed"]
        return [one for one in found if one["monday"] <= str(monday + timedelta(7))]

    await temporal.execute_workflow("WriteWeeklySummaries", id=f"{queue}-monday", task_queue=queue)
    hers, his = await api.acting_as(ana.actor), await api.acting_as(boss.actor)
    assert [len(await listed(client, staff=client is not hers)) for client in (hers, his, api)] == [2, 2, 6]
    best = (await listed(api, "horas extra de noche", staff=True))[0]
    assert best["name"] == "Pedro García" and "Horas extra: 30 min. De noche: 1 h 30 min" in best["text"]
    assert {one["name"] for one in await listed(his, "horas extra de noche, semana", staff=True)} == {"Ana Ruiz"}
    for whom in ({"employeeId": pedro.id}, {"staff": True}):
        with pytest.raises(GraphQLFailure):
            await listed(hers, "noche", **whom)
    with pytest.raises(GraphQLFailure, match=r"timeclock\.manage"):
        await his.graphql("mutation { timeclockWriteSummaries }")

    rewrites, request = [], marks.request_workflow

    async def noted(*arguments):
        rewrites.append(await request(*arguments))

    monkeypatch.setattr(marks, "request_workflow", noted)
    ask = """mutation($id: ID!, $at: DateTime!, $kind: TimeclockKind!) {
        it: timeclockAskCorrection(correction: {employeeId: $id, at: $at, kind: $kind, reason: "Olvido"}) { id }
    }"""
    for clock, kind in (("22:00", "IN"), ("23:00", "OUT")):
        asked = (await hers.graphql(ask, id=ana.id, at=f"{monday}T{clock}:00", kind=kind))["it"]["id"]
        await his.graphql("mutation($id: UUID!) { timeclockDecideCorrection(id: $id, approve: true) { id } }", id=asked)
    await runtime.settled()
    assert len(rewrites) == 2
    for id in rewrites:
        await temporal.get_workflow_handle(str(id)).result()
    best = (await listed(hers, "noche"))[0]
    assert best["workedSeconds"] == 6 * HOUR and "De noche: 1 h" in best["text"]

    # A write that nothing heard of is taken up by a rerun.
    await company.worked(boss, monday + timedelta(1), "09:00", "11:00")
    started = (await processes.run("timeclock", "summaries", "--since", monday, "--json")).json
    await temporal.get_workflow_handle(started["workflow_id"]).result()
    async with runtime.work() as work:
        result = (await call_tool(work, boss.actor, Call("get_weekly_summaries", "{}", "chat"))).result
        keys = list(await work.db.scalars(select(CorpusPassage.key).where(~CorpusPassage.gone)))
    assert f"**Semana del {monday:%d/%m/%Y}**: 7 h en 2 días, de 40 h previstas." in result["summary"]
    assert sorted(keys) == sorted(f"{id} {week}" for id, week in await stored(runtime))
