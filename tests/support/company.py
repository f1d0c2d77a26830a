"""A small company with the time clock switched on. It writes rows directly, so it starts no workflow."""

from datetime import date, datetime
from uuid import uuid4
from zoneinfo import ZoneInfo

from sqlalchemy import insert, update

from infra.text import folded
from relevo.identity.tables import Organisation
from relevo.packs.switching import switch_pack
from relevo.packs.timeclock import tables

MADRID = ZoneInfo("Europe/Madrid")
OFFICE = {"latitude": 40.4168, "longitude": -3.7038, "radius_metres": 200}


def day_of(day):
    return date.fromisoformat(day) if isinstance(day, str) else day


def stretches_of(hours):
    """`09:00-14:00 16:00-19:00` in minutes. An end before its start is on the next day."""
    pairs = [[int(clock[:2]) * 60 + int(clock[3:]) for clock in part.split("-")] for part in hours.split()]
    return [{"start": start, "end": end + 1440 * (end <= start)} for start, end in pairs]


class Company:
    """Days are dates or ISO text. `admin` holds the pack's permissions, and `centre` is in Madrid, with a geofence."""

    @classmethod
    async def found(cls, runtime, admin, people):
        company = cls()
        company._runtime, company._people = runtime, people
        async with runtime.work() as work:
            await switch_pack(work, admin, "timeclock", on=True)
            own = Organisation.id == admin.organisation_id
            await work.db.execute(update(Organisation).where(own).values(time_zone=MADRID.key))
        company.admin = await people.find(admin.id)
        company._own = {"organisation_id": admin.organisation_id}
        centre = tables.Centre(id=uuid4(), name="Madrid", time_zone=MADRID.key, **OFFICE, **company._own)
        company.centre = await company.add(centre)
        return company

    async def add(self, row):
        async with self._runtime.work() as work:
            work.db.add(row)
        return row

    async def team(self, name, *managers):
        """`managers` are actors."""
        team = await self.add(tables.Team(id=uuid4(), name=name, **self._own))
        for manager in managers:
            await self.add(tables.TeamManager(team_id=team.id, person_id=manager.id))
        return team

    async def employee(self, name, *, account=True, team=None, hours="09:00-17:00", since="2020-01-01", **columns):
        """The row, with `actor` beside its columns. `hours` are Monday's to Friday's; None makes no contract."""
        actor = None
        if account:
            actor = await self._people.add() if account is True else account
            await self._people.change(actor, name=name)
            actor = await self._people.find(actor.id)
        columns = {"centre_id": self.centre.id, "team_id": team and team.id, **self._own, **columns}
        employee = tables.Employee(name=name, plain_name=folded(name), person_id=actor and actor.id, **columns)
        (await self.add(employee)).actor = actor
        if hours:
            await self.contract(employee, since, hours=hours)
        return employee

    async def contract(self, employee, first, last=None, *, hours="09:00-17:00", weekdays=range(5), **columns):
        schedule = [{"weekday": weekday, **stretch} for weekday in weekdays for stretch in stretches_of(hours)]
        columns = {"weekly_minutes": sum(part["end"] - part["start"] for part in schedule), **columns}
        days = {"first_day": day_of(first), "last_day": day_of(last)}
        return await self.add(
            tables.Contract(id=uuid4(), employee_id=employee.id, schedule=schedule, **days, **columns)
        )

    async def leave(self, employee, kind, first, last):
        days = {"first_day": day_of(first), "last_day": day_of(last)}
        return await self.add(tables.Leave(id=uuid4(), employee_id=employee.id, kind=kind, **days))

    async def clock(self, employee, *events, **columns):
        """Each event is `(time, kind)`. A time is a datetime or ISO text, in Madrid unless it has an offset."""
        rows = []
        for at, kind in events:
            at = datetime.fromisoformat(at) if isinstance(at, str) else at
            at = at.replace(tzinfo=at.tzinfo or MADRID, microsecond=0)
            rows.append({"employee_id": employee.id, "at": at, "kind": kind, "origin": "panel", **columns})
        async with self._runtime.work() as work:
            await work.db.execute(insert(tables.Clocking), rows)

    async def worked(self, employee, day, start, end, *, pause=None):
        """One shift, like `worked(ana, "2026-05-31", "22:00", "06:00", pause=("02:00", "02:30"))`."""
        times = [(start, "in"), *zip(pause or (), ("pause_start", "pause_end"), strict=False), (end, "out")]
        first = day_of(day).toordinal()
        await self.clock(employee, *((f"{date.fromordinal(first + (at < start))} {at}", kind) for at, kind in times))
