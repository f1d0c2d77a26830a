"""What reading a file or a query gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from infra.errors import Language
from relevo.packs.timeclock.engine import Event

DateOrder = Literal["dmy", "mdy"]

MAX_BYTES = 200_000_000
MAX_WORKBOOK_BYTES = 30_000_000
MAX_ROWS = 2_000_000
MAX_PEOPLE = 50_000


@dataclass(slots=True)
class Employee:
    # In its best spelling. Where the file has no names, the email or else the code.
    name: str
    code: str | None = None
    email: str | None = None
    # In order of time, with no repeats.
    events: list[Event] = field(default_factory=list)
    # The row that this person first appears on.
    row: int = 0
    birth_date: date | None = None
    weekly_seconds: int | None = None
    part_time: bool | None = None


@dataclass(frozen=True, slots=True)
class Note:
    """Something that the reader left out or assumed. Show it to whoever gave the file."""

    en: str
    es: str

    def text(self, language: Language) -> str:
        return self.es if language == "es" else self.en


@dataclass(frozen=True, slots=True)
class Clockings:
    # By name.
    employees: Sequence[Employee]
    rows: int
    notes: Sequence[Note]
