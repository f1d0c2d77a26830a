"""The tool `get_hours_summary`."""

from datetime import date
from typing import Literal, Self

from pydantic import BaseModel, Field

from relevo.chat.wording import literal
from relevo.packs.timeclock.assistant.asking import (
    MOST_ROWS,
    MOST_SHOWN,
    Answer,
    Asking,
    Question,
    Time,
    bullets,
    reading_tool,
    table,
)
from relevo.packs.timeclock.engine import DayTotals, duration
from relevo.packs.timeclock.engine.sentences import CLOCKS_BACK, CLOCKS_FORWARD
from relevo.packs.timeclock.insights.hours import Hours, TeamHours, hours_in

MOST_DAYS = 31


class HoursQuestion(Question):
    show: Literal["total", "days", "overtime"] | None = Field(
        None, description="`overtime` adds the year's count and projection for a team, and lists who has most."
    )


class Row(BaseModel):
    name: str
    worked: Time
    expected: Time = Field(description="By the contract for the whole period, less leave and holidays.")
    percent_of_expected: int | None
    paused: Time
    overtime: Time
    complementary: Time
    days_worked: int
    leave_days: int
    shifts_with_unknown_hours: int
    week_projection: Time | None = None
    year_overtime: Time | None = None
    year_overtime_cap: Time | None = None
    year_overtime_projection: Time | None = None

    @classmethod
    def of(cls, hours: Hours) -> Self:
        totals, year = hours.totals, hours.year and hours.year.overtime
        return cls(
            name=hours.member.name,
            worked=Time.of(totals.worked_seconds),
            expected=Time.of(totals.expected_seconds),
            percent_of_expected=hours.percent,
            paused=Time.of(totals.paused_seconds),
            overtime=Time.of(totals.overtime_seconds),
            complementary=Time.of(totals.complementary_seconds),
            days_worked=totals.days_worked,
            leave_days=hours.leave_days,
            shifts_with_unknown_hours=totals.incomplete,
            week_projection=Time.of(hours.week.projected_seconds) if hours.week else None,
            year_overtime=Time.of(year.counted_seconds if year else None) if hours.year else None,
            year_overtime_cap=Time.of(year.cap_seconds) if year else None,
            year_overtime_projection=Time.of(year.projected_seconds) if year else None,
        )


class Day(BaseModel):
    day: date
    worked: Time
    expected: Time


class TeamTotals(BaseModel):
    people: int
    people_who_worked: int
    people_without_contract: int
    worked: Time
    mean_of_those_who_worked: Time
    overtime: Time
    complementary: Time
    shifts_with_unknown_hours: int


class HoursAnswer(Answer):
    totals: TeamTotals | None = None
    rows: list[Row]
    rows_left_out: int = 0
    days: list[Day] = Field(default_factory=list)
    year_hours_projection: Time | None = None


async def _reply(asking: Asking, asked: HoursQuestion) -> HoursAnswer:
    scope, overtime = asking.scope, asked.show == "overtime"
    team = await hours_in(asking.context.work, scope, year=scope.is_person or overtime)
    if scope.is_person:
        return await _one(asking, team.people[0], asked.show)
    if overtime:
        people = [one for one in team.people if one.passes_cap or _extra(one)]
        people.sort(key=lambda one: (not one.passes_cap, -_extra(one)))
    else:
        people = team.people
        if len(people) > MOST_SHOWN:
            people = sorted(people, key=lambda one: (not one.is_over, -(one.percent or 0)))
    totals = TeamTotals(
        people=len(team.people),
        people_who_worked=team.people_who_worked,
        people_without_contract=team.without_contract,
        worked=Time.of(team.worked_seconds),
        mean_of_those_who_worked=Time.of(team.mean_seconds),
        overtime=Time.of(team.overtime_seconds),
        complementary=Time.of(team.complementary_seconds),
        shifts_with_unknown_hours=team.incomplete,
    )
    paragraphs = (_team_overtime if overtime else _team_hours)(asking, team, people)
    paragraphs += [asking.more(len(people)), _unknown_shifts(asking, team.incomplete)]
    rows = [Row.of(one) for one in people[:MOST_ROWS]]
    return await asking.answer(HoursAnswer, paragraphs, totals=totals, rows=rows, rows_left_out=len(people) - len(rows))


