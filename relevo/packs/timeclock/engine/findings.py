"""What a check says about one rule."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal, get_args

from infra.errors import Language
from relevo.packs.timeclock.engine.sentences import CLOCKS_BACK, CLOCKS_FORWARD, SENTENCES

Rule = Literal[
    "daily_rest",
    "break",
    "daily_hours",
    "weekly_hours",
    "weekly_rest",
    "overtime_cap",
    "night_work",
    "minor",
    "part_time",
    "incomplete_record",
]
# From best to worst.
Status = Literal["ok", "unknown", "warning", "violation"]
RULES: tuple[Rule, ...] = get_args(Rule)
STATUSES: tuple[Status, ...] = get_args(Status)

RULE_NAMES: dict[Rule, dict[Language, str]] = {
    "daily_rest": {"en": "Rest between days", "es": "Descanso entre jornadas"},
    "break": {"en": "Break", "es": "Pausa"},
    "daily_hours": {"en": "Daily hours", "es": "Jornada diaria"},
    "weekly_hours": {"en": "Weekly hours", "es": "Jornada semanal"},
    "weekly_rest": {"en": "Weekly rest", "es": "Descanso semanal"},
    "overtime_cap": {"en": "Overtime cap", "es": "Tope de horas extra"},
    "night_work": {"en": "Night work", "es": "Trabajo nocturno"},
    "minor": {"en": "Under 18", "es": "Menores de 18 años"},
    "part_time": {"en": "Part time", "es": "Tiempo parcial"},
    "incomplete_record": {"en": "Daily record", "es": "Registro de jornada"},
}


@dataclass(frozen=True, slots=True)
class Finding:
    rule: Rule
    status: Status
    # Which sentence explains it. Stable, so that code can tell findings apart.
    cause: str
    # The dates that it is about, both included.
    first: date
    last: date
    measured_seconds: int | None = None
    limit_seconds: int | None = None
    # Seconds by which clocks went forward within what was measured; negative when they went back.
    clock_change: int = 0

    @property
    def article(self) -> str:
        """Of the Estatuto de los Trabajadores, as "ET 34.3"."""
        return f"ET {SENTENCES[self.cause][0]}"

    def text(self, language: Language) -> str:
        _, en, es = SENTENCES[self.cause]
        first, last = (
            f"{day.day:02}/{day.month:02}/{day.year}" if language == "es" else day for day in (self.first, self.last)
        )
        measured, limit = duration(self.measured_seconds or 0), duration(self.limit_seconds or 0)
        text = (es if language == "es" else en).format(first=first, last=last, measured=measured, limit=limit)
        if not self.clock_change:
            return text
        note = CLOCKS_FORWARD if self.clock_change > 0 else CLOCKS_BACK
        return f"{text} {note[language].format(duration(abs(self.clock_change)))}"


def worst(findings: Iterable[Finding]) -> Status:
    return max((finding.status for finding in findings), key=STATUSES.index, default="ok")


def duration(seconds: int) -> str:
    """Never rounded: "11 h 59 min 59 s"."""
    minutes, rest = divmod(abs(seconds), 60)
    parts = [f"{value} {unit}" for value, unit in ((minutes // 60, "h"), (minutes % 60, "min"), (rest, "s")) if value]
    return "-" * (seconds < 0) + (" ".join(parts) or "0 h")
