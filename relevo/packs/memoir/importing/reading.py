"""What has been read from a file so far, and what its owner must be told about it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from infra.errors import Invalid, Language, RelevoError, TooLarge
from infra.text import folded, visible

MAX_ENTRIES = 25_000
MAX_PROBLEMS = 1_000
_EXAMPLES = 5

_SPELLINGS = {
    "date": "date fecha occurredon created day dia",
    "precision": "precision dateprecision",
    "text": "text texto body content contenido",
    "title": "title titulo",
    "place": "place lugar location ubicacion",
    "people": "people personas persons",
    "period": "period periodo",
    "intimacy": "intimacy intimidad intimacylevel privacy privacidad",
}
_FIELDS = {spelling: (name, rank) for name, known in _SPELLINGS.items() for rank, spelling in enumerate(known.split())}


@dataclass(frozen=True)
class Note:
    en: str
    es: str


UNUSED_FIELDS = Note("Fields that an entry has no place for", "Campos que no tienen sitio en una entrada")
NO_TEXT = Note("Left out for having no text", "Se omite por no tener texto")


@dataclass(frozen=True)
class Record:
    """One entry as the file has it, under Relevo's names for the fields."""

    where: str
    fields: dict[str, Any]


@dataclass
class Reading:
    language: Language
    records: list[Record] = field(default_factory=list)
    # Each with the fields name, first_day and last_day.
    periods: list[Record] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    _notes: defaultdict[Note, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, where: str, fields: dict[str, Any]) -> None:
        if len(self.records) == MAX_ENTRIES:
            raise TooLarge(
                f"One import takes up to {MAX_ENTRIES:,} entries. Split the file.",
                es=f"Una importación admite hasta {MAX_ENTRIES} entradas. Divide el archivo.",
            )
        self.records.append(Record(where, fields))

    def known(self, given: Mapping[Any, Any]) -> dict[str, Any]:
        """The fields that have a value and mean something here. Of two spellings, Relevo's own wins."""
        filled = {str(key): value for key, value in given.items() if value not in (None, "", [])}
        named = {key: _FIELDS.get(re.sub(r"[\W_]", "", folded(key[:50])), ("", 0)) for key in filled}
        fields: dict[str, Any] = {}
        for key in sorted(filled, key=named.__getitem__):
            if not (name := named[key][0]) or name in fields:
                self.note(UNUSED_FIELDS, key)
            else:
                fields[name] = filled[key]
        return fields

    def note(self, note: Note, example: str = "") -> None:
        self._notes[note][visible(example)[:200]] = None

    def at(self, name: str, line: int) -> str:
        return f"{name}, {'línea' if self.language == 'es' else 'line'} {line}"

    @contextmanager
    def trying(self, where: str) -> Iterator[None]:
        """A fault in one entry is kept, so that all of them can be told at once."""
        try:
            yield
        except Invalid as error:
            self.fail(where, error)

    def fail(self, where: str, error: RelevoError) -> None:
        self.problems.append(f"{visible(where)[:200]}: {visible(error.message(self.language))}")
        if len(self.problems) > MAX_PROBLEMS:
            raise TooLarge(str(self.refusal()), es=self.refusal().es)

    def refusal(self) -> Invalid:
        listed = "\n".join(self.problems[: 2 * _EXAMPLES]) + ("\n…" if len(self.problems) > 2 * _EXAMPLES else "")
        return Invalid(
            f"Nothing was imported. Correct the following and import again:\n{listed}",
            es=f"No se ha importado nada. Corrige lo siguiente y vuelve a importar:\n{listed}",
        )

    def notes(self) -> list[str]:
        told = []
        for note, examples in self._notes.items():
            shown = [example for example in examples if example]
            more = f"; … ({len(shown)})" if len(shown) > _EXAMPLES else ""
            listed = f": {'; '.join(shown[:_EXAMPLES])}{more}" if shown else ""
            told.append(f"{note.es if self.language == 'es' else note.en}{listed}.")
        return told
