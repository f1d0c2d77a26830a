"""What a week's summary says. Code writes it, never a model."""

from collections import Counter
from datetime import date, timedelta
from statistics import median_low

from pydantic import BaseModel

from relevo.packs.timeclock import engine
from relevo.packs.timeclock.engine import RULE_NAMES, Record, Rule, Status, duration
from relevo.packs.timeclock.insights.timeline import problems_in, wall_minute
from relevo.packs.timeclock.insights.wording import Voice

KEPT = timedelta(weeks=53)


class Problem(BaseModel):
    rule: Rule
    status: Status
    count: int


class WeekFigures(BaseModel):
    worked_seconds: int
    paused_seconds: int
    night_seconds: int
    expected_seconds: int | None
    overtime_seconds: int | None
    complementary_seconds: int | None
    days_worked: int
    # Of any kind: a summary never says which.
    leave_days: int
    incomplete: int
    # The median day's first clock-in and last clock-out.
    usual_start: str | None
    usual_end: str | None
    outside_geofence: int
    # The worst first.
    problems: list[Problem]

    @property
    def status(self) -> Status:
        return self.problems[0].status if self.problems else "ok"


def figures_of(record: Record, monday: date, outside_geofence: int) -> WeekFigures | None:
    """None for a week with neither a contract nor a clocking."""
    sunday = monday + timedelta(6)
    totals = engine.totals(record, monday, sunday)
    if not any(day.shifts or day.plan.contract for day in totals.days):
        return None
    whole = [day for day in record.worked(monday, sunday) if day.complete]
    problems = Counter((finding.rule, finding.status) for finding in problems_in(record, monday, sunday))
    return WeekFigures(
        worked_seconds=totals.worked_seconds,
        paused_seconds=totals.paused_seconds,
        night_seconds=totals.night_seconds,
        expected_seconds=totals.expected_seconds,
        overtime_seconds=totals.overtime_seconds,
        complementary_seconds=totals.complementary_seconds,
        days_worked=totals.days_worked,
        leave_days=sum(day.plan.off == "leave" for day in totals.days),
        incomplete=totals.incomplete,
        usual_start=_usual([wall_minute(day.first, day.day, record.terms.zone) for day in whole]),
        usual_end=_usual([wall_minute(day.last, day.day, record.terms.zone) for day in whole]),
        outside_geofence=outside_geofence,
        problems=[Problem(rule=rule, status=status, count=count) for (rule, status), count in problems.items()],
    )


def _usual(minutes: list[int]) -> str | None:
    return "{:02}:{:02}".format(*divmod(median_low(minutes) % 1440, 60)) if minutes else None


def told(week: WeekFigures, say: Voice) -> str:
    """It mentions only what happened, so that a search for "overtime" finds the weeks that had some."""
    worked = (say("At least ", "Al menos ") if week.incomplete else "") + duration(week.worked_seconds)
    parts = [say(f"{worked} in {say.days(week.days_worked)}", f"{worked} en {say.days(week.days_worked)}")]
    if week.expected_seconds is not None:
        parts[0] += say(
            f", of {duration(week.expected_seconds)} planned", f", de {duration(week.expected_seconds)} previstas"
        )
    if week.usual_start:
        start, end = week.usual_start, week.usual_end
        parts.append(say(f"Usually from {start} to {end}", f"Horario habitual de {start} a {end}"))
    for seconds, label in (
        (week.paused_seconds, say("Pauses", "Pausas")),
        (week.overtime_seconds, say("Overtime", "Horas extra")),
        (week.complementary_seconds, say("Complementary hours", "Horas complementarias")),
        (week.night_seconds, say("At night", "De noche")),
    ):
        parts += [f"{label}: {duration(seconds)}"] if seconds else []
    if week.leave_days:
        parts.append(f"{say('Leave', 'Ausencia registrada')}: {say.days(week.leave_days)}")
    if week.outside_geofence:
        parts.append(
            f"{say('Clockings outside the geofence', 'Fichajes fuera de la geovalla')}: {week.outside_geofence}"
        )
    for status, label in (
        ("violation", say("Breaches", "Incumplimientos")),
        ("warning", say("Warnings", "Avisos")),
        ("unknown", say("Could not be checked", "No se pudo comprobar")),
    ):
        if rules := [RULE_NAMES[one.rule][say.language].lower() for one in week.problems if one.status == status]:
            parts.append(f"{label}: {', '.join(rules)}")
    return ". ".join(parts) + "."
