"""Reads a file of questions and what each answer should have: a sheet, or YAML, JSON or JSON Lines."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from infra.errors import Invalid, TooLarge
from infra.sheets import read_sheet
from relevo.guard.figures import figures_in

MAX_BYTES = 2_000_000
MAX_QUESTIONS = 2_000
_HEADINGS = {
    "question": ("question", "pregunta"),
    "tool": ("tool", "herramienta"),
    "source": ("source", "fuente", "document", "documento"),
    "figures": ("figures", "figure", "cifras", "cifra"),
}
_FIELDS = {spelling: name for name, spellings in _HEADINGS.items() for spelling in spellings}


@dataclass(frozen=True)
class Expected:
    question: str
    tool: str = ""
    source: str = ""
    figures: tuple[str, ...] = ()


def read_expectations(file: Path) -> list[Expected]:
    try:
        with file.open("rb") as opened:
            content = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise Invalid(f"{file} can't be read: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise TooLarge(f"The file is over {MAX_BYTES // 10**6} MB. Split it.")
    structured = file.suffix.lower() in (".json", ".jsonl", ".yaml", ".yml")
    items = _items(file, content) if structured else _rows(content)
    if not isinstance(items, list) or not 0 < len(items) <= MAX_QUESTIONS:
        raise Invalid(f"The file must list 1 to {MAX_QUESTIONS} questions.")
    return [_expected(number, item) for number, item in enumerate(items, 1)]


def _rows(content: bytes) -> list[Any]:
    rows = read_sheet(content, _HEADINGS, [["question"]], max_bytes=MAX_BYTES, max_rows=MAX_QUESTIONS).rows
    for row in rows:
        if row.problem:
            raise Invalid(f"Row {row.number}: {row.problem}")
    return [row.cells for row in rows]


def _items(file: Path, content: bytes) -> Any:
    """Numbers stay as they were written, so that 1.10 is not read as 1.1."""
    try:
        if file.suffix.lower() == ".jsonl":
            return [json.loads(line, parse_int=str, parse_float=str) for line in content.splitlines() if line.strip()]
        if file.suffix.lower() == ".json":
            return json.loads(content, parse_int=str, parse_float=str)
        return yaml.load(content, yaml.BaseLoader)
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise Invalid(f"{file.name} can't be read: {' '.join(str(error).split())}") from None


def _expected(number: int, item: Any) -> Expected:
    given = {"question": item} if isinstance(item, str) else item if isinstance(item, Mapping) else {}
    if unknown := [key for key in given if key.lower() not in _FIELDS]:
        raise Invalid(f"Question {number} has the unknown field {unknown[0]}. Use {', '.join(_HEADINGS)}.")
    fields = {_FIELDS[key.lower()]: value for key, value in given.items() if value}
    listed = fields.pop("figures", [])
    figures = listed.split(";") if isinstance(listed, str) else listed
    if "question" not in fields or not all(isinstance(value, str) for value in (*fields.values(), *figures)):
        raise Invalid(f"Question {number} needs a question, and text or numbers in its other fields.")
    figures = tuple(filter(None, map(str.strip, figures)))
    if unread := [figure for figure in figures if not figures_in(figure)]:
        raise Invalid(f"Question {number} expects {unread[0]}, which is not a figure or a date.")
    return Expected(figures=figures, **{name: value.strip() for name, value in fields.items()})
