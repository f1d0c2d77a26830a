import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from infra.errors import Invalid, NotFound
from relevo.packs.timeclock.access import find_employee, reachable


async def test_each_person_reaches_their_own_people_and_the_record_outlives_them(runtime, company, people):
    boss = await company.employee("Carmen Vidal")
    store = await company.team("Almacén", boss.actor)
    ana = await company.employee("Ana Ruiz", team=store, code="E-7")
    for name in ("Ana María Núñez", "Anabel Soto"):
        await company.employee(name, team=store, account=False)
    await company.employee("Ana Gil", account=False)
    await company.worked(ana, "2030-05-31", "22:00", "06:00", pause=("02:00", "02:30"))
    outsider = await people.outsider()

    async with runtime.work() as work:
        for actor, count in ((ana.actor, 1), (boss.actor, 4), (company.admin, 5), (outsider, 0)):
            assert len((await work.db.scalars(reachable(actor))).all()) == count
        for name, found in (("NUNEZ ana", "Ana María Núñez"), (" ruíz", "Ana Ruiz"), ("e-7", "Ana Ruiz")):
            assert (await find_employee(work, boss.actor, name)).name == found
        assert (await find_employee(work, ana.actor, "Ana")).id == ana.id
        with pytest.raises(Invalid, match=r"match: Ana María Núñez, Ana Ruiz \(E-7\)\. "):
            await find_employee(work, boss.actor, "ana")
        refusals = set()
        for name in ("Ana Gil", "Nadie", "Anab", "", "%", "(", "\x00"):
            with pytest.raises(NotFound) as refusal:
                await find_employee(work, boss.actor, name)
            refusals.add(str(refusal.value))
        assert len(refusals) == 1

    for statement in (
        "UPDATE timeclock_clockings SET kind = 'out'",
        "DELETE FROM timeclock_clockings",
        "TRUNCATE timeclock_clockings CASCADE",
        "DELETE FROM timeclock_employees",
    ):
        with pytest.raises(DBAPIError, match=r"append-only|foreign key"):
            async with runtime.work() as work:
                await work.db.execute(text(statement))
    async with runtime.work() as work:
        await work.db.execute(text(f"DELETE FROM people WHERE id = {ana.actor.id}"))
        assert await work.db.scalar(text("SELECT count(*) FROM timeclock_clockings")) == 4
