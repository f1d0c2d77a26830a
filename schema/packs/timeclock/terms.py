"""Contracts, rotas, leave and the overtime ledger."""

from datetime import UTC, date, datetime
from functools import partial
from uuid import UUID

import strawberry

from relevo.identity.actor import Actor
from relevo.packs.timeclock import tables
from relevo.packs.timeclock.access import MANAGE, USE, get_employee, kind_for
from relevo.packs.timeclock.record import contracts, leave, ledger, staff
from relevo.packs.timeclock.record.hours import written_hours
from relevo.packs.timeclock.tables import LeaveKind, LedgerKind
from relevo.runtime import Work
from schema.access import mutation, query
from schema.copying import copy
from schema.ids import number_of, optional_number
from schema.packs.timeclock.employees import TimeclockEmployee, employee_of
from schema.paging import Connection, connection

strawberry.enum(LeaveKind, name="TimeclockLeaveKind")
strawberry.enum(LedgerKind, name="TimeclockLedgerKind")

_HOURS = "Like `09:00-14:00 16:00-19:00`, or `08:00-16:30 (30)` with a break's minutes. Empty is a day off."


@strawberry.type
class TimeclockContract:
    id: UUID
    first_day: date
    last_day: date | None
    weekly_minutes: int
    week: list[str] = strawberry.field(description="Each day's hours, from Monday.")
    part_time: bool
    permanent: bool | None
    night_worker: bool | None
    complementary_percent: int | None
    paid_pauses: bool


@strawberry.input
class TimeclockContractInput:
    first_day: date
    weekly_minutes: int
    last_day: date | None = None
    week: list[str] = strawberry.field(default_factory=list, description=f"Seven days from Monday, or none. {_HOURS}")
    part_time: bool = False
    permanent: bool = True
    night_worker: bool | None = strawberry.field(default=None, description="Null leaves it to the record.")
    complementary_percent: int = strawberry.field(default=0, description="Agreed in writing, for a part-timer.")
    paid_pauses: bool = False


@strawberry.type
class TimeclockRotaDay:
    day: date
    hours: str | None = strawberry.field(description="Null when nothing fixes the day's hours.")
    from_rota: bool = strawberry.field(description="Otherwise from the contract's schedule.")
    off: str | None = strawberry.field(description="`leave` or `holiday`.")


@strawberry.type
class TimeclockRota:
    employee: TimeclockEmployee
    days: list[TimeclockRotaDay]
    expected_seconds: int | None


@strawberry.input
class TimeclockRotaDayInput:
    day: date
    hours: str | None = strawberry.field(default=None, description=f"{_HOURS} Null goes back to the contract.")


@strawberry.type
class TimeclockLeave:
    id: UUID
    employee: TimeclockEmployee
    kind: LeaveKind = strawberry.field(description="To a team's manager, a protected kind reads `OTHER`.")
    first_day: date
    last_day: date | None


@strawberry.type
class TimeclockLedgerEntry:
    id: UUID
    kind: LedgerKind
    worked_on: date
    rested_on: date | None
    minutes: int
    note: str


@strawberry.input
class TimeclockLedgerInput:
    kind: LedgerKind
    worked_on: date
    minutes: int
    rested_on: date | None = None
    note: str = ""


def _contract(row: tables.Contract) -> TimeclockContract:
    return copy(TimeclockContract, row, week=contracts.week_of(row))


def _rota(actor: Actor, row: contracts.RotaRow) -> TimeclockRota:
    days = []
    for plan in row.plans:
        slots = row.terms.rota.get(plan.day, plan.slots)
        hours = None if slots is None else written_hours(slots)
        days.append(TimeclockRotaDay(day=plan.day, hours=hours, from_rota=plan.day in row.terms.rota, off=plan.off))
    expected = sum(plan.expected_seconds or 0 for plan in row.plans) if row.terms.contracts else None
    return TimeclockRota(employee=employee_of(actor, row.employee), days=days, expected_seconds=expected)


def _leave(actor: Actor, row: tables.Leave, employee: tables.Employee) -> TimeclockLeave:
    return TimeclockLeave(
        id=row.id,
        employee=employee_of(actor, employee),
        kind=kind_for(actor, employee, row.kind),
        first_day=row.first_day,
        last_day=row.last_day,
    )


