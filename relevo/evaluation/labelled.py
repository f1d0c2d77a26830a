"""A labelled set on disk, in BEIR's layout: corpus.jsonl, queries.jsonl and qrels.tsv."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import orjson

from infra.errors import Invalid, NotFound, TooLarge
from infra.sheets import read_sheet
from infra.text import decoded, visible

MAX_BYTES = 500_000_000
MAX_LABELS = 1_000_000

_HEADINGS = {
    "question": ("query-id", "qid", "query", "question-id"),
    "document": ("corpus-id", "code", "doc-id", "document-id", "document"),
    "grade": ("score", "relevance", "rel", "grade"),
}


@dataclass(frozen=True)
class Text:
    title: str
    text: str


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    # How relevant each relevant document is.
    grades: dict[str, float]


@dataclass(frozen=True)
class LabelledSet:
    # By id. None when the labels name documents that are already loaded, by their codes.
    corpus: dict[str, Text] | None
    questions: list[Question]
    # Questions with no relevant document, which can't be scored.
    unlabelled: int


def read_set(folder: Path, queries: Path | None = None) -> LabelledSet:
    """`queries` replaces queries.jsonl, and is looked for in the folder too."""
    if not folder.is_dir():
        raise NotFound(f"There is no folder at {folder}.")
    files = {file.name.lower(): file for file in folder.iterdir()}
    if queries is None:
        queries = files.get("queries.jsonl", folder / "queries.jsonl")
    elif not queries.exists() and (folder / queries).exists():
        queries = folder / queries
    beir = folder / "qrels" / "test.tsv"
    labels = files.get("qrels.tsv", beir if beir.exists() else folder / "qrels.tsv")
    asked, grades = _texts(queries), _grades(labels)
    questions = [Question(id_, item.text, grades[id_]) for id_, item in asked.items() if grades.get(id_)]
    if not questions:
        raise Invalid(f"No question in {queries} has a relevant document in {labels}. Check that their ids match.")
    if blank := [question.id for question in questions if not visible(question.text).strip()]:
        raise Invalid(f"The question {blank[0]} in {queries} has no text.")
    corpus = _texts(files["corpus.jsonl"]) if "corpus.jsonl" in files else None
    return LabelledSet(corpus, questions, len(asked) - len(questions))


def _texts(file: Path) -> dict[str, Text]:
    texts: dict[str, Text] = {}
    for number, line in _lines(file):
        try:
            item = {key.strip().lower(): value for key, value in orjson.loads(line).items()}
            id_, text, title = item["_id" if "_id" in item else "id"], item["text"], item.get("title") or ""
        except (ValueError, KeyError, AttributeError):
            id_ = text = title = None
        if not (isinstance(id_, str | int) and isinstance(text, str) and isinstance(title, str)):
            raise Invalid(f'{file}, line {number}: write one JSON object a line, like {{"_id": "1", "text": "..."}}.')
        id_ = " ".join(visible(str(id_)).split())
        if texts.setdefault(id_, Text(title, text)) != Text(title, text):
            raise Invalid(f"{file}, line {number}: the id {id_} was already used for another text.")
    return texts


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    text = decoded(_read(file))
    # Not `splitlines`, which also cuts at characters that a JSON string may hold.
    return ((number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip())


def _grades(file: Path) -> dict[str, dict[str, float]]:
    content = _read(file)
    try:
        sheet = read_sheet(content, _HEADINGS, [[key] for key in _HEADINGS], max_bytes=MAX_BYTES, max_rows=MAX_LABELS)
    except Invalid as error:
        raise Invalid(f"{file}: {error}") from None
    grades: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for row in sheet.rows:
        question, document, grade = (row.cells[key] for key in _HEADINGS)
        if row.problem or not (question and document and re.fullmatch(r"-?\d{1,3}([.,]\d{1,2})?", grade)):
            cause = row.problem or "write a question's id, a document's id and a score such as 1."
            raise Invalid(f"{file}, row {row.number}: {cause}")
        value = float(grade.replace(",", "."))
        if grades[question].setdefault(document, value) != value:
            raise Invalid(f"{file}, row {row.number}: {question} and {document} already have another score.")
    return {question: {id_: grade for id_, grade in own.items() if grade > 0} for question, own in grades.items()}


def _read(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise TooLarge(f"{file} is over the limit of {MAX_BYTES // 10**6} MB. Take a sample of it.")
        return file.read_bytes()
    except OSError as error:
        raise Invalid(f"{file} can't be read: {error.strerror}.") from None
