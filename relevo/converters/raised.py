"""Raised figures in a PDF. The text layer runs 45 and its footnote mark 1 together, and 451 is a wrong figure."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pypdfium2
from pypdfium2 import raw

from relevo.converters.lines import Piece
from relevo.converters.markup import superscript

_FIGURES = re.compile(r"[0-9](?:(?:[.,]|\r\n)?[0-9])++")


@dataclass(frozen=True)
class Raised:
    """`x` and `y` are the middle of the last figure that is not raised."""

    base: str
    mark: str
    x: float
    y: float


def raised_figures(page: pypdfium2.PdfPage, turn: int, width: float, height: float) -> Iterator[Raised]:
    """Placed on the page as it lies once turned clockwise, where it has that width and height."""
    text = page.get_textpage()
    for found in _FIGURES.finditer(text.get_text_range(errors="replace")):
        digits = [found.start() + at for at, letter in enumerate(found[0]) if letter.isdigit()]
        first = _glyph(text, digits[0])
        plain = len(digits)
        while plain > 1 and _is_higher(_glyph(text, digits[plain - 1]), first):
            plain -= 1
        if plain < len(digits):
            left, bottom, right, top = _glyph(text, digits[plain - 1])
            x, y = ctypes.c_int(), ctypes.c_int()
            middle = (left + right) / 2, (bottom + top) / 2
            raw.FPDF_PageToDevice(page, 0, 0, round(width), round(height), turn // 90, *middle, x, y)
            cut = digits[plain] - found.start()
            yield Raised(found[0][:cut].replace("\r\n", ""), found[0][cut:].replace("\r\n", ""), x.value, y.value)


def _glyph(text: pypdfium2.PdfTextPage, at: int) -> tuple[float, ...]:
    return tuple(text.get_charbox(raw.FPDFText_GetCharIndexFromTextIndex(text, at), loose=True))


def _is_higher(glyph: tuple[float, ...], first: tuple[float, ...]) -> bool:
    tall = first[3] - first[1]
    shift = (glyph[1] + glyph[3] - first[1] - first[3]) / 2
    return 0.1 * tall < shift < 0.7 * tall and glyph[0] > first[0]


def with_marks_raised(piece: Piece, figures: list[Raised]) -> Piece:
    for figure in figures:
        if piece.left - 1 <= figure.x <= piece.right + 1 and piece.top - 1 <= figure.y <= piece.bottom + 1:
            fused = rf"(?<![0-9]){re.escape(figure.base)} ?{re.escape(figure.mark)}(?![0-9])"
            piece = replace(piece, text=re.sub(fused, figure.base + superscript(figure.mark), piece.text, count=1))
    return piece
