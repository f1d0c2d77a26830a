"""Turns what a file says into checked entries."""

import re
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Any

from infra.errors import Invalid, TooLarge
from infra.text import checked_name, folded
from relevo.packs.memoir.content import Content, Mention, line
from relevo.packs.memoir.dates import Precision, When, read_date, readings
from relevo.packs.memoir.importing.reading import NO_TEXT, Note, Reading, Record
from relevo.packs.memoir.tables import Intimacy

_INTIMACY = {
    word: level
    for level, words in {
        Intimacy.PRIVATE: "private privado privada",
        Intimacy.INTIMATE: "intimate intimo intima",
        Intimacy.CIRCLE: "circle circulo",
        Intimacy.PUBLIC: "public publico publica",
    }.items()
    for word in words.split()
}
_PRECISION = {"dia": Precision.DAY, "mes": Precision.MONTH, "ano": Precision.YEAR} | {p.value: p for p in Precision}


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


_INFERRED = {
    DateOrder.DAY_FIRST: Note(
        "Dates like 01/02/1996 were read day first, as the others have to be",
        "Las fechas como 01/02/1996 se han leído con el día delante, como exigen las demás",
    ),
    DateOrder.MONTH_FIRST: Note(
        "Dates like 01/02/1996 were read month first, as the others have to be",
        "Las fechas como 01/02/1996 se han leído con el mes delante, como exigen las demás",
    ),
}


@dataclass(frozen=True)
class Draft:
    where: str
    content: Content
    period: str


@dataclass(frozen=True)
class Diary:
    drafts: list[Draft]
    # The dates of those periods that the file describes, by name.
    periods: dict[str, tuple[date | None, date | None]]
    reading: Reading


def diary_of(reading: Reading, order: DateOrder | None = None, *, skip_faulty: bool = False) -> Diary:
    """Refuses all of it over one faulty entry, unless told to skip those."""
    order = order or _evident_order(reading)
    drafts, periods = [], {}
    for record in reading.periods:
        with reading.trying(record.where):
            since, until = (_text(record, name) for name in ("first_day", "last_day"))
            days = (read_date(since).first_day if since else None, read_date(until).last_day if until else None)
            periods[checked_name(_text(record, "name"))] = days
    for record in reading.records:
        try:
            if _text(record, "text").strip() or _text(record, "title").strip():
                drafts.append(Draft(record.where, _content(record, order), line(_text(record, "period"))))
            else:
                reading.note(NO_TEXT, record.where)
        except (Invalid, TooLarge) as error:
            reading.fail(record.where, error)
    if reading.problems and not (skip_faulty and drafts):
        raise reading.refusal()
    if not drafts and not periods:
        raise Invalid(
            " ".join(["There are no entries in it: each needs a date and a text.", *reading.notes()]),
            es=" ".join(["No contiene entradas: cada una necesita una fecha y un texto.", *reading.notes()]),
        )
    return Diary(drafts, periods, reading)


def _evident_order(reading: Reading) -> DateOrder | None:
    """One date like 25/12/1996 settles how the others are written, unless another contradicts it."""
    evidence, needed = set(), False
    for record in reading.records:
        written = record.fields.get("date")
        if isinstance(written, str) and (
            match := re.search(r"(?<![\d/.-])(\d\d?)[/. -](\d\d?)[/. -]\d{4}", written[:100])
        ):
            found = readings(written)
            needed |= len(found) > 1
            if len(found) == 1 and int(match[1]) != int(match[2]):
                evidence.add(DateOrder.DAY_FIRST if int(match[1]) > 12 else DateOrder.MONTH_FIRST)
    if not needed or len(evidence) != 1:
        return None
    reading.note(_INFERRED[order := evidence.pop()])
    return order


def _content(record: Record, order: DateOrder | None) -> Content:
    when, title, text = _when(record, order), _text(record, "title"), _text(record, "text")
    return Content(
        first_day=when.day,
        precision=when.precision,
        title=title if text.strip() else "",
        text=text if text.strip() else title,
        place=_text(record, "place"),
        people=tuple(_mentions(record.fields.get("people") or [])),
        intimacy=_intimacy(_text(record, "intimacy")),
    ).checked()


def _when(record: Record, order: DateOrder | None) -> When:
    if not (written := _text(record, "date")).strip():
        raise Invalid(
            "It has no date. Give it one in a `date` field or, in Markdown, in the file's name or a heading.",
            es="No tiene fecha. Ponla en un campo `date` o, en Markdown, en el nombre del archivo o en un título.",
        )
    when = read_date(written, day_first=order == DateOrder.DAY_FIRST if order else None)
    if not (word := folded(_text(record, "precision"))):
        return when
    if word not in _PRECISION:
        raise Invalid("The precision is day, month or year.", es="La precisión es día, mes o año.")
    return When(when.day, max(when.precision, _PRECISION[word], key=list(Precision).index))


def _intimacy(written: str) -> Intimacy:
    if level := _INTIMACY.get(folded(written[:100]) or "private"):
        return level
    raise Invalid(
        f"“{written[:40]}” is not an intimacy. Write private, intimate, circle or public.",
        es=f"«{written[:40]}» no es un nivel de intimidad. Escribe privado, íntimo, círculo o público.",
    )


def _mentions(given: Any) -> list[Mention]:
    mentions = []
    for one in re.split(r"[,;\n]", given) if isinstance(given, str) else given if isinstance(given, list) else [given]:
        match one:
            # Obsidian's [[Lola]] is a text in quotes, and a list without them.
            case str(name) | [str(name)] | [[str(name)]]:
                mentions.append(Mention(name=name.strip().removeprefix("[[").removesuffix("]]")))
            case {"name": str(name), **rest} if _are_texts(aliases := rest.get("aliases") or []):
                mentions.append(Mention(name=name, aliases=aliases))
            case _:
                raise Invalid("`people` is a list of names.", es="`people` es una lista de nombres.")
    return mentions


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _text(record: Record, name: str) -> str:
    match record.fields.get(name):
        case None:
            return ""
        case str(value) | [str(value)]:
            return value
        case int(number) | float(number) if not isinstance(number, bool):
            return str(number).removesuffix(".0")
    raise Invalid(f"`{name}` must be a text.", es=f"`{name}` debe ser un texto.")
