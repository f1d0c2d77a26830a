from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from relevo.packs.switching import switch_pack
from relevo.packs.timeclock.access import own_employee, reachable
from relevo.packs.timeclock.demo.service import load_demo
from relevo.packs.timeclock.engine import check, totals
from relevo.packs.timeclock.record.corrections import count_to_decide
from relevo.packs.timeclock.record.loading import load_records
from relevo.packs.timeclock.tables import Clocking

SUNDAY = datetime(2026, 10, 25, 10, tzinfo=UTC)


async def test_the_demo_is_brought_up_to_any_day_and_never_doubles(runtime, admin, people):
    async with runtime.work() as work:
        await switch_pack(work, admin, "timeclock", on=True)
    admin, counts = await people.find(admin.id), []
    for now in (SUNDAY, SUNDAY, SUNDAY + timedelta(days=10)):
        async with runtime.work() as work:
            await load_demo(work, admin, now)
            counts.append(await work.db.scalar(select(func.count(Clocking.id))))
            assert await work.db.scalar(select(func.max(Clocking.at))) <= now
            away = select(func.max(Clocking.at)).where(Clocking.place == "outside")
            assert await work.db.scalar(away) > now - timedelta(days=14)
            ids, today = [each.id for each in await work.db.scalars(reachable(admin))], now.date()
            first = today - timedelta(days=450)
            records = dict(await load_records(work, ids, first, today, now))
            own = records.pop((await own_employee(work, admin)).id)
            assert await count_to_decide(work, admin) == 1
        days = [record.days(today, today)[0] for record in records.values()]
        assert any(day.plan.off == "leave" for day in days)
        assert any(day.plan.slots and day.plan.slots[0].start.hour == 6 and not day.shifts for day in days)
        assert any(shift.live for day in days for shift in day.shifts)
    assert len(ids) == 12 and 10_000 < counts[0] == counts[1] < counts[2]
    assert totals(own, first, today).days_worked > 250
    found = [[each for each in check(record, first, today) if each.status != "ok"] for record in records.values()]
    assert {"daily_rest", "break", "overtime_cap", "incomplete_record"} <= {each.rule for one in found for each in one}
    assert not all(any(each.status == "violation" for each in one) for one in found)


async def test_an_organisation_with_a_time_clock_of_its_own_gets_no_demo(runtime, company):
    async with runtime.work() as work:
        await load_demo(work, company.admin)
        assert not (await work.db.scalars(reachable(company.admin))).all()
