"""A Markdown file: one entry dated by its front matter or its name, or one for each heading that is a date."""

import re
from pathlib import PurePosixPath
from typing import Any

import yaml

from infra.errors import Invalid
from relevo.documents.header import MAX_HEADER_CHARACTERS, clean
from relevo.packs.memoir.dates import MONTHS, Precision, readings
from relevo.packs.memoir.importing.reading import NO_TEXT, UNUSED_FIELDS, Note, Reading

_FRONT_MATTER = re.compile(
    r"\s*+---+[ \t]*\n(?=\s*+[\"']?[\w -]+[\"']?:)(.*?)^(?:---+|\.\.\.)[ \t]*$", re.DOTALL | re.M
)
_HEADING = re.compile(r"[ \t]{0,3}#{1,6}[ \t]*(?=[^#])(.{1,250}?)[ \t#]*")
_SEPARATOR = re.compile(r" [-–—|·] |[–—]|[:.] |[()\[\]]")
_YEAR = re.compile(r"\d{4}")
_MONTH = re.compile(rf"\b({'|'.join(name[:3] for names in MONTHS.values() for name in names)})", re.I)
_UNCLOSED = re.compile(r"\s*+---+[ \t]*\n(?:[\w -]+:.*\n){0,20}?(?:date|fecha) *:", re.I)
_UNDERLINE = re.compile(r"\A[ \t]*(?:={3,}|-{3,})[ \t]*$", re.M)
_FILE_TITLE = Note("Headings with no text of their own were left out", "Se omiten los títulos sin texto propio")


def read_markdown(reading: Reading, name: str, text: str) -> None:
    text, fields, offset = clean(text), {}, 0
    if front := _FRONT_MATTER.match(text):
        fields, offset, text = reading.known(_front_matter(front[1])), front[0].count("\n"), text[front.end() :]
    elif _UNCLOSED.match(text):
        raise Invalid(
            "The front matter is never closed. End it with a line of three dashes (---).",
            es="El encabezado no se cierra. Termínalo con una línea de tres guiones (---).",
        )
    if fields.pop("text", None):
        reading.note(UNUSED_FIELDS, "text")
    named_date, named_title = _dated_name(name, days_only="date" in fields)
    own = {"date": named_date, "title": named_title} | fields
    lines, written = text.split("\n"), own["date"] if isinstance(own["date"], str) else ""
    # In a file that is about one day, a date in a heading is just something that it mentions.
    starts = [] if _is_day(written) else _dated_lines(lines, written)
    above = "\n".join(lines[: starts[0][0]] if starts else lines).strip()
    if starts and (not above or _HEADING.fullmatch(above)):
        if above:
            reading.note(_FILE_TITLE, above.lstrip("# "))
    elif not above and not own["date"]:
        reading.note(NO_TEXT, name)
    else:
        reading.add(name, _titled(own, above, keeps_title="title" in fields))
    for (start, date, title), (stop, _, _) in zip(starts, [*starts[1:], (len(lines), "", "")], strict=False):
        body = _UNDERLINE.sub("", "\n".join(lines[start + 1 : stop])).strip()
        # A year or a month may only be there to head its days.
        if body or title:
            dated = {"date": date, "title": title or (own["title"] if len(starts) == 1 else ""), "precision": None}
            reading.add(reading.at(name, offset + start + 1), _titled(own | dated, body, keeps_title=bool(title)))


def _front_matter(block: str) -> dict[Any, Any]:
    try:
        # Each value stays as it was typed: `no` is a word, and 1996 a text.
        fields = yaml.load(block.replace("\t", " "), yaml.BaseLoader) if len(block) <= MAX_HEADER_CHARACTERS else None
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise Invalid(
            "The front matter can't be read. Write each line as `key: value`, and quote a value that has a colon.",
            es="El encabezado no se entiende. Escribe cada línea como `clave: valor`, con comillas si el valor "
            "lleva dos puntos.",
        )
    return {key: value for key, value in fields.items() if value not in ("~", "null")}


def _titled(fields: dict[str, Any], body: str, *, keeps_title: bool) -> dict[str, Any]:
    """A heading on the first line is the title, unless the entry was given another."""
    first, _, rest = body.partition("\n")
    if (heading := _HEADING.fullmatch(first)) and first.lstrip().lstrip("#").startswith((" ", "\t")) and rest.strip():
        date, title = _dated_heading(heading[1])
        if not date or not set(readings(date)) & set(
            readings(fields["date"] if isinstance(fields["date"], str) else "")
        ):
            title = heading[1]
        if not keeps_title or title in ("", fields["title"]):
            return fields | {"title": title or fields["title"], "text": rest}
    return fields | {"text": body}


def _dated_lines(lines: list[str], outer: str) -> list[tuple[int, str, str]]:
    """The line, date and title of each dated heading, and of each line that is a full date and nothing else."""
    found, fenced = [], False
    for number, line in enumerate(lines):
        fenced ^= line.startswith("```")
        if fenced or len(line) > 260 or not any(character.isdigit() for character in line):
            continue
        date = title = ""
        if heading := _HEADING.fullmatch(line):
            date, title = _dated_heading(heading[1])
            # "14 de julio" under "1996".
            if not date and (year := _YEAR.search(outer)) and _MONTH.search(heading[1]):
                date, title = _dated_heading(heading[1], f" {year[0]}")
        elif _is_day(line) and not (number and lines[number - 1].strip()) and not re.match(r"\s*([-*+] |[>|])", line):
            date = line
        if date:
            found.append((number, date, title))
            outer = date
    return found


def _dated_heading(heading: str, year: str = "") -> tuple[str, str]:
    """The date that is all of it, or is set apart at its start or end, and the rest."""
    if not _YEAR.search(heading + year):
        return "", ""
    if readings(heading + year):
        return heading + year, ""
    cuts = list(_SEPARATOR.finditer(heading))
    for cut in dict.fromkeys(cuts[:2] + cuts[-2:]):
        before, after = heading[: cut.start()], heading[cut.end() :]
        if _is_day(before + year) or (not year and readings(before)):
            return before + year, after.strip(" :")
        # "Libros: 1984" is no date, but "El río (1984)" is.
        if _is_day(after + year) or (not year and cut[0] in "([" and readings(after)):
            return after + year, before.strip(" :")
    return _leading_date(heading, days_only=True)


def _dated_name(name: str, *, days_only: bool) -> tuple[str, str]:
    """From 1996-07-14 La playa.md, 14 de julio de 1996.md or 1996/07/14.md."""
    path = PurePosixPath(name)
    stem = path.stem.replace("_", " ")
    if (in_folders := re.search(r"(?:^|/)(\d{4}(?:/\d\d?){1,2})$", f"{path.parent}/{stem}")) and readings(
        in_folders[1]
    ):
        return in_folders[1], ""
    date, title = _dated_heading(stem)
    if not date:
        date, title = _leading_date(stem, days_only=days_only)
    return date, (title if " " in title else title.replace("-", " ")) if date else stem


def _leading_date(text: str, *, days_only: bool) -> tuple[str, str]:
    for number in reversed(list(re.finditer(r"\d+", text[:60]))[:3]):
        date = text[: number.end()]
        if _is_day(date) or (not days_only and readings(date)):
            return date, text[number.end() :].strip(" -–—,.:")
    return "", ""


def _is_day(text: str) -> bool:
    return any(when.precision == Precision.DAY for when in readings(text))
