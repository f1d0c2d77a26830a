"""Draws a `Document` on A4.

Tables are laid out here, because reportlab's own read their cells as markup and slow down as they grow.
"""

import unicodedata
from functools import lru_cache
from typing import Any

from font_roboto import font_files  # type: ignore[import-untyped]
from pydantic import TypeAdapter
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from infra.text import visible
from relevo.packs.timeclock.reports.blocks import Document, Facts, Section, Signatures, Table, Text

_FACES = {name: TTFont(name, font_files[name]) for name in ("Roboto", "RobotoMedium")}
for _face in _FACES.values():
    pdfmetrics.registerFont(_face)
REGULAR, BOLD = _FACES
LEFT, RIGHT, TOP, BOTTOM = 36, A4[0] - 36, A4[1] - 52, 46
WIDTH = RIGHT - LEFT
SIZE, LEADING, PAD = 7.5, 9.2, 3
INK, FAINT, RULE, ACCENT = "#1a1d21", "#5b6470", "#d5d9de", "#1f3a4d"
_FILLS = {"shaded": "#f5f6f8", "marked": "#fdf1dc", "total": "#e6ebf0", "head": ACCENT}
_STYLES = {"title": (BOLD, 15, ACCENT, 0), "heading": (BOLD, 9.5, ACCENT, 10), "note": (REGULAR, 7, FAINT, 4)}
_DOCUMENT = TypeAdapter(Document)


def draw(given: Any, path: str) -> None:
    document = _DOCUMENT.validate_python(given)
    pages = [(section, page) for section in document.sections for page in _Layout(section).pages]
    canvas = Canvas(path, A4, pageCompression=1, initialFontName=REGULAR, lang=document.language)
    canvas.setTitle(document.title)
    canvas.setAuthor(document.author)
    canvas.setCreator("Relevo")
    for number, (section, page) in enumerate(pages):
        if not number or pages[number - 1][0] is not section:
            canvas.bookmarkPage(str(number))
            canvas.addOutlineEntry(visible(section.name), str(number))
        page.margin(TOP + 18, document.header, section.name, 0.5)
        page.margin(BOTTOM - 20, document.footer, document.numbering.format(number + 1, len(pages)), 0.76)
        page.boxes += [(LEFT, TOP + 12, WIDTH, 0.5, RULE), (LEFT, BOTTOM - 10, WIDTH, 0.5, RULE)]
        page.draw(canvas)
    canvas.save()


def printable(text: str) -> str:
    """A letter that the font lacks is given by its code, where a blank would pass unnoticed."""
    letters = _FACES[REGULAR].face.charToGlyph
    return "".join(c if ord(c) in letters else f"[U+{ord(c):04X}]" for c in unicodedata.normalize("NFC", visible(text)))


@lru_cache(maxsize=50_000)
def _lines(text: str, font: str, size: float, width: float) -> list[tuple[str, float]]:
    """Each with its width. A word that is wider than the column is broken."""
    lines: list[str] = []
    measure = _FACES[font].stringWidth
    for paragraph in text.splitlines():
        line = ""
        for word in map(printable, filter(None, paragraph.replace("\t", " ").split(" "))):
            if line and measure(f"{line} {word}", size) <= width:
                line += f" {word}"
                continue
            lines += [line] * bool(line)
            while len(word) > 1 and measure(word, size) > width:
                fits = next(n for n in range(2, len(word) + 1) if measure(word[:n], size) > width) - 1
                lines.append(word[:fits])
                word = word[fits:]
            line = word
        lines += [line] * bool(line)
    return [(line, measure(line, size)) for line in lines]


class _Page:
    def __init__(self) -> None:
        self.boxes: list[tuple[float, float, float, float, str]] = []
        self.texts: list[tuple[float, float, str, tuple[str, float, str]]] = []

    def margin(self, y: float, left: str, right: str, share: float) -> None:
        for text, room, at_right in ((left, WIDTH * share, False), (right, WIDTH * (0.96 - share), True)):
            lines = _lines(text, REGULAR, 7, room)
            for line, width in lines[:1]:
                shown = line + "…" * (len(lines) > 1)
                self.texts.append((RIGHT - width if at_right else LEFT, y, shown, (REGULAR, 7, FAINT)))

    def draw(self, canvas: Any) -> None:
        filled = None
        for x, y, width, height, colour in self.boxes:
            if colour != filled:
                canvas.setFillColor(filled := colour)
            canvas.rect(x, y, width, height, stroke=0, fill=1)
        writer, current = canvas.beginText(), None
        for x, y, text, style in self.texts:
            if style != current:
                writer.setFont(*style[:2])
                writer.setFillColor((current := style)[2])
            writer.setTextOrigin(x, y)
            writer.textLine(text)
        canvas.drawText(writer)
        canvas.showPage()


