"""A PDF page's own text into blocks. liteparse gives the words with their places, and most tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from liteparse.types import LayoutBlock, ParsedPage, TextItem, VectorLine

from relevo.converters.glyphs import Glyphs
from relevo.converters.layout import blocks_of, turned
from relevo.converters.library_tables import Grid, placed
from relevo.converters.lines import Piece, with_even_sizes
from relevo.converters.markup import one_line
from relevo.converters.open_tables import with_banded_tables
from relevo.converters.pages import Block

DIAGONAL = 45
_PASSWORD_FIELD = 1 << 13
_BOLD = re.compile(r"bold|black|heavy|demi|-medi\b|-mediital|cmbx|sfbx|[-.]bd?i?$", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|cmti|sfti|[-.]it?$", re.IGNORECASE)


def is_ocr_layer(page: ParsedPage) -> bool:
    return page.complexity is not None and "invisible-text-layer" in page.complexity.reasons


def angle_of(item: TextItem) -> int:
    """A false italic is reported as a slight turn, and a diagonal watermark is none of the four."""
    nearest = round(item.rotation / 90) * 90
    return nearest % 360 if abs(item.rotation - nearest) < 25 else DIAGONAL


def piece_of(item: TextItem) -> Piece:
    font, size = item.font_name or "", item.font_height or item.height / 1.2 or 1
    bold = bool(_BOLD.search(font)) or item.font_weight == 700
    # The word after a drop capital is reported as tall as the capital.
    height = size if item.height > 2.5 * size and not angle_of(item) else item.height
    right, bottom = item.x + item.width, item.y + height
    return Piece(item.text.strip(), item.x, right, item.y, bottom, size, bold, bool(_ITALIC.search(font)))


def text_blocks(page: ParsedPage, glyphs: Glyphs, recognised: Sequence[Piece]) -> list[Block]:
    items = [(piece_of(item), angle_of(item)) for item in page.text_items if one_line(item.text)]
    pieces = [piece for piece, angle in items if not angle]
    pieces = with_even_sizes(pieces) if is_ocr_layer(page) else [_checked(piece, glyphs) for piece in pieces]
    sideways = {piece: angle for piece, angle in items if angle}
    size = median([piece.size for piece in (*pieces, *recognised)] or [10])
    added = [*recognised, *_answers(page, pieces, size)]
    drawn = page.vector_graphics.lines if page.vector_graphics else []
    across = [(min(r.x1, r.x2), max(r.x1, r.x2), r.y1) for r in drawn if abs(r.x1 - r.x2) > 10 * size]
    # The library's cells know nothing of what was filled in or recognised among them.
    found = [block for block in page.blocks or [] if block.kind == "table" and not _holds_any(block, added)]
    grids = [block for block in found if _has_grid(block, drawn)]
    # Column names are often printed sideways, so grids take their pick before those are set aside.
    pieces += [*added, *sideways]
    for block in grids:
        pieces = placed(_grid(block, size, glyphs), pieces, ruled=True)
    loose = [piece for piece in pieces if not piece.table and piece in sideways]
    pieces = with_banded_tables([piece for piece in pieces if piece.table or piece not in sideways], across) + loose
    for block in found:
        if block not in grids:
            pieces = placed(_grid(block, size, glyphs), pieces, ruled=False)
    upright = [piece for piece in pieces if piece.table or piece not in sideways]
    blocks = blocks_of(_with_bullets(upright, page), page.height)
    for angle in sorted(set(sideways.values())):
        loose = [piece for piece in pieces if not piece.table and sideways.get(piece) == angle]
        upright = [turned(piece, 0 if angle == DIAGONAL else -angle % 360, page.width, page.height) for piece in loose]
        blocks += [replace(block, aside=True) for block in blocks_of(upright, max(page.width, page.height))]
    return blocks


def _checked(piece: Piece, glyphs: Glyphs) -> Piece:
    font = glyphs.font_near_end(piece) if piece.bold and " " in piece.text else None
    if font and not _BOLD.search(font) and not _ITALIC.search(font):
        piece = replace(piece, bold=False)
    return glyphs.with_marks_raised(piece)


def _has_grid(table: LayoutBlock, drawn: list[VectorLine]) -> bool:
    box = table.bbox
    return box is not None and any(
        abs(line.x1 - line.x2) < 1
        and box.x + 10 < line.x1 < box.x + box.width - 10
        and min(max(line.y1, line.y2), box.y + box.height) - max(min(line.y1, line.y2), box.y) > 8
        for line in drawn
    )


def _with_bullets(pieces: list[Piece], page: ParsedPage) -> list[Piece]:
    """Browsers draw a list's bullets as shapes."""
    shapes = page.vector_graphics.shapes if page.vector_graphics else []
    dots = [shape.bbox for shape in shapes if 2 < shape.bbox[2] < 7 and abs(shape.bbox[2] - shape.bbox[3]) < 1]

    def follows_dot(piece: Piece) -> bool:
        return any(
            piece.top < y + tall / 2 < piece.bottom and 0 < piece.left - x < 1.5 * piece.size for x, y, _, tall in dots
        )

    is_chart = len(dots) > 100
    return [
        replace(p, text=f"• {p.text}") if not is_chart and len(p.text) > 3 and follows_dot(p) else p for p in pieces
    ]


def _holds_any(table: LayoutBlock, pieces: list[Piece]) -> bool:
    box = table.bbox
    return box is not None and any(
        box.y < piece.middle < box.y + box.height and piece.overlap(box.x, box.x + box.width) > 0 for piece in pieces
    )


def _answers(page: ParsedPage, printed: list[Piece], size: float) -> Iterator[Piece]:
    """What was filled into a form, unless the page shows it as text too."""
    for field in page.form_fields or []:
        text = one_line(", ".join(field.selected_options) or field.value or "")
        if field.type in ("checkbox", "radio"):
            text = "☑" if field.checked else "☐"
        if not text or not (box := field.rect) or (field.type == "text" and field.field_flags & _PASSWORD_FIELD):
            continue
        middle, right = box.y + box.height / 2, box.x + box.width
        within = [p.text for p in printed if p.overlap(box.x, right) > 0 and abs(p.middle - middle) < box.height / 2]
        if "".join(text.split()) not in "".join("".join(within).split()):
            right = min(right, box.x + size * len(text))
            yield Piece(text, box.x + size / 4, right, middle - size / 2, middle + size / 2, size)


def _grid(table: LayoutBlock, size: float, glyphs: Glyphs) -> Grid:
    rows = [row for row in [table.header or [], *(table.rows or [])] if row]
    width = max(map(len, rows), default=0)
    grid: Grid = []
    for row in rows:
        # A cell that was split from its neighbour has no box of its own.
        box = next((cell.bbox for cell in row if cell.bbox), table.bbox)
        grid.append([None] * width)
        for at, cell in enumerate(row):
            if (box := cell.bbox or box) and (text := one_line(cell.text)):
                piece = Piece(text, box.x, box.x + box.width, box.y, box.y + box.height, size)
                grid[-1][at] = glyphs.with_marks_raised(piece)
    return grid
