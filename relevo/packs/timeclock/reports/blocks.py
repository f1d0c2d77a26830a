"""A printed document, as it crosses to the process that draws it. Every string is plain text, never markup."""

from dataclasses import dataclass, field
from typing import Literal

RowStyle = Literal["plain", "shaded", "marked", "total"]


@dataclass(frozen=True)
class Text:
    style: Literal["title", "heading", "note"]
    text: str
    type: Literal["text"] = "text"


@dataclass(frozen=True)
class Facts:
    """Labelled values, three abreast."""

    pairs: list[tuple[str, str]]
    type: Literal["facts"] = "facts"


@dataclass(frozen=True)
class Table:
    title: str
    # A heading and a width in points. Those of width 0 share what is left, and a negative width aligns right.
    columns: list[tuple[str, int]]
    rows: list[tuple[RowStyle, list[str]]]
    type: Literal["table"] = "table"


@dataclass(frozen=True)
class Signatures:
    captions: list[str]
    prompt: str
    type: Literal["signatures"] = "signatures"


Block = Text | Facts | Table | Signatures


@dataclass(frozen=True)
class Section:
    """It starts a page, and its name is on each of its pages and in the bookmarks."""

    name: str
    blocks: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    title: str
    author: str
    language: str
    header: str
    footer: str
    # With `{}` for the page and then for their number.
    numbering: str
    sections: list[Section]
