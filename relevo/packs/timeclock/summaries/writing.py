"""Writes the summaries that are due. Each batch commits with its marks, so any step can be repeated."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Date, cast, delete, func, select, tuple_, update
from sqlalchemy.dialects.postgresql import insert

from relevo.packs.switching import organisations_with
from relevo.packs.timeclock.engine import Record, days_between, monday_of
from relevo.packs.timeclock.insights.scope import among, each_record
from relevo.packs.timeclock.record.zones import ZONE
from relevo.packs.timeclock.summaries.corpus import forget
from relevo.packs.timeclock.summaries.figures import KEPT, figures_of
from relevo.packs.timeclock.summaries.marks import new_marks
from relevo.packs.timeclock.summaries.tables import SummaryMark, WeeklySummary
from relevo.packs.timeclock.tables import IN_FORCE, Clocking, Employee, Place
from relevo.runtime import Work

BATCH = 100
WEEK = timedelta(weeks=1)
# A weekly rest may be put off for 14 days, so a week can settle the findings of the two before it.
SETTLING = timedelta(weeks=2)

_new = insert(WeeklySummary.__table__)  # type: ignore[arg-type]
_PUT = _new.on_conflict_do_update(
    index_elements=["employee_id", "monday"],
    set_={"figures": _new.excluded.figures, "is_indexed": False, "written_at": func.now()},
    where=WeeklySummary.figures != _new.excluded.figures,
)


async def write_batch(work: Work, organisation_id: int | None, after: int, now: datetime) -> int | None:
    """Serves the next employees who are due after the id `after`, in one organisation or in all.

    Returns the last of them, or None when there were none.
    """
    served = [id for id in await organisations_with(work, "timeclock") if organisation_id in (None, id)]
    this_monday = cast(func.date_trunc("week", func.timezone(ZONE, now)), Date)
    behind = SummaryMark.due_from.is_(None) | (SummaryMark.due_from < this_monday)
    next_ones = select(Employee.id).outerjoin(SummaryMark).where(Employee.organisation_id.in_(served), behind)
    ids = (await work.db.scalars(next_ones.where(Employee.id > after).order_by(Employee.id).limit(BATCH))).all()
    if not ids:
        return None
    await work.db.execute(new_marks(ids).on_conflict_do_nothing())
    began = select(func.min(Clocking.at)).where(Clocking.employee_id == Employee.id).scalar_subquery()
    held = await work.db.execute(
        select(Employee.id, Employee.organisation_id, SummaryMark.due_from, ZONE.label("zone"), began.label("began"))
        .join(SummaryMark)
        .where(Employee.id == among(ids), behind)
        .order_by(Employee.id)
        .with_for_update(of=SummaryMark)
    )
    await _write(work, {row.id: row for row in held}, now)
    return ids[-1]


async def _write(work: Work, people: dict[int, Any], now: datetime) -> None:
    if not people:
        return
    oldest = monday_of(now.date() - KEPT) + WEEK
    starts = {}
    for id, person in people.items():
        # Weeks before someone's first clocking were not missed: they were not recorded here.
        first_week = monday_of((person.began or now).astimezone(ZoneInfo(person.zone)).date())
        starts[id] = max(max(person.due_from, oldest + SETTLING) - SETTLING, first_week)
    first = min(starts.values())
    outside = await _outside(work, list(people), first)
    kept = select(WeeklySummary.employee_id, WeeklySummary.monday).where(WeeklySummary.monday >= first)
    stored = {
        (id, day) for id, day in await work.db.execute(kept.where(WeeklySummary.employee_id == among(list(people))))
    }
    rows, empty, marks = [], [], []
    async for id, record in each_record(work, list(people), first, now.date(), now, year=False):
        due_from = _first_open_week(record)
        marks.append({"employee_id": id, "due_from": due_from})
        for monday in days_between(starts[id], due_from - WEEK, 7):
            if monday < people[id].due_from and (id, monday) not in stored:
                continue
            key = {"employee_id": id, "monday": monday, "organisation_id": people[id].organisation_id}
            if figures := figures_of(record, monday, outside[id, monday]):
                rows.append({**key, "figures": figures.model_dump(), "is_indexed": False})
            elif (id, monday) in stored:
                empty.append((id, monday))
    if rows:
        await work.db.execute(_PUT, rows)
    if empty:
        gone = delete(WeeklySummary).where(tuple_(WeeklySummary.employee_id, WeeklySummary.monday).in_(empty))
        await forget(work, (await work.db.scalars(gone.returning(WeeklySummary))).all())
    await work.db.execute(update(SummaryMark), marks)


def _first_open_week(record: Record) -> date:
    """A week is not over while its Sunday's night shift runs."""
    running = [day.day for day in record.workdays[-1:] if day.shifts[-1].live]
    return monday_of(min([record.today, *running]))


async def _outside(work: Work, ids: list[int], since: date) -> Counter[tuple[int, date]]:
    found = await work.db.execute(
        select(Employee.id, Clocking.at, ZONE)
        .join(Clocking)
        .where(Employee.id == among(ids), Clocking.place == Place.OUTSIDE.value, IN_FORCE)
        .where(Clocking.at >= since - timedelta(1))
    )
    return Counter((id, monday_of(at.astimezone(ZoneInfo(zone)).date())) for id, at, zone in found)
