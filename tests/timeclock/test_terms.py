from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from infra.errors import Invalid
from relevo.audit.tables import AuditEntry
from relevo.housekeeping import expire
from relevo.packs.timeclock.engine import HOUR, totals
from relevo.packs.timeclock.record.hours import read_hours, slot_of, written_hours
from relevo.packs.timeclock.record.loading import load_record
from relevo.packs.timeclock.tables import Employee
from tests.support.client import GraphQLFailure


def tidied(text):
    return written_hours(map(slot_of, read_hours(text)))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("9-14, 16-19", "09:00-14:00 16:00-19:00"),
        ("De 9.30 a 14h y 16h30 \u2013 19:00", "09:30-14:00 16:30-19:00"),
        ("2200-0600 (30 min)", "22:00-06:00 (30)"),
        ("16-24", "16:00-00:00"),
        ("8-8", "08:00-08:00"),
        (" ", ""),
    ],
)
def test_hours_are_read_as_people_type_them(typed, meant):
    assert tidied(typed) == meant


@pytest.mark.parametrize("typed", ["9-5", "9", "9-14 13-18", "16-19 9-14", "9:75-14", "25-26", "9am-5pm", "9-10 (60)"])
def test_doubtful_hours_are_refused(typed):
    with pytest.raises(Invalid):
        read_hours(typed)


@given(st.from_regex(r"([012]?[0-9](:[0-5]0)?-[012]?[0-9]( \([1-9]0\))? ?){0,2}", fullmatch=True) | st.text(max_size=9))
def test_hours_that_are_accepted_read_back_the_same(typed):
    try:
        stretches = read_hours(typed)
    except Invalid:
        return
    assert read_hours(tidied(typed)) == stretches


async def test_what_an_administrator_sets_is_what_the_engine_gets(runtime, api, company, people):
    async def save(field, arguments, wanted="{ id }"):
        saved = (await api.graphql(f"mutation {{ saved: timeclock{field}({arguments}) {wanted} }}"))["saved"]
        return saved["id"] if wanted else saved

    async def refused(field, arguments, wanted="{ id }"):
        with pytest.raises(GraphQLFailure) as failure:
            await save(field, arguments, wanted)
        return failure.value.code

    boss = await people.add()
    team = await save("SaveTeam", f'name: "Tienda", managerIds: [{boss.id}]')
    place = 'name: "Tenerife", timeZone: "atlantic/canary", holidays: [{day: "2026-06-02", name: "Fiesta"}]'
    assert await refused("SaveCentre", f"centre: {{{place}, latitude: 28.4}}") == "invalid_input"
    centre = await save("SaveCentre", f"centre: {{{place}}}")
    details = f'name: "Ana Ruiz", bornOn: "1990-02-03", teamId: "{team}", centreId: "{centre}"'
    ana = await save("SaveEmployee", f'employee: {{{details}, email: "Person2@example.com"}}')
    assert await refused("DeleteCentre", f'id: "{centre}"', "") == "conflict"

    def contract(first, minutes, hours, more=""):
        week = ", ".join([f'"{hours}"'] * 5 + ['""'] * 2)
        return f'employeeId: {ana}, contract: {{firstDay: "{first}", weeklyMinutes: {minutes}, week: [{week}] {more}}}'

    await save("SaveContract", contract("2025-01-01", 1200, "9-13", "partTime: true"))
    assert await refused("SaveContract", contract("2026-06-01", 2400, "9-13")) == "invalid_input"
    await save("SaveContract", contract("2026-06-01", 2400, "8-16:30 (30)"))
    assert await refused("SaveContract", contract("2026-03-01", 1200, "9-13", 'lastDay: "2026-03-31"')) == "conflict"
    await save(
        "SetRota",
        f'employeeId: {ana}, days: [{{day: "2026-06-03", hours: ""}}, {{day: "2026-06-06", hours: "22-4"}}]',
        "",
    )
    await save("SaveLeave", f'employeeId: {ana}, kind: SICK, firstDay: "2026-06-04", lastDay: "2026-06-04"')
    assert await refused("SaveLeave", f'employeeId: {ana}, kind: VACATION, firstDay: "2026-06-01"') == "conflict"

    def agreement(first, hours, more=""):
        limits = f'[{{name: "weekly_seconds", value: {hours * HOUR}}}]'
        return f'agreement: {{name: "Convenio", firstDay: "{first}", limits: {limits} {more}}}'

    assert await refused("SaveAgreement", agreement("2025-01-01", 45)) == "invalid_input"
    for arguments in (("2025-01-01", 39), ("2026-01-01", 38, f'centreId: "{centre}"'), ("2026-03-01", 37)):
        await save("SaveAgreement", agreement(*arguments))

    account = await people.add()
    assert await expire(runtime, "employees awaiting an account", datetime.now(UTC)) == 1
    worker = Employee(id=int(ana))
    await company.clock(worker, ("2026-06-01 08:00+01:00", "in"), ("2026-06-01 18:00+01:00", "out"))
    entry = f'employeeId: {ana}, entry: {{kind: REPAID, workedOn: "2026-06-01", restedOn: "2026-06-10", minutes: 90}}'
    await save("AddLedgerEntry", entry)
    assert await refused("AddLedgerEntry", entry) == "invalid_input"
    assert await refused("DeleteEmployee", f"id: {ana}", "") == "conflict"

    first, last = date(2026, 5, 29), date(2026, 6, 7)
    async with runtime.work() as work:
        record = await load_record(work, int(ana), first, last, datetime.now(UTC))
        assert "sick" not in str(list(await work.db.scalars(select(AuditEntry.details)))).lower()
    assert [day.expected_seconds / HOUR for day in record.days(first, last)] == [4, 0, 0, 8, 0, 0, 0, 8, 6, 0]
    assert totals(record, first, last).overtime_seconds == 2 * HOUR
    assert [record.terms.limits_on(day).weekly_seconds / HOUR for day in (date(2025, 6, 1), last)] == [39, 38]
    assert (record.terms.zone.key, record.terms.ledger[0].seconds) == ("Atlantic/Canary", 1.5 * HOUR)

    seen = """{
        timeclockLeave { nodes { kind employee { bornOn } } }
        timeclockRotas(firstDay: "2026-06-01", lastDay: "2026-06-06") { nodes { days { hours off } } }
    }"""
    for actor, expected in ((account, [("SICK", "1990-02-03")]), (boss, [("OTHER", None)]), (await people.add(), [])):
        data = await (await api.acting_as(actor)).graphql(seen)
        assert [(each["kind"], each["employee"]["bornOn"]) for each in data["timeclockLeave"]["nodes"]] == expected
        assert [[day["off"] or day["hours"] for day in each["days"]] for each in data["timeclockRotas"]["nodes"]] == [
            ["08:00-16:30 (30)", "holiday", "", "leave", "08:00-16:30 (30)", "22:00-04:00"]
        ] * len(expected)
