"""The tools `get_clockings` and `get_geofence_violations`."""

from datetime import date
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from infra.errors import Invalid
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
)
from relevo.packs.timeclock.engine import Problem, Shift, local
from relevo.packs.timeclock.insights.places import Stray, places_in
from relevo.packs.timeclock.insights.timeline import timeline_of

_KINDS = {
    "in": ("clock-in", "entrada"),
    "out": ("clock-out", "salida"),
    "pause_start": ("start of a break", "inicio de pausa"),
    "pause_end": ("end of a break", "fin de pausa"),
}


class ShiftRow(BaseModel):
    day: date
    clock_in: str | None
    clock_out: str | None
    pauses: list[str]
    worked: Time
    is_running: bool
    problem: Problem | None


class ClockingsAnswer(Answer):
    time_zone: str
    worked: Time
    shift_count: int
    rows: list[ShiftRow]
    rows_left_out: int


class StrayRow(BaseModel):
    name: str
    day: date
    time: str
    clocking: str
    distance_metres: int | None
    allowed_metres: int | None


class GeofenceAnswer(Answer):
    totals: dict[str, int]
    rows: list[StrayRow]
    rows_left_out: int


async def _clockings(asking: Asking, _: Question) -> ClockingsAnswer:
    say = asking.say
    if not asking.scope.is_person:
        raise Invalid(
            "Clockings are listed for one person. Name them, or ask for the team's hours or status.",
            es="Los fichajes se listan de una persona. Di su nombre, o pide las horas o el estado del equipo.",
        )
    timeline = await timeline_of(asking.context.work, asking.scope)
    shifts, worked = timeline.totals.shifts, Time.of(timeline.totals.worked_seconds)
    rows = [_shift_row(shift, timeline.zone) for shift in shifts[-MOST_ROWS:]]
    least = say("at least ", "al menos ") if timeline.totals.incomplete else ""
    total = f"Total: {least}**{worked.text}**." if shifts else say("There are no clockings.", "No hay fichajes.")
    return await asking.answer(
        ClockingsAnswer,
        [bullets([_shift_line(asking, row) for row in rows[-MOST_SHOWN:]]), total, asking.more(len(shifts))],
        time_zone=timeline.zone.key,
        worked=worked,
        shift_count=len(shifts),
        rows=rows,
        rows_left_out=len(shifts) - len(rows),
    )


def _shift_row(shift: Shift, zone: ZoneInfo) -> ShiftRow:
    def clock(at: int) -> str:
        return f"{local(at, zone):%H:%M}"

    pauses = [f"{clock(start)} – {clock(end)}" for start, end in shift.pauses]
    if shift.live == "paused":
        pauses[-1] = f"{clock(shift.pauses[-1][0])} – …"
    return ShiftRow(
        day=shift.day,
        clock_in=clock(shift.start) if shift.start else None,
        clock_out=clock(shift.end) if shift.end else None,
        pauses=pauses,
        worked=Time.of(shift.worked_seconds),
        is_running=bool(shift.live),
        problem=shift.problem,
    )


def _shift_line(asking: Asking, row: ShiftRow) -> str:
    say = asking.say
    parts = [
        f"{say('in', 'entrada')} {row.clock_in or '❔'}",
        *(f"{say('break', 'pausa')} {one}" for one in row.pauses),
    ]
    parts.append(
        say("still running", "en curso") if row.is_running else f"{say('out', 'salida')} {row.clock_out or '❔'}"
    )
    missing = say(
        "A clocking is missing, so the hours are unknown", "Falta un fichaje, así que no se conocen las horas"
    )
    return (
        f"{say.day(row.day).capitalize()}: {', '.join(parts)}. {missing if row.problem else f'**{row.worked.text}**'}."
    )


async def _geofence(asking: Asking, _: Question) -> GeofenceAnswer:
    say, places = asking.say, await places_in(asking.context.work, asking.scope, MOST_ROWS)
    if places.outside:
        count = say.count(places.outside, "clocking|clockings", "fichaje|fichajes")
        lead = say(f"⚠️ **{count}** outside the workplace.", f"⚠️ **{count}** fuera del centro de trabajo.")
    elif places.inside:
        lead = say("✅ No clocking was outside the workplace.", "✅ Ningún fichaje consta fuera del centro de trabajo.")
    else:
        lead = say("❔ No clocking has a position to check.", "❔ Ningún fichaje tiene una ubicación que comprobar.")
    unknown = say(
        f"❔ With no usable position, so neither inside nor outside: {places.unknown}.",
        f"❔ Sin ubicación fiable, así que ni dentro ni fuera: {places.unknown}.",
    )
    lines = [_stray_line(asking, stray) for stray in places.latest_outside[:MOST_SHOWN]]
    rows = [
        StrayRow(
            name=stray.member.name,
            day=stray.at.date(),
            time=f"{stray.at:%H:%M}",
            clocking=stray.kind,
            distance_metres=stray.distance_metres,
            allowed_metres=stray.radius_metres,
        )
        for stray in places.latest_outside
    ]
    return await asking.answer(
        GeofenceAnswer,
        [lead, bullets(lines), asking.more(places.outside), unknown if places.unknown else ""],
        totals={"outside": places.outside, "inside": places.inside, "unknown": places.unknown},
        rows=rows,
        rows_left_out=places.outside - len(rows),
    )


def _stray_line(asking: Asking, stray: Stray) -> str:
    say, day = asking.say, asking.say.day(stray.at.date())
    who = day.capitalize() if asking.scope.is_person else f"**{literal(stray.member.name)}**, {day}"
    far, limit = stray.distance_metres, stray.radius_metres
    where = say(f" {far} m away (limit: {limit} m)", f" a {far} m (límite: {limit} m)") if far and limit else ""
    return f"{who}, {stray.at:%H:%M}: {say(*_KINDS[stray.kind])}{where}."


GET_CLOCKINGS = reading_tool(
    "get_clockings",
    "One person's clock-ins, breaks and clock-outs, by shift, with corrections applied. By default, today's.",
    Question,
    ClockingsAnswer,
    "today",
    _clockings,
)
GET_GEOFENCE_VIOLATIONS = reading_tool(
    "get_geofence_violations",
    "Clockings that a person or a team made outside the workplace's geofence. By default, in the last 90 days.",
    Question,
    GeofenceAnswer,
    "last 90 days",
    _geofence,
)
