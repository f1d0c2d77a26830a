"""Whose clock an employee's days are counted by."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from infra.errors import Invalid
from relevo.identity.tables import Organisation
from relevo.packs.timeclock.engine import DEFAULT_ZONE
from relevo.packs.timeclock.tables import Centre, Employee
from relevo.runtime import Work

# UTC is what an organisation has until it chooses, and no workplace under Spanish law keeps it.
ORGANISATION_ZONE = func.coalesce(func.nullif(Organisation.time_zone, "UTC"), DEFAULT_ZONE)
# A column for any statement over `Employee`.
ZONE = func.coalesce(
    select(Centre.time_zone).where(Centre.id == Employee.centre_id).correlate(Employee).scalar_subquery(),
    select(ORGANISATION_ZONE).where(Organisation.id == Employee.organisation_id).correlate(Employee).scalar_subquery(),
)


async def organisation_zone(work: Work, organisation_id: int) -> ZoneInfo:
    found = await work.db.scalars(select(ORGANISATION_ZONE).where(Organisation.id == organisation_id))
    return ZoneInfo(found.one())


async def zone_of(work: Work, employee: Employee) -> ZoneInfo:
    return ZoneInfo((await work.db.scalars(select(ZONE).select_from(Employee).where(Employee.id == employee.id))).one())


def instant_of(typed: datetime, zone: ZoneInfo, second_time: bool | None) -> datetime:
    """A time with no offset is the workplace's. `second_time` settles the hour that the autumn change repeats."""
    if typed.tzinfo is None:
        first, second = (typed.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
        if first.timestamp() > second.timestamp():
            raise Invalid(
                "That time did not exist: the clocks went forward that night. Check it.",
                es="Esa hora no existió: esa noche se adelantó el reloj. Revísala.",
            )
        if first.timestamp() < second.timestamp() and second_time is None:
            raise Invalid(
                "That time came twice, because the clocks went back. Say which one you mean.",
                es="Esa hora se repitió, porque se atrasó el reloj. Indica cuál de las dos es.",
            )
        typed = second if second_time else first
    return typed.astimezone(UTC).replace(microsecond=0)
