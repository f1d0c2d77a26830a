"""What the tools have in common: forgiving arguments, ready-made durations, and a summary that cites the record."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, Field

from infra.errors import Invalid
from infra.text import folded
from relevo.chat.wording import literal
from relevo.packs.timeclock.access import USE
from relevo.packs.timeclock.assistant.sources import RECORD, cite
from relevo.packs.timeclock.engine import duration
from relevo.packs.timeclock.insights.scope import Person, Scope, Staff, scope_of
from relevo.packs.timeclock.insights.wording import Voice
from relevo.packs.timeclock.tables import LeaveKind
from relevo.tools.tool import Source, Tool, ToolClass, ToolContext

# People or events in a result, and those of them in its summary. Totals always count them all.
MOST_ROWS = 40
MOST_SHOWN = 15
_ME = {"me", "myself", "self", "i", "yo", "mi", "mio"}
_ALL = {"all", "everyone", "everybody", "team", "my team", "mine", "todos", "todo", "equipo", "mi equipo", "plantilla"}
# A refusal lists namesakes with their staff numbers, which some employers make of a tax id or an address.
_NOT_A_NAME = re.compile(r" \([^()]*\)|@[^\s,]*\w")
_LEAVE = {
    LeaveKind.VACATION: ("vacation", "vacaciones"),
    LeaveKind.PERSONAL: ("personal leave", "asuntos propios"),
    LeaveKind.TRAINING: ("training", "formación"),
    LeaveKind.UNPAID: ("unpaid leave", "permiso sin sueldo"),
}

Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else str(value).strip()), Field(max_length=200)]


class Question(BaseModel):
    person: Text = Field("", description="A name or a staff number. Leave it out for the one who asks.")
    team: Text = Field("", description='A team\'s name, or "all" for everyone whom the one who asks manages.')
    period: Text = Field(
        "",
        description='today, yesterday, week, last_week, month, last_month, year, "last 30 days", "March 2026", '
        "or custom with from and to.",
    )
    first: Text = Field("", alias="from", description="YYYY-MM-DD. Alone, it runs to today.")
    last: Text = Field("", alias="to", description="YYYY-MM-DD, included.")

    @property
    def whom(self) -> Person | Staff:
        person, team = folded(self.person), folded(self.team)
        if person and person not in _ME | _ALL:
            return Person(self.person)
        if team or person in _ALL:
            return Staff(self.team if team and team not in _ALL else None)
        return Person()

    def when(self, usual: str) -> str:
        if self.first or self.last:
            return f"{self.first} to {self.last}" if self.last else f"since {self.first}"
        return usual if folded(self.period) in ("", "custom") else self.period


class Time(BaseModel):
    seconds: int | None
    text: str

    @classmethod
    def of(cls, seconds: int | None) -> Self:
        return cls(seconds=seconds, text="unknown" if seconds is None else duration(seconds))


class Answer(BaseModel):
    id: str = Field(description="Cite it as [#id].")
    title: str
    about: str
    first_day: date
    last_day: date
    summary: str = Field(description="The answer, ready for the person.")


Result = TypeVar("Result", bound=Answer)
Asked = TypeVar("Asked", bound=Question)


@dataclass(frozen=True)
class Asking:
    context: ToolContext
    scope: Scope
    say: Voice

    @property
    def about(self) -> str:
        return self.scope.name or self.say("Your team", "Tu equipo")

    @property
    def heading(self) -> str:
        first, last, say = self.scope.first, self.scope.last, self.say
        span = say(f"{say.date(first)} to {say.date(last)}", f"del {say.date(first)} al {say.date(last)}")
        return f"**{literal(self.about)}**, {say.day(first) if first == last else span}"

    async def answer(self, shape: type[Result], paragraphs: Sequence[str], **fields: Any) -> Result:
        """Paragraphs are Markdown, and empty ones are left out."""
        id = await cite(self.context.work, self.context.actor, self.scope)
        return shape(
            id=id,
            title=self.say("Working-time record", "Registro de jornada"),
            about=self.about,
            first_day=self.scope.first,
            last_day=self.scope.last,
            summary="\n\n".join(filter(None, [f"{self.heading} [#{id}]", *paragraphs])),
            **fields,
        )

    def leave(self, kind: LeaveKind | None) -> str:
        return self.say(*_LEAVE.get(kind or LeaveKind.OTHER, ("on leave", "ausencia registrada")))

    def more(self, total: int, shown: int = MOST_SHOWN) -> str:
        if total <= shown:
            return ""
        return self.say(
            f"_These are {shown} of {total}. The totals count them all; the rest are under Time clock._",
            f"_Se muestran {shown} de {total}. Los totales los cuentan todos; el resto está en Control horario._",
        )


def bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines if line)


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [headers, ["---", *["---:"] * (len(headers) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def reading_tool(
    name: str,
    description: str,
    question: type[Asked],
    result: type[Result],
    usual_period: str,
    reply: Callable[[Asking, Asked], Awaitable[Result]],
) -> Tool[Asked, Result]:
    async def run(context: ToolContext, asked: Asked) -> Result:
        try:
            scope = await scope_of(context.work, context.actor, asked.whom, asked.when(usual_period), datetime.now(UTC))
        except Invalid as error:
            raise Invalid(_NOT_A_NAME.sub("", str(error)), es=_NOT_A_NAME.sub("", error.message("es"))) from None
        return await reply(Asking(context, scope, Voice(context.actor.language)), asked)

    def sources(answer: Result) -> list[Source]:
        return [Source(RECORD, answer.id, answer.title, answer.about)]

    return Tool(name, description, ToolClass.READ, USE, question, result, run, sources)