def _extra(hours: Hours) -> int:
    return (hours.totals.overtime_seconds or 0) + (hours.totals.complementary_seconds or 0)


async def _one(asking: Asking, hours: Hours, show: str | None) -> HoursAnswer:
    say, scope, totals = asking.say, asking.scope, hours.totals
    worked = f"**{duration(totals.worked_seconds)}**"
    least = say("At least ", "Al menos ") if totals.incomplete else ""
    lead = say(f"{least}{worked} worked", f"{least}{worked} de trabajo")
    if scope.first < scope.last:
        lead += say(" in ", " en ") + say.days(totals.days_worked)
    if totals.expected_seconds:
        planned, share = duration(totals.expected_seconds), f"({hours.percent} %)"
        lead += say(f", of {planned} planned {share}", f", de {planned} previstas {share}")
    lead += "." + (say(" The shift is still running.", " El turno sigue en curso.") if hours.is_working else "")
    if scope.first > scope.today and totals.expected_seconds is not None:
        lead = f"{say('Planned', 'Previsto')}: **{duration(totals.expected_seconds)}**."
    notes = [_extra_line(asking, hours, always=show == "overtime")]
    if show != "overtime" and hours.week and hours.week.remaining_seconds and scope.first < scope.last:
        left, end = duration(hours.week.remaining_seconds), duration(hours.week.projected_seconds or 0)
        notes.append(
            say(
                f"With the {left} still scheduled, this week ends at {end}.",
                f"Con las {left} que quedan en el horario, esta semana acabará en {end}.",
            )
        )
    if show == "overtime" or hours.passes_cap or len(totals.days) > MOST_DAYS:
        notes.append(_year_line(asking, hours))
    if hours.leave_days:
        notes.append(f"{say('Leave', 'Ausencia registrada')}: {say.days(hours.leave_days)}.")
    if change := hours.clock_change:
        notes.append((CLOCKS_FORWARD if change > 0 else CLOCKS_BACK)[say.language].format(duration(abs(change))))
    notes.append(_unknown_shifts(asking, totals.incomplete))
    days = [day for day in totals.days if day.shifts or day.expected_seconds]
    days = days if len(totals.days) <= MOST_DAYS else []
    headers = [say("Day", "Día"), say("Worked", "Trabajado"), say("Planned", "Previsto")]
    by_day = table(headers, [_day_cells(asking, day) for day in days if show == "days"])
    return await asking.answer(
        HoursAnswer,
        [lead, by_day, bullets(notes)],
        rows=[Row.of(hours)],
        days=[Day(day=day.day, worked=_worked(day), expected=Time.of(day.expected_seconds)) for day in days],
        year_hours_projection=hours.year and Time.of(hours.year.hours.projected_seconds),
    )


def _worked(day: DayTotals) -> Time:
    return Time.of(None if day.incomplete else day.worked_seconds)


def _day_cells(asking: Asking, day: DayTotals) -> list[str]:
    planned = "❔" if day.expected_seconds is None else duration(day.expected_seconds)
    worked = "❔" if day.incomplete else "—" if day.day > asking.scope.today else duration(day.worked_seconds)
    return [asking.say.day(day.day), worked, planned]


def _extra_line(asking: Asking, hours: Hours, *, always: bool) -> str:
    say, overtime, complementary = asking.say, hours.totals.overtime_seconds, hours.totals.complementary_seconds
    if overtime is None:
        return say(
            "❔ With no contract on record, planned hours and overtime are unknown.",
            "❔ Sin contrato registrado no se conocen las horas previstas ni las extra.",
        )
    parts = [f"{say('Overtime', 'Horas extra')}: **{duration(overtime)}**."] if overtime or always else []
    if complementary:
        parts.append(f"{say('Complementary hours', 'Horas complementarias')}: **{duration(complementary)}**.")
    return " ".join(parts)


