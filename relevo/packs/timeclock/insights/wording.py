"""Dates, marks and counts as a person reads them."""

import datetime
from dataclasses import dataclass

from infra.errors import Language
from relevo.packs.timeclock.engine import Status
from relevo.packs.timeclock.insights.periods import WEEKDAYS

MARKS: dict[Status, str] = {"ok": "✅", "unknown": "❔", "warning": "⚠️", "violation": "❌"}


@dataclass(frozen=True)
class Voice:
    language: Language

    def __call__(self, en: str, es: str) -> str:
        return es if self.language == "es" else en

    def date(self, day: datetime.date) -> str:
        """As the engine's sentences write it."""
        return self(day.isoformat(), f"{day:%d/%m/%Y}")

    def weekday(self, number: int) -> str:
        return WEEKDAYS[self.language][number]

    def day(self, day: datetime.date) -> str:
        return f"{self.weekday(day.weekday())} {self.date(day)}"

    def count(self, number: int, en: str, es: str) -> str:
        """Each language's words are `one|many`."""
        return f"{number} {self(en, es).split('|')[number != 1]}"

    def days(self, number: int) -> str:
        return self.count(number, "day|days", "día|días")

    def people(self, number: int) -> str:
        return self.count(number, "person|people", "persona|personas")

    def shifts(self, number: int) -> str:
        return self.count(number, "shift|shifts", "turno|turnos")