@query(USE)
async def timeclock_contracts(
    work: Work, actor: Actor, employee_id: strawberry.ID, first: int = 25, after: str | None = None
) -> Connection[TimeclockContract]:
    return connection(await contracts.list_contracts(work, actor, number_of(employee_id), first, after), _contract)


@mutation(MANAGE)
async def timeclock_save_contract(
    work: Work, actor: Actor, employee_id: strawberry.ID, contract: TimeclockContractInput, id: UUID | None = None
) -> TimeclockContract:
    """A new one with no end closes, on the day before, an earlier one that had none."""
    details = copy(contracts.ContractDetails, contract)
    return _contract(await contracts.save_contract(work, actor, number_of(employee_id), id, details))


@mutation(MANAGE)
async def timeclock_delete_contract(work: Work, actor: Actor, id: UUID) -> bool:
    await contracts.delete_contract(work, actor, id)
    return True


@query(USE)
async def timeclock_rotas(
    work: Work,
    actor: Actor,
    first_day: date,
    last_day: date,
    search: str = "",
    first: int = 25,
    after: str | None = None,
) -> Connection[TimeclockRota]:
    """What is expected of each employee, for up to 31 days."""
    page = await contracts.read_rota(work, actor, first_day, last_day, search, first, after)
    return connection(page, partial(_rota, actor))


@mutation(MANAGE)
async def timeclock_set_rota(
    work: Work, actor: Actor, employee_id: strawberry.ID, days: list[TimeclockRotaDayInput]
) -> bool:
    await contracts.set_rota(work, actor, number_of(employee_id), {each.day: each.hours for each in days})
    return True


@query(USE)
async def timeclock_leave(
    work: Work, actor: Actor, employee_id: strawberry.ID | None = None, first: int = 25, after: str | None = None
) -> Connection[TimeclockLeave]:
    page = await leave.list_leave(work, actor, optional_number(employee_id), first, after)
    whose = await staff.employees_by_id(work, actor, [row.employee_id for row in page.items])
    return connection(page, lambda row: _leave(actor, row, whose[row.employee_id]))


@mutation(MANAGE)
async def timeclock_save_leave(
    work: Work,
    actor: Actor,
    employee_id: strawberry.ID,
    kind: LeaveKind,
    first_day: date,
    last_day: date | None = None,
    id: UUID | None = None,
) -> TimeclockLeave:
    row = await leave.save_leave(work, actor, number_of(employee_id), id, kind, first_day, last_day)
    return _leave(actor, row, await get_employee(work, actor, row.employee_id))


@mutation(MANAGE)
async def timeclock_delete_leave(work: Work, actor: Actor, id: UUID) -> bool:
    await leave.delete_leave(work, actor, id)
    return True


@query(USE)
async def timeclock_ledger(
    work: Work, actor: Actor, employee_id: strawberry.ID, first: int = 25, after: str | None = None
) -> Connection[TimeclockLedgerEntry]:
    """Overtime that does not count towards the year's cap: repaid in rest, or an emergency's."""
    page = await ledger.list_entries(work, actor, number_of(employee_id), first, after)
    return connection(page, partial(copy, TimeclockLedgerEntry))


@mutation(MANAGE)
async def timeclock_add_ledger_entry(
    work: Work, actor: Actor, employee_id: strawberry.ID, entry: TimeclockLedgerInput
) -> TimeclockLedgerEntry:
    new = copy(ledger.NewEntry, entry)
    return copy(
        TimeclockLedgerEntry, await ledger.add_entry(work, actor, number_of(employee_id), new, datetime.now(UTC))
    )


@mutation(MANAGE)
async def timeclock_delete_ledger_entry(work: Work, actor: Actor, id: UUID) -> bool:
    await ledger.delete_entry(work, actor, id)
    return True


FIELDS = {
    "Query": [timeclock_contracts, timeclock_rotas, timeclock_leave, timeclock_ledger],
    "Mutation": [
        timeclock_save_contract,
        timeclock_delete_contract,
        timeclock_set_rota,
        timeclock_save_leave,
        timeclock_delete_leave,
        timeclock_add_ledger_entry,
        timeclock_delete_ledger_entry,
    ],
}
