"""Clockings made outside the centre's geofence."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import DateTime, cast, func, select

from relevo.packs.timeclock.insights.scope import Member, Scope, among
from relevo.packs.timeclock.record.zones import ZONE
from relevo.packs.timeclock.tables import IN_FORCE, Clocking, Employee, Place
from relevo.runtime import Work


@dataclass(frozen=True)
class Stray:
    member: Member
    # On the centre's clock.
    at: datetime
    kind: str
    distance_metres: int | None
    radius_metres: int | None


@dataclass(frozen=True)
class Places:
    inside: int
    outside: int
    # Imported, or made with no usable position. They are neither inside nor outside.
    unknown: int
    latest_outside: list[Stray]


async def places_in(work: Work, scope: Scope, most: int) -> Places:
    """By the date of each clocking in its centre's zone."""
    # Materialised, so that a zone is looked up once for each person and not for each clocking.
    zones = (
        select(Employee.id, ZONE.label("zone")).where(Employee.id == among(scope.ids)).cte().prefix_with("MATERIALIZED")
    )
    start, end = (datetime.combine(day, time()) for day in (scope.first, scope.last + timedelta(1)))
    within = (
        Clocking.employee_id == zones.c.id,
        Clocking.at >= func.timezone(zones.c.zone, cast(start, DateTime)),
        Clocking.at < func.timezone(zones.c.zone, cast(end, DateTime)),
        IN_FORCE,
    )
    counted = await work.db.execute(select(Clocking.place, func.count()).where(*within).group_by(Clocking.place))
    counts = dict(counted.all())
    outside = select(Clocking, zones.c.zone).where(*within, Clocking.place == Place.OUTSIDE.value)
    members = {member.id: member for member in scope.members}
    strays = [
        Stray(
            members[one.employee_id],
            one.at.astimezone(ZoneInfo(zone)),
            one.kind,
            one.distance_metres,
            one.radius_metres,
        )
        for one, zone in await work.db.execute(outside.order_by(Clocking.at.desc(), Clocking.id).limit(most))
    ]
    return Places(counts.get(Place.INSIDE, 0), counts.get(Place.OUTSIDE, 0), counts.get(Place.UNKNOWN, 0), strays)
