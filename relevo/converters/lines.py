"""Pieces of print, from a PDF's own text or from OCR, into lines. Places are points from the page's top left."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from relevo.converters.markup import superscript
from relevo.converters.pages import Block

# In ems. Justified text stretches a space this far only in very narrow columns.
CELL_GAP = 1.2


@dataclass(frozen=True, slots=True)
class Piece:
    """A word, a run of words or a line. With `table` set, the place of a whole table."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    size: float
    bold: bool = False
    italic: bool = False
    table: Block | None = None
    cells: tuple["Piece", ...] = ()
    """Of a line: its parts between wide gaps, from left to right."""

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def overlap(self, left: float, right: float) -> float:
        return min(self.right, right) - max(self.left, left)


def lines_of(pieces: Sequence[Piece]) -> list[Piece]:
    rows: list[list[Piece]] = []
    main = None
    for piece in sorted(pieces, key=lambda piece: (piece.middle, piece.left)):
        is_level = main and piece.middle - main.middle < 0.55 * max(main.size, piece.size)
        if main and is_level and not main.table and not piece.table:
            rows[-1].append(piece)
            main = max(main, piece, key=lambda other: other.right - other.left)
        else:
            rows.append([main := piece])
    return [row[0] if row[0].table else _line(row) for row in rows]


def _line(pieces: list[Piece]) -> Piece:
    pieces = sorted(pieces, key=lambda piece: piece.left)
    groups = [[pieces[0]]]
    for before, piece in pairwise(pieces):
        if piece.left - before.right > CELL_GAP * max(before.size, piece.size):
            groups.append([])
        groups[-1].append(piece)
    cells = tuple(map(_joined, groups))
    return replace(_joined(cells), cells=cells)


def _joined(pieces: Sequence[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    letters = "".join(piece.text for piece in pieces)
    directions = Counter(() if letters.isascii() else map(unicodedata.bidirectional, letters))
    ordered = pieces[::-1] if directions["R"] + directions["AL"] > directions["L"] else pieces
    text = ordered[0].text + "".join(_following(before, piece) for before, piece in pairwise(ordered))
    main = max(pieces, key=lambda piece: len(piece.text))
    # A heading often has its number in bold and its name in italics.
    stressed = sum(len(piece.text) for piece in pieces if piece.bold or piece.italic) > 0.9 * len(letters)
    bold, right = stressed and ordered[0].bold, max(piece.right for piece in pieces)
    return Piece(text, pieces[0].left, right, main.top, main.bottom, main.size, bold, stressed and not bold)


def _following(before: Piece, piece: Piece) -> str:
    is_apart = max(piece.left - before.right, before.left - piece.right) > 0.1 * min(before.size, piece.size)
    if is_apart:
        return f" {piece.text}"
    return superscript(piece.text) if piece.size < 0.85 * before.size and piece.middle < before.middle else piece.text


def with_initials_joined(pieces: list[Piece]) -> list[Piece]:
    """A capital that is several lines tall belongs to the first of them."""
    for initial in [piece for piece in pieces if len(piece.text) == 1 and piece.text.isupper()][:20]:
        beside = [
            piece
            for piece in pieces
            if piece.size < initial.size / 2
            and initial.top - piece.size < piece.middle < initial.bottom
            and -piece.size < piece.left - initial.right < piece.size
        ]
        if len(beside) > 1:
            first = min(beside, key=lambda piece: piece.top)
            whole = replace(first, text=initial.text + first.text, left=initial.left)
            pieces = [whole if piece is first else piece for piece in pieces if piece is not initial]
    return pieces


def with_even_sizes(pieces: list[Piece]) -> list[Piece]:
    """OCR only estimates the size of type, so small differences on a page mean nothing."""
    sizes = sorted(piece.size for piece in pieces for _ in piece.text)
    usual = sizes[len(sizes) // 2] if sizes else 0
    return [replace(piece, size=usual) if 0.5 * usual < piece.size < 1.5 * usual else piece for piece in pieces]
