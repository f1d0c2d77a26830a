"""Reports. A file comes from `GET /timeclock/reports/ID`."""

from datetime import UTC, date, datetime
from uuid import UUID

import strawberry

from infra.text import preferred_language
from relevo.identity.actor import Actor
from relevo.packs.timeclock.access import USE
from relevo.packs.timeclock.insights.scope import Person, Staff
from relevo.packs.timeclock.reports import service, tables
from relevo.packs.timeclock.reports.volumes import file_name
from relevo.runtime import Work
from schema.access import mutation, query
from schema.copying import copy
from schema.ids import optional_number

strawberry.enum(tables.ReportKind, name="TimeclockReportKind")
strawberry.enum(tables.ReportFormat, name="TimeclockReportFormat")


@strawberry.type(description="It is being made while it has neither `bytes` nor `failure`.")
class TimeclockReport:
    id: UUID
    kind: tables.ReportKind
    about: str
    first_day: date
    last_day: date
    people: int
    people_done: int
    file_name: str
    bytes: float | None
    failure: str | None
    created_at: datetime


@strawberry.input(description="With no employee, team, centre or `staff`, it is the caller's own.")
class TimeclockReportInput:
    kind: tables.ReportKind
    format: tables.ReportFormat
    first_day: date = strawberry.field(description="For a monthly record, any day of its month.")
    last_day: date | None = strawberry.field(default=None, description="By default, and at the latest, today.")
    employee_id: strawberry.ID | None = None
    team_id: UUID | None = None
    centre_id: UUID | None = None
    staff: bool = strawberry.field(default=False, description="Everyone whom the caller reaches.")
    language: str = strawberry.field(default="es", description="`es` or `en`.")


def _report(actor: Actor, row: tables.Report) -> TimeclockReport:
    return copy(
        TimeclockReport,
        row,
        people=len(row.employee_ids),
        file_name=file_name(row),
        bytes=row.size,
        failure=row.failure[actor.language] if row.failure else None,
    )


@query(USE)
async def timeclock_reports(work: Work, actor: Actor) -> list[TimeclockReport]:
    """The caller's latest 20 of the last seven days."""
    return [_report(actor, report) for report in await service.own_reports(work, actor)]


@mutation(USE)
async def timeclock_make_report(work: Work, actor: Actor, report: TimeclockReportInput) -> TimeclockReport:
    """A small one comes back ready."""
    whom: Person | Staff = Staff(report.team_id) if report.staff or report.team_id or report.centre_id else Person()
    if report.employee_id is not None:
        whom = Person(optional_number(report.employee_id))
    language = preferred_language(report.language)
    order = service.Order(
        report.kind, report.format, report.first_day, report.last_day, whom, report.centre_id, language
    )
    return _report(actor, await service.make_report(work, actor, order, datetime.now(UTC)))


FIELDS = {"Query": [timeclock_reports], "Mutation": [timeclock_make_report]}