class _Layout:
    def __init__(self, section: Section) -> None:
        self.pages: list[_Page] = []
        self._turn()
        for block in section.blocks:
            match block:
                case Text():
                    self._text(block)
                case Facts():
                    self._facts(block)
                case Table():
                    self._table(block)
                case Signatures():
                    self._signatures(block)

    def _turn(self) -> None:
        self.page, self.y = _Page(), TOP
        self.pages.append(self.page)

    def _need(self, height: float) -> None:
        if self.y - height < BOTTOM and self.y < TOP:
            self._turn()

    def _write(self, x: float, y: float, width: float, text: str, font: str, size: float, colour: str) -> float:
        """From `y` downwards. Returns where it ends."""
        for line, _ in _lines(text, font, size, width):
            self.page.texts.append((x, y - size, line, (font, size, colour)))
            y -= size * 1.3
        return y

    def _text(self, block: Text) -> None:
        font, size, colour, above = _STYLES[block.style]
        self._need(above + size * 1.3 * len(_lines(block.text, font, size, WIDTH)) + 20 * (block.style == "heading"))
        self.y = self._write(LEFT, self.y - above, WIDTH, block.text, font, size, colour)

    def _facts(self, block: Facts) -> None:
        for start in range(0, len(block.pairs), 3):
            ends = []
            for place, (label, value) in enumerate(block.pairs[start : start + 3]):
                x, width = LEFT + place * WIDTH / 3, WIDTH / 3 - 10
                below = self._write(x, self.y - 5, width, label, REGULAR, 6.5, FAINT)
                ends.append(self._write(x, below, width, value, BOLD, 8.5, INK))
            self.y = min(ends)

    def _table(self, table: Table) -> None:
        given = [width for _, width in table.columns]
        widths = [width or (WIDTH - sum(map(abs, given))) / given.count(0) for width in given]

        def measured(style: str, cells: list[str]) -> tuple[str, list[list[tuple[str, float]]], float]:
            font = BOLD if style in ("head", "total") else REGULAR
            # A figure may use its left padding too, so that a long total stays on one line.
            rooms = (-width - PAD if width < 0 else width - 2 * PAD for width in widths)
            lines = [_lines(cell, font, SIZE, room) for cell, room in zip(cells, rooms, strict=True)]
            return style, lines, max(1, *map(len, lines)) * LEADING + (6 if font == BOLD else 3.8)

        head, rows = measured("head", [label for label, _ in table.columns]), [measured(*row) for row in table.rows]
        whole = sum(height for _, _, height in rows)
        # One that fits on a page is kept on one, unless that would leave this page over half empty.
        self._need(25 + head[2] + (whole if self.y < (TOP + BOTTOM) / 2 and whole < TOP - BOTTOM - 50 else 45))
        for number, row in enumerate(rows):
            # A total never starts a page.
            with_total = sum(after[2] for after in rows[number + 1 : number + 2] if after[0] == "total")
            if number and self.y - row[2] - with_total < BOTTOM:
                self._turn()
            if not number or self.y == TOP:
                self._text(Text("heading", table.title + " (cont.)" * bool(number)))
                self.y -= 2
                self._row(widths, *head)
            self._row(widths, *row)

    def _row(self, widths: list[float], style: str, cells: list[list[tuple[str, float]]], height: float) -> None:
        if fill := _FILLS.get(style):
            self.page.boxes.append((LEFT, self.y - height, WIDTH, height, fill))
        self.page.boxes.append((LEFT, self.y - height, WIDTH, 0.3, RULE))
        bold = style in ("head", "total")
        look, x = (BOLD if bold else REGULAR, SIZE, "#ffffff" if style == "head" else INK), float(LEFT)
        for place, (width, lines) in enumerate(zip(widths, cells, strict=True)):
            apart = PAD * (place > 0 and widths[place - 1] < 0)
            for number, (line, length) in enumerate(lines):
                start = x + PAD + apart if width > 0 else x - width - PAD - length
                self.page.texts.append((start, self.y - 9.1 - bold - number * LEADING, line, look))
            x += abs(width)
        self.y -= height

    def _signatures(self, block: Signatures) -> None:
        width, height = WIDTH / 2 - 8, 56
        self._need(height + 10)
        top = self.y - 10
        for place, caption in enumerate(block.captions):
            x = LEFT + place * (width + 16)
            self.page.boxes += [(x, top - height, width, height, RULE)]
            self.page.boxes += [(x + 0.6, top - height + 0.6, width - 1.2, height - 1.2, "#ffffff")]
            self._write(x + 6, top - 4, width - 12, caption, BOLD, SIZE, INK)
            self._write(x + 6, top - height + 12, width - 12, block.prompt, REGULAR, 6.5, FAINT)
        self.y = top - height
