"""What counts as evidence: in a tool's result, in a person's words and in a turn's context."""

import re
from calendar import monthrange
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any

import orjson

from relevo.guard.evidence import Evidence, meanings
from relevo.guard.figures import NAME, REFERENCE, THING, figures_in
from relevo.guard.lexicon import CONVERTIBLE, MONTHS, UNITS, any_of, lowered
from relevo.guard.matching import FIELD
from relevo.guard.mentions import Cell, Mention, Origin
from relevo.guard.moments import Clock, Day
from relevo.guard.tables import Table

_NOT_DATA = re.compile(r"id|.*(?:url|schema)|returns|time_zone|error")
_IDENTIFIER = re.compile(r"(?:.*_)?(?:id|code|codigo)|id_.*")
# What a database or a document holds is no echo, even if the model searched for that very value.
_STORED = ("rows", "totals", "row_count")
_PASSAGE = ("text", "title", "section", "page")
_NUMBER = re.compile(r"-?\d{1,40}(?:\.\d{1,40})?")
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_MONTH = re.compile(rf"\b{any_of(name for name in MONTHS if len(name) > 3 or name == 'may')}\b")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def add_result(evidence: Evidence, tool: str, arguments: str, result: Any, titles: Mapping[str, str]) -> None:
    """`titles` are those of the result's sources, by id."""
    asked: Any = arguments
    with suppress(orjson.JSONDecodeError):
        asked = orjson.loads(arguments)
    _Walk(evidence, titles).add(result, "", Mention(Origin("tool", tool)), set(_values_in(asked)))


def add_question(evidence: Evidence, question: str) -> None:
    """A month or a year that the person names brings its first and last days."""
    origin = Origin("question")
    evidence.add_text(question, Mention(origin))
    days = [Day(0, month, day) for month in _months_in(question) for day in (0, 1, *_last_days(month))]
    days += [day for year in _YEAR.findall(question) for day in (Day(int(year), 1, 1), Day(int(year), 12, 31))]
    for day in days:
        evidence.add_moment(day, Mention(origin))


def add_context(evidence: Evidence, now: datetime, told: str) -> None:
    """The date and the time, and the bounds of what "yesterday", "last week" or "this quarter" mean."""
    origin = Origin("context")
    evidence.add_text(told, Mention(origin))
    evidence.add_moment(Clock(now.hour, now.minute), Mention(origin))
    evidence.today = Day(now.year, now.month, now.day)
    for day in (now + timedelta(shift) for shift in (-1, 0, 1)):
        evidence.add_moment(Day(day.year, day.month, day.day), Mention(origin))
    for bound in _bounds(now.date()):
        evidence.add_moment(Day(bound.year, bound.month, bound.day), Mention(origin, "bound"))


def _bounds(today: date) -> Iterator[date]:
    monday = today - timedelta(today.weekday())
    for shift in (-1, 0, 1):
        yield from (monday + timedelta(7 * shift + day) for day in (0, 4, 6))
        for months in (1, 3, 12):
            first = ((today.year * 12 + today.month - 1) // months + shift) * months
            yield date(first // 12, first % 12 + 1, 1)
            yield date((first + months) // 12, (first + months) % 12 + 1, 1) - timedelta(1)


def _months_in(text: str) -> set[int]:
    return {MONTHS[name] for name in _MONTH.findall(lowered(text))}


def _last_days(month: int) -> set[int]:
    return {monthrange(year, month)[1] for year in (2023, 2024)}


def _values_in(argument: Any) -> Iterator[object]:
    if isinstance(argument, dict | list):
        for item in argument.values() if isinstance(argument, dict) else argument:
            yield from _values_in(item)
    elif _NUMBER.fullmatch(text := str(argument)):
        yield Decimal(text)
    else:
        yield from (meaning for figure in figures_in(text, as_evidence=True) for meaning in meanings(figure))


@lru_cache(1024)
def _units_of(key: str) -> tuple[str, ...]:
    """A column named "worked_minutes" can also be stated in hours."""
    if key == "row_count":
        # A row is often a period.
        return (THING, "day", "week", "month", "year")
    if key == "page":
        return (REFERENCE,)
    if _IDENTIFIER.fullmatch(key):
        return (NAME,)
    named = (UNITS.get(word) for word in key.split("_") if len(word) > 1)
    return (FIELD, *(unit for unit in named if unit and any(unit in family for family in CONVERTIBLE)))


class _Walk:
    def __init__(self, evidence: Evidence, titles: Mapping[str, str]) -> None:
        self._evidence = evidence
        self._titles = titles

    def add(self, value: Any, key: str, place: Mention, echoes: Collection[object]) -> None:
        if isinstance(value, dict):
            self._add_object(value, key, place, echoes)
        elif isinstance(value, list):
            if key not in ("results", "columns", "total_columns", "notes", "capabilities"):
                self._evidence.add_value(Decimal(len(value)), THING, place)
            for item in value:
                self.add(item, key, place, echoes)
        elif value is not None and not isinstance(value, bool):
            self._add_scalar(value, key, place, echoes)

    def _add_object(self, fields: dict[str, Any], key: str, place: Mention, echoes: Collection[object]) -> None:
        id = fields.get("id")
        if is_source := isinstance(id, str) and id in self._titles:
            place = Mention(Origin("source", self._titles[str(id)], id))
        rows = fields.get("rows")
        if rows and isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
            count = self._add_table(rows, fields.get("columns"), place)
            self.add(fields.get("row_count"), "row_count", count, () if is_source else echoes)
            fields = {name: value for name, value in fields.items() if name not in ("rows", "row_count")}
        for name, value in fields.items():
            if is_source and name in _PASSAGE:
                self.add(value, name, place._replace(part="passage" if name == "text" else "heading"), ())
            elif key == "totals" or not _NOT_DATA.fullmatch(name):
                self.add(value, name, place, () if is_source and name in _STORED else echoes)

    def _add_table(self, rows: list[dict[str, Any]], columns: Any, place: Mention) -> Mention:
        """Returns the place of its count of rows."""
        headings = [one for one in columns if isinstance(one, dict)] if isinstance(columns, list) else []
        labels = {str(one.get("name")): str(one.get("label", "")) for one in headings}
        self._evidence.tables.append(table := Table(len(self._evidence.tables), rows, labels))
        for index, row in enumerate(rows):
            for name, value in row.items():
                self.add(value, name, Mention(place.origin, cell=Cell(table.number, index, name)), ())
        # "Ana has two orders" counts the rows that have her name.
        for group in table.rows_called.values():
            for index in group if len(group) > 1 else ():
                cell = Cell(table.number, index)
                self._evidence.add_value(Decimal(len(group)), THING, Mention(place.origin, cell=cell))
        count = Mention(place.origin, cell=Cell(table.number))
        self._evidence.add_value(Decimal(len(rows)), THING, count)
        return count

    def _add_scalar(self, value: str | float, key: str, place: Mention, echoes: Collection[object]) -> None:
        if not isinstance(value, str) or _NUMBER.fullmatch(value):
            if (number := Decimal(str(value))) not in echoes:
                for unit in _units_of(key):
                    self._evidence.add_value(number, unit, place)
                if isinstance(value, str) and value[-4:-3] == "." and value.endswith("0"):
                    # Copied as it stands, 12.500 reads as twelve thousand.
                    self._evidence.add_text(value, place)
        elif iso := _ISO_DAY.fullmatch(value):
            if (day := Day(*map(int, iso.groups()))) not in echoes:
                self._evidence.add_moment(day, place)
        else:
            self._evidence.add_text(value, place, echoes)
