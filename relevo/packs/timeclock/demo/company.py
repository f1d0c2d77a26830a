"""The demo's centre, teams, staff and contracts, which are made once."""

from datetime import date, timedelta
from uuid import uuid4

from infra.text import folded
from relevo.identity.actor import Actor
from relevo.packs.timeclock.demo.cast import ADMINISTRATOR, CAST, DELIVERY, OFFICE, STORE, Part
from relevo.packs.timeclock.engine import DEFAULT_ZONE, MINUTE
from relevo.packs.timeclock.record.hours import read_hours
from relevo.packs.timeclock.tables import Agreement, Centre, Company, Contract, Employee, Team, TeamManager
from relevo.runtime import Work

RADIUS_METRES = 200


async def found_company(work: Work, actor: Actor, since: date, today: date) -> None:
    own = {"organisation_id": actor.organisation_id}
    fence = {"latitude": 40.4168, "longitude": -3.7038, "radius_metres": RADIUS_METRES}
    centre = Centre(id=uuid4(), name="Nave central", time_zone=DEFAULT_ZONE, **fence, **own)
    teams = {name: Team(id=uuid4(), name=name, **own) for name in (STORE, DELIVERY, OFFICE)}
    work.db.add_all(
        [centre, *teams.values(), Company(legal_name="Distribuciones Valdeolmo, S.L.", tax_id="B00000000", **own)]
    )
    await work.db.flush()
    staff = {}
    for part in CAST:
        name, person_id = (actor.name, actor.id) if part is ADMINISTRATOR else (part.name, None)
        staff[part] = Employee(
            name=name,
            plain_name=folded(name),
            code=part.code,
            born_on=today - timedelta(days=part.age * 365 + 110),
            person_id=person_id,
            team_id=teams[part.team].id,
            centre_id=centre.id,
            **own,
        )
    work.db.add_all(staff.values())
    await work.db.flush()
    work.db.add_all(_contract(part, employee, since) for part, employee in staff.items())
    work.db.add_all(TeamManager(team_id=team.id, person_id=actor.id) for team in teams.values())
    limits = {"tolerance_seconds": 10 * MINUTE}
    work.db.add(Agreement(id=uuid4(), name="Acuerdo de empresa", first_day=since, limits=limits, **own))
    await work.db.flush()


def _contract(part: Part, employee: Employee, since: date) -> Contract:
    schedule = [{"weekday": weekday, **each} for weekday in part.weekdays for each in read_hours(part.hours)]
    return Contract(
        id=uuid4(),
        employee_id=employee.id,
        first_day=since,
        weekly_minutes=sum(each["end"] - each["start"] - each.get("pause", 0) for each in schedule),
        part_time=part.part_time,
        complementary_percent=30 if part.part_time and part.age >= 18 else 0,
        schedule=schedule,
    )
