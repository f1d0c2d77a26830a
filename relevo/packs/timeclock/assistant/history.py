"""The tools `get_weekly_summaries` and `predict_absences`."""

from dataclasses import replace
from datetime import date, timedelta

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from relevo.chat.wording import literal
from relevo.packs.timeclock.absences.rules import WINDOW_DAYS, Level, Pattern, Signal
from relevo.packs.timeclock.absences.service import CAVEAT, patterns_in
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
from relevo.packs.timeclock.engine import Status
from relevo.packs.timeclock.insights.wording import MARKS
from relevo.packs.timeclock.summaries.figures import told
from relevo.packs.timeclock.summaries.service import latest_summaries, search_summaries

MOST_FOUND = 5
_LEVELS: dict[Level, tuple[str, str]] = {
    "low": ("low", "bajo"),
    "medium": ("medium", "medio"),
    "high": ("high", "alto"),
    "unknown": ("too few scheduled days to tell", "pocos días previstos para saberlo"),
}


class SummariesQuestion(Question):
    query: Text = Field("", description='Finds the weeks closest to some words, such as "overtime" or "at night".')

    def when(self, usual: str) -> str:
        return super().when("last 365 days" if self.query else usual)


class WeekRow(BaseModel):
    name: str
    monday: date
    worked: Time
    expected: Time
    overtime: Time
    status: Status
    text: str


class SummariesAnswer(Answer):
    rows: list[WeekRow]
    rows_left_out: int


class PatternsQuestion(Question):
    period: SkipJsonSchema[Text] = ""
    first: SkipJsonSchema[Text] = Field("", alias="from")
    last: SkipJsonSchema[Text] = Field("", alias="to")

    def when(self, usual: str) -> str:
        return usual


class PatternRow(BaseModel):
    name: str
    score: int | None = Field(description="From 0 to 95.")
    level: Level
    scheduled_days: int
    days_without_clockings: int
    signals: list[Signal]


class PatternsAnswer(Answer):
    totals: dict[str, int]
    rows: list[PatternRow]
    rows_left_out: int


async def _summaries(asking: Asking, asked: SummariesQuestion) -> SummariesAnswer:
    say, scope, work = asking.say, asking.scope, asking.context.work
    if asked.query:
        found = await search_summaries(work, asking.context.actor, scope, asked.query, MOST_FOUND)
        total = len(found)
        lead = say("The weeks closest to the search:", "Las semanas más cercanas a la búsqueda:")
    else:
        (found, total), lead = await latest_summaries(work, scope, MOST_ROWS), ""
    rows = [
        WeekRow(
            name=one.member.name,
            monday=one.monday,
            worked=Time.of(one.figures.worked_seconds),
            expected=Time.of(one.figures.expected_seconds),
            overtime=Time.of(one.figures.overtime_seconds),
            status=one.figures.status,
            text=told(one.figures, say),
        )
        for one in found
    ]
    lines = [
        f"{MARKS[row.status]} **{say('Week of', 'Semana del') if scope.is_person else literal(row.name) + ','} "
        f"{say.date(row.monday)}**: {row.text}"
        for row in rows[:MOST_SHOWN]
    ]
    if not rows:
        lead = say(
            "There is no summary for that. One is written each Monday, for the week that has ended.",
            "No hay resúmenes de eso. Cada lunes se escribe el de la semana que ha terminado.",
        )
    paragraphs = [lead, bullets(lines), asking.more(total)]
    return await asking.answer(SummariesAnswer, paragraphs, rows=rows, rows_left_out=total - len(rows))


async def _patterns(asking: Asking, _: PatternsQuestion) -> PatternsAnswer:
    say, today = asking.say, asking.scope.today
    asking = replace(
        asking, scope=replace(asking.scope, first=today - timedelta(WINDOW_DAYS), last=today - timedelta(1))
    )
    found = await patterns_in(asking.context.work, asking.context.actor, asking.scope)
    totals = {level: [pattern.level for _member, pattern in found].count(level) for level in _LEVELS}
    if asking.scope.is_person:
        own = found[0][1]
        paragraphs = [_score(asking, own), bullets([f"{one.explanation} (+{one.points})" for one in own.signals])]
    else:
        found = [(member, pattern) for member, pattern in found if pattern.score]
        lines = [
            f"**{literal(member.name)}**. {_score(asking, pattern)} "
            + " ".join(one.explanation for one in pattern.signals if one.points)
            for member, pattern in found[:MOST_SHOWN]
        ]
        lead = "; ".join(f"{say(*words)}: {totals[level]}" for level, words in _LEVELS.items() if totals[level])
        paragraphs = [
            f"{say('People by level', 'Personas por nivel')}. {lead.capitalize() or '—'}.",
            bullets(lines),
            asking.more(len(found)),
        ]
    rows = [
        PatternRow(
            name=member.name,
            score=pattern.score,
            level=pattern.level,
            scheduled_days=pattern.due_days,
            days_without_clockings=pattern.absent_days,
            signals=list(pattern.signals),
        )
        for member, pattern in found[:MOST_SHOWN]
    ]
    paragraphs.append(f"_{CAVEAT[say.language]}_")
    return await asking.answer(
        PatternsAnswer, paragraphs, totals=totals, rows=rows, rows_left_out=len(found) - len(rows)
    )


def _score(asking: Asking, pattern: Pattern) -> str:
    say, level = asking.say, asking.say(*_LEVELS[pattern.level])
    if pattern.score is None:
        return f"❔ {level.capitalize()}."
    return say(f"Score: **{pattern.score}** of 95 ({level}).", f"Puntuación: **{pattern.score}** de 95 ({level}).")


GET_WEEKLY_SUMMARIES = reading_tool(
    "get_weekly_summaries",
    "The stored summaries of finished weeks, of a person or a team: the last four weeks, a period, or a search.",
    SummariesQuestion,
    SummariesAnswer,
    "last 4 weeks",
    _summaries,
)
PREDICT_ABSENCES = reading_tool(
    "predict_absences",
    "Patterns in the last 90 days' absences and late arrivals, of a person or a team, with a score from 0 to 95. "
    "Call it only when asked for this, and pass on its caveat.",
    PatternsQuestion,
    PatternsAnswer,
    "today",
    _patterns,
)
