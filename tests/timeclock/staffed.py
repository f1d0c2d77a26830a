"""A team whose record runs up to the moment of the test, in a zone where it is now past three in the afternoon."""

from datetime import UTC, date, datetime, time, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from sqlalchemy import update

from relevo.identity.tables import Organisation
from relevo.packs.timeclock.tables import Centre, Company

HISTORY = 60
TAX_ID = "B76543210"


async def staffed(runtime, company):
    """All are due from 07:00 to 12:00 every day. No shift is running, and the date can't change under the test."""
    zone = ZoneInfo(f"Etc/GMT{(datetime.now(UTC).hour - 15 + 12) % 24 - 12:+}")
    today = datetime.now(zone).date()
    days = [today - timedelta(back) for back in range(HISTORY, -1, -1)]
    async with runtime.work() as work:
        await work.db.execute(update(Organisation).values(time_zone=zone.key))
        await work.db.execute(update(Centre).values(time_zone=zone.key))
    await company.add(Company(organisation_id=company.admin.organisation_id, legal_name="Acme", tax_id=TAX_ID))

    def at(day, clock):
        return datetime.combine(day, time.fromisoformat(clock), zone)

    async def hire(name, worked, until="12:00", **columns):
        employee = await company.employee(name, hours=None, born_on=date(1987, 3, 14), tax_id="50123456Z", **columns)
        await company.contract(employee, days[0], hours="07:00-12:00", weekdays=range(7))
        await company.clock(employee, *((at(d, c), k) for d in worked for c, k in (("07:00", "in"), (until, "out"))))
        return employee

    boss = await hire("Carmen Vidal", days)
    team = await company.team("Almacén", boss.actor)
    ana = await hire("Ana Ruiz", days[:-1], team=team)
    await company.clock(ana, (at(today, "07:00"), "in"), place="outside", distance_metres=1234, radius_metres=200)
    await company.clock(ana, (at(today, "13:30:07"), "out"), place="inside", distance_metres=20, radius_metres=200)
    pedro = await hire("Pedro García", days, "13:00", team=team, account=False, email="pedro@example.net")
    maria = await hire("María López", days[:-1], team=team, account=False)
    luis = await hire("Luis Sanz", days[:-1], team=team, account=False)
    marta = await hire("Marta Gil", days[:-1], team=team, account=False)
    zoe = await hire("Zoe Quintana", days, team=await company.team("Taller"), account=False)
    await company.leave(maria, "vacation", today, today)
    await company.leave(luis, "sick", today, None)
    people = {"boss": boss, "ana": ana, "pedro": pedro, "maria": maria, "luis": luis, "marta": marta, "zoe": zoe}
    return SimpleNamespace(zone=zone, today=today, days=days, at=at, team=team, **people)
