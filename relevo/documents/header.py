"""A Markdown file's text and the YAML header above it, if it has one."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date

import yaml

from infra.errors import Invalid, TooLarge
from infra.text import visible
from relevo.documents.dates import possible_dates

MAX_HEADER_CHARACTERS = 20_000
MAX_VALUE_CHARACTERS = 1_000

# In order of preference, so Relevo's own key wins over one that another tool left.
_KEYS = {
    "code": ("doccode", "code", "codigo", "identifier"),
    "title": ("doctitle", "title", "titulo"),
    "version": ("docversion", "version"),
    "area": ("area", "docarea"),
    "revision": ("docrevision", "revision"),
    "type": ("doctype", "type", "tipo"),
    "effective_date": ("effectivedate",),
    "tags": ("tags", "etiquetas"),
}
_OPENING = re.compile(r"\A\s*+(?:.*\n){0,10}?[ \t]*-{3,}[^\S\n]*\n")
_CLOSING = re.compile(r"^(?:-{3,}|\.{3})[^\S\n]*$", re.MULTILINE)
_ANY_KEY = re.compile(r"(?:[^\S\n]*+(?:#.*+)?\n)*+[^\S\n]*+[\"']?[\w-]+[\"']? *:")
_OWN_KEY = re.compile(r"^[^\S\n]*+(?:doc[_ -]?(?:code|title)|[aá]rea) *:", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    code: str | None = None
    title: str | None = None
    version: str | None = None
    area: str | None = None
    revision: str | None = None
    type: str | None = None
    effective_date: date | None = None
    tags: tuple[str, ...] = ()


def clean(text: str) -> str:
    """One kind of line end and of space, one spelling of each accent, and no control or invisible characters."""
    return unicodedata.normalize("NFC", visible(re.sub(r"\r\n?|[\v\f]", "\n", text).replace("\xa0", " ")))


def read_markdown(content: bytes) -> tuple[Header, str]:
    """The header and the body."""
    try:
        text = clean(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Invalid(
            "The file is not UTF-8 text. Save it as UTF-8 and load it again.",
            es="El archivo no es texto UTF-8. Guárdalo como UTF-8 y vuelve a cargarlo.",
        ) from None
    opening = _OPENING.match(text)
    if not opening:
        return Header(), text
    above = text[: opening.end()].rstrip().rpartition("\n")[0]
    if _ANY_KEY.match(above) and _OWN_KEY.search(above):
        raise Invalid(
            "The header must begin with a line of three dashes (---).",
            es="El encabezado debe empezar con una línea de tres guiones (---).",
        )
    closing = _CLOSING.search(text, opening.end())
    block = text[opening.end() : closing.start()] if closing else text[opening.end() :].partition("\n\n")[0]
    # Dashes are also a rule or an underline. But a header that names an area must never pass for text,
    # or the document would go to the default area.
    has_keys, is_first = bool(_ANY_KEY.match(block)), not above.strip()
    is_header = (has_keys or is_first) if _OWN_KEY.search(block) else (has_keys and is_first and bool(closing))
    if not is_header:
        return Header(), text
    if not closing:
        raise Invalid(
            "The header is never closed. End it with a line of three dashes (---).",
            es="El encabezado no se cierra. Termínalo con una línea de tres guiones (---).",
        )
    first_line = text.count("\n", 0, opening.end()) + 1
    return _header(_entries(block, first_line)), above + text[closing.end() :]


def write_markdown(header: Header, body: str) -> bytes:
    """What `read_markdown` reads back. The header has a title, so nothing in the body can pass for a header."""
    names = {"area": "area", "effective_date": "effective_date", "tags": "tags"}
    values = {**vars(header), "tags": list(header.tags)}
    entries = {names.get(field, f"doc_{field}"): value for field, value in values.items() if value}
    block = yaml.safe_dump(entries, allow_unicode=True, sort_keys=False, width=MAX_HEADER_CHARACTERS)
    return f"---\n{block}---\n\n{body}".encode(errors="ignore")


def _entries(block: str, first_line: int) -> list[tuple[str, yaml.Node]]:
    if len(block) > MAX_HEADER_CHARACTERS:
        raise TooLarge(
            f"The header is longer than {MAX_HEADER_CHARACTERS:,} characters. Shorten it.",
            es=f"El encabezado supera los {MAX_HEADER_CHARACTERS} caracteres. Acórtalo.",
        )
    line = first_line
    try:
        # Nodes keep each value as it was typed (`no`, `1.10`), and an alias is never expanded.
        root = yaml.compose(re.sub(r"[^\S\n]", " ", block), yaml.BaseLoader)
        if isinstance(root, yaml.MappingNode):
            return [(_plain(key.value), node) for key, node in root.value if isinstance(key, yaml.ScalarNode)]
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        line += mark.line if mark else 0
    except (yaml.YAMLError, RecursionError):
        pass
    raise Invalid(
        f"The header can't be read at line {line}. Write each line as `key: value`, "
        "and put quotes around a value that contains a colon.",
        es=f"El encabezado no se entiende en la línea {line}. Escribe cada línea como `clave: valor`, "
        "y pon entre comillas un valor que contenga dos puntos.",
    )


def _plain(key: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", key.lower()))


def _header(entries: list[tuple[str, yaml.Node]]) -> Header:
    def values(field: str) -> list[str]:
        for spelling in _KEYS[field]:
            if found := [text for key, node in entries if key == spelling for text in _texts(field, node)]:
                return list(dict.fromkeys(found))
        return []

    def one(field: str) -> str | None:
        found = values(field)
        if len(found) > 1 and field in ("code", "area", "effective_date"):
            raise Invalid(
                f"The header gives more than one {field}: {found[0]}, {found[1]}. Keep one.",
                es=f"El encabezado da más de un valor para {field}: {found[0]}, {found[1]}. Deja uno.",
            )
        return found[0] if found else None

    written_date = one("effective_date")
    return Header(
        code=one("code"),
        title=one("title"),
        version=one("version"),
        area=one("area"),
        revision=one("revision"),
        type=one("type"),
        effective_date=_date(written_date) if written_date else None,
        tags=tuple(tag.strip() for value in values("tags") for tag in re.split("[,;]", value) if tag.strip()),
    )


def _texts(field: str, node: yaml.Node) -> list[str]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    scalars = [item for item in items if isinstance(item, yaml.ScalarNode)]
    too_long = any(len(item.value) > MAX_VALUE_CHARACTERS for item in scalars)
    if too_long or (field == "area" and len(scalars) < len(items)):
        raise Invalid(
            f"The header's {field} must be plain text of at most {MAX_VALUE_CHARACTERS:,} characters.",
            es=f"En el encabezado, {field} debe ser un texto de hasta {MAX_VALUE_CHARACTERS} caracteres.",
        )
    # A quoted value can spell a NUL or half a surrogate pair as an escape.
    texts = [" ".join(clean(item.value).split()) for item in scalars]
    return [text for text in texts if text not in ("", "~", "null")]


def _date(written: str) -> date:
    dates = sorted(possible_dates(written))
    if len(dates) == 1:
        return dates[0]
    if dates:
        raise Invalid(
            f"The effective_date {written} could be {dates[0]} or {dates[1]}. Write one of those.",
            es=f"La fecha effective_date {written} puede ser {dates[0]} o {dates[1]}. Escribe una de las dos.",
        )
    raise Invalid(
        f"The effective_date {written} is not a full date. Write it like 2026-01-15.",
        es=f"La fecha effective_date {written} no es una fecha completa. Escríbela como 2026-01-15.",
    )
