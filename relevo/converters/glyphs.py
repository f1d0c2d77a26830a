"""What only single letters show, and liteparse's runs of text hide: raised figures, and where bold type ends."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from relevo.converters.lines import Piece
from relevo.converters.markup import superscript

_FIGURES = re.compile(r"[0-9](?:(?:[.,]|\r\n)?[0-9])++")


class Glyphs:
    """Places are on the page as it lies once turned clockwise by `turn`, where it has that width and height."""

    def __init__(self, page: pypdfium2.PdfPage, turn: int, width: float, height: float) -> None:
        self._page, self._text = page, page.get_textpage()
        self._view = (page, 0, 0, round(width), round(height), turn // 90)
        self._raised = list(self._raised_figures())

    def with_marks_raised(self, piece: Piece) -> Piece:
        """45 and its footnote mark 1 come as 451, which is a wrong figure."""
        for base, mark, x, y in self._raised:
            if piece.left - 1 <= x <= piece.right + 1 and piece.top - 1 <= y <= piece.bottom + 1:
                fused = rf"(?<![0-9]){re.escape(base)} ?{re.escape(mark)}(?![0-9])"
                piece = replace(piece, text=re.sub(fused, base + superscript(mark), piece.text, count=1))
        return piece

    def font_near_end(self, piece: Piece) -> str | None:
        """A run is reported in the font of its first letter."""
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDF_DeviceToPage(*self._view, round(0.15 * piece.left + 0.85 * piece.right), round(piece.middle), x, y)
        at = raw.FPDFText_GetCharIndexAtPos(self._text, x, y, piece.size, piece.size / 2)
        name = ctypes.create_string_buffer(256)
        found = at >= 0 and raw.FPDFText_GetFontInfo(self._text, at, name, len(name), None)
        return name.value.decode(errors="replace") if found and name.value else None

    def _raised_figures(self) -> Iterator[tuple[str, str, int, int]]:
        for found in _FIGURES.finditer(self._text.get_text_range(errors="replace")):
            digits = [found.start() + at for at, letter in enumerate(found[0]) if letter.isdigit()]
            first, plain = self._box(digits[0]), len(digits)
            while plain > 1 and _is_higher(self._box(digits[plain - 1]), first):
                plain -= 1
            if plain < len(digits):
                left, bottom, right, top = self._box(digits[plain - 1])
                x, y = ctypes.c_int(), ctypes.c_int()
                raw.FPDF_PageToDevice(*self._view, (left + right) / 2, (bottom + top) / 2, x, y)
                cut = digits[plain] - found.start()
                yield found[0][:cut].replace("\r\n", ""), found[0][cut:].replace("\r\n", ""), x.value, y.value

    def _box(self, at: int) -> tuple[float, ...]:
        index = raw.FPDFText_GetCharIndexFromTextIndex(self._text, at)
        return tuple(self._text.get_charbox(index, loose=True)) if index >= 0 else (0, 0, 0, 0)


def _is_higher(box: tuple[float, ...], first: tuple[float, ...]) -> bool:
    """Raised, yet on the same line. A figure that runs up the page rises too, but not to the right."""
    tall, shift = first[3] - first[1], (box[1] + box[3] - first[1] - first[3]) / 2
    return 0.1 * tall < shift < 0.7 * tall and box[0] > (first[0] + first[2]) / 2