def _year_line(asking: Asking, hours: Hours) -> str:
    say, year = asking.say, hours.year and hours.year.overtime
    if not hours.year or not year or not (year.cap_seconds or year.counted_seconds):
        return ""
    number, counted, cap = hours.year.hours.first.year, duration(year.counted_seconds), duration(year.cap_seconds)
    line = say(
        f"In {number}, {counted} count towards the overtime cap of {cap} (ET 35.2).",
        f"En {number} computan {counted} para el tope de {cap} extra (ET 35.2).",
    )
    if year.projected_seconds is None:
        line += say(" It is too early to project the year.", " Aún es pronto para proyectar el año.")
    elif year.projected_seconds > year.counted_seconds:
        end = duration(year.projected_seconds)
        line += say(f" At this pace the year ends at {end}.", f" A este ritmo el año acabará en {end}.")
    return f"{'⚠️' if hours.passes_cap else '✅'} {line}"


def _unknown_shifts(asking: Asking, count: int) -> str:
    shifts = asking.say.shifts(count)
    if not count:
        return ""
    return asking.say(
        f"❔ Not counted: {shifts} with a clocking missing.", f"❔ Sin contar: {shifts} sin todos sus fichajes."
    )


def _team_hours(asking: Asking, team: TeamHours, people: list[Hours]) -> list[str]:
    say, rows = asking.say, []
    for one in people[:MOST_SHOWN]:
        totals = one.totals
        share = "—" if one.percent is None else f"{one.percent} %"
        name = literal(one.member.name) + (f" ({asking.leave(one.leave)})" if one.leave_days else "")
        planned = "❔" if totals.expected_seconds is None else duration(totals.expected_seconds)
        worked = duration(totals.worked_seconds) + " ❔" * bool(totals.incomplete)
        rows.append([name, worked, planned, share + " ⚠️" * one.is_over])
    total = f"Total: **{duration(team.worked_seconds)}**, {say.people(len(team.people))}."
    if team.mean_seconds is not None:
        mean, workers = duration(team.mean_seconds), team.people_who_worked
        total += say(
            f" Mean of those who worked ({workers}): **{mean}**.",
            f" Media de quienes trabajaron ({workers}): **{mean}**.",
        )
    return [table([say("Person", "Persona"), say("Hours", "Horas"), say("Planned", "Previstas"), "%"], rows), total]


def _team_overtime(asking: Asking, team: TeamHours, people: list[Hours]) -> list[str]:
    say, over = asking.say, sum(one.passes_cap for one in team.people)
    if over:
        lead = say(
            f"⚠️ Over the year's overtime cap, or heading there: **{say.people(over)}**.",
            f"⚠️ Por encima del tope anual de horas extra, o camino de superarlo: **{say.people(over)}**.",
        )
    elif all(
        not one.year or not one.year.overtime or one.year.overtime.projected_seconds is None for one in team.people
    ):
        lead = say(
            "❔ Nobody is known to be over the year's overtime cap. There is too little on record to project the year.",
            "❔ No consta que nadie supere el tope anual de horas extra. Aún no hay datos para proyectar el año.",
        )
    else:
        lead = say(
            "✅ Nobody is known to be heading over the year's overtime cap.",
            "✅ No consta que nadie vaya a superar el tope anual de horas extra.",
        )
    lead += f" {say('Overtime in the period', 'Horas extra del periodo')}: **{duration(team.overtime_seconds)}**."
    lines = [
        f"**{literal(one.member.name)}**. {_extra_line(asking, one, always=False)} {_year_line(asking, one)}".strip()
        for one in people[:MOST_SHOWN]
    ]
    unknown = say.people(team.without_contract)
    unknown = say(
        f"❔ Unknown for {unknown} with no contract on record.", f"❔ No se sabe de {unknown} sin contrato registrado."
    )
    return [lead, bullets(lines), unknown if team.without_contract else ""]


GET_HOURS_SUMMARY = reading_tool(
    "get_hours_summary",
    "Hours worked by a person or a team against the contract, overtime, and the week's and the year's projection. "
    "The period is this week unless given.",
    HoursQuestion,
    HoursAnswer,
    "week",
    _reply,
)
