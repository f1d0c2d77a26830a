"""The tool `get_team_status`."""

from collections import Counter

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from relevo.chat.wording import literal
from relevo.packs.timeclock.assistant.asking import (
    MOST_ROWS,
    MOST_SHOWN,
    Answer,
    Asking,
    Question,
    Text,
    Time,
    bullets,
    reading_tool,
)
from relevo.packs.timeclock.insights.attendance import Presence, Seat, board_of
from relevo.packs.timeclock.insights.scope import Person, Staff

_LABELS = {
    Presence.MISSING: ("⚠️ Not clocked in", "⚠️ Sin fichar"),
    Presence.WORKING: ("Working", "Trabajando"),
    Presence.PAUSED: ("On a break", "En pausa"),
    Presence.FINISHED: ("Clocked out", "Han salido"),
    Presence.DUE_LATER: ("Due later", "Entran más tarde"),
    Presence.UNKNOWN: ("❔ No clocking, and no schedule to go by", "❔ Sin fichajes ni horario con el que comparar"),
    Presence.ON_LEAVE: ("On leave", "Con ausencia registrada"),
    Presence.OFF: ("Day off", "Libran hoy"),
}
_NOT_CLOCKED = (Presence.MISSING, Presence.ON_LEAVE, Presence.DUE_LATER, Presence.UNKNOWN)


class StatusQuestion(Question):
    person: Text = Field("", description="A name, to ask about one person only.")
    team: Text = Field("", description="A team's name. Leave it out for everyone whom the one who asks manages.")
    period: SkipJsonSchema[Text] = ""
    first: SkipJsonSchema[Text] = Field("", alias="from")
    last: SkipJsonSchema[Text] = Field("", alias="to")
    only_missing: bool = Field(False, description="Only those who have not clocked in, and why.")

    @property
    def whom(self) -> Person | Staff:
        return super().whom if self.person or self.team else Staff()

    def when(self, usual: str) -> str:
        return usual


class Row(BaseModel):
    name: str
    status: Presence
    time: str | None = Field(description="Since when, or when they were or are due.")
    worked_today: Time
    leave: str | None
    last_shift_has_no_clock_out: bool


class StatusAnswer(Answer):
    totals: dict[str, int]
    rows: list[Row]
    rows_left_out: int


async def _reply(asking: Asking, asked: StatusQuestion) -> StatusAnswer:
    say, seats = asking.say, await board_of(asking.context.work, asking.scope)
    counts = Counter(seat.attendance.presence for seat in seats)
    wanted = _NOT_CLOCKED if asked.only_missing and not asking.scope.is_person else tuple(Presence)
    lines = []
    for presence in wanted:
        names = [_named(asking, seat) for seat in seats if seat.attendance.presence is presence][:MOST_SHOWN]
        rest = counts[presence] - len(names)
        more = say(f" and {rest} more", f" y {rest} más") if rest else ""
        lines += [f"**{say(*_LABELS[presence])} ({counts[presence]})**: {', '.join(names)}{more}"] if names else []
    if missing := counts[Presence.MISSING]:
        lead = say(
            f"Due at work, with no clock-in and no leave on record: **{missing}** of {say.people(len(seats))}.",
            f"Debían haber entrado y no consta fichaje ni ausencia: **{missing}** de {say.people(len(seats))}.",
        )
    else:
        lead = say("✅ Nobody is missing against their schedule.", "✅ No falta nadie según su horario.")
    listed = sorted(
        (s for s in seats if s.attendance.presence in wanted), key=lambda s: wanted.index(s.attendance.presence)
    )
    rows = [
        Row(
            name=seat.member.name,
            status=seat.attendance.presence,
            time=seat.attendance.clock,
            worked_today=Time.of(seat.attendance.worked_seconds),
            leave=seat.leave and asking.leave(seat.leave),
            last_shift_has_no_clock_out=seat.attendance.unclosed_day is not None,
        )
        for seat in listed[:MOST_ROWS]
    ]
    return await asking.answer(
        StatusAnswer,
        ["" if asking.scope.is_person else lead, bullets(lines)],
        totals={"people": len(seats), **{presence.value: counts[presence] for presence in Presence}},
        rows=rows,
        rows_left_out=len(listed) - len(rows),
    )


def _named(asking: Asking, seat: Seat) -> str:
    say, now = asking.say, seat.attendance
    if now.presence in (Presence.MISSING, Presence.DUE_LATER):
        detail = say(f"due at {now.clock}", f"entrada prevista: {now.clock}")
    elif now.presence in (Presence.WORKING, Presence.PAUSED):
        detail = say(f"since {now.clock}", f"desde las {now.clock}")
    else:
        detail = asking.leave(seat.leave) if seat.leave and seat.leave != "other" else now.clock or ""
    unclosed = say("last shift has no clock-out", "último turno sin salida") if now.unclosed_day else ""
    details = "; ".join(filter(None, (detail, unclosed)))
    return literal(seat.member.name) + (f" ({details})" if details else "")


GET_TEAM_STATUS = reading_tool(
    "get_team_status",
    "Right now: who is working, on a break, missing against their schedule, or on leave. For managers. "
    "For a past day, use check_compliance with the rule incomplete_record.",
    StatusQuestion,
    StatusAnswer,
    "today",
    _reply,
)
