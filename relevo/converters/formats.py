"""Every kind of file but PDF, each read whole."""

from dataclasses import replace
from pathlib import Path

from bs4 import UnicodeDammit

from relevo.converters import delimited, markup, office, packages, refusals, webpage
from relevo.converters.kinds import Kind
from relevo.converters.pages import ConversionWarning, Converted, Inspection

_OFFICE = {Kind.DOCX: office.word, Kind.PPTX: office.slides, Kind.XLSX: office.sheets}
_TEXT = {Kind.CSV: delimited.convert, Kind.HTML: webpage.convert, Kind.TEXT: markup.plain_text}
_CONTROLS = {chr(code) for code in range(32)} - set("\t\n\v\f\r\x1b")


def inspect(path: str, name: str, max_file_mb: int) -> Inspection:
    kind, content = Kind(name), Path(path).read_bytes()
    if kind in _OFFICE:
        return packages.inspect(content, kind, max_file_mb)
    text, _ = _decoded(content, kind)
    return Inspection(None, webpage.title(text) if kind is Kind.HTML else None)


def convert(path: str, name: str) -> Converted:
    kind, content = Kind(name), Path(path).read_bytes()
    if kind in _OFFICE:
        converted = _OFFICE[kind](content)
    else:
        text, warnings = _decoded(content, kind)
        converted = Converted(markup.sealed(_TEXT[kind](markup.cleaned(text))), warnings)
    if not converted.markdown.strip():
        raise refusals.no_text()
    return replace(converted, markdown=converted.markdown.strip() + "\n")


def _decoded(content: bytes, kind: Kind) -> tuple[str, list[ConversionWarning]]:
    # Windows-1252 is what Excel and Notepad write in Spanish and English. A byte order mark outranks both.
    read = UnicodeDammit(
        content, user_encodings=["utf-8", *["windows-1252"] * (kind is not Kind.HTML)], is_html=kind is Kind.HTML
    )
    text = read.unicode_markup or ""
    is_binary = sum(letter in _CONTROLS for letter in text[:4_000]) > 2 + len(text[:4_000]) / 20
    if is_binary or content.startswith((b"%PDF-", b"PK\x03\x04", b"{\\rtf")):
        raise refusals.misnamed(kind)
    encoding = read.original_encoding or "?"
    if encoding.startswith("utf") or encoding == read.declared_html_encoding:
        return text, []
    return text, [
        ConversionWarning(
            f"The file is not UTF-8 and was read as {encoding}. If some letters look wrong, save it as UTF-8.",
            f"El archivo no es UTF-8 y se leyó como {encoding}. Si alguna letra se ve mal, guárdalo como UTF-8.",
        )
    ]
