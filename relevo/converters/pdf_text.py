"""A PDF page's own text into blocks. liteparse gives the words with their places, and most tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from liteparse.types import LayoutBlock, ParsedPage, TextItem

from relevo.converters.layout import blocks_of, turned
from relevo.converters.lines import Piece, with_even_sizes
from relevo.converters.markup import one_line
from relevo.converters.page_tables import Grid, placed
from relevo.converters.pages import Block
from relevo.converters.raised import Raised, with_marks_raised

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


def text_blocks(page: ParsedPage, figures: list[Raised], recognised: Sequence[Piece]) -> list[Block]:
    items = [(with_marks_raised(piece_of(item), figures), angle_of(item)) for item in page.text_items]
    sideways = {piece: angle for piece, angle in items if angle and piece.text}
    pieces = [piece for piece, angle in items if not angle and one_line(piece.text)]
    # Column names are often printed sideways, so tables take their pick before those are set aside.
    pieces = [*(with_even_sizes(pieces) if is_ocr_layer(page) else pieces), *sideways, *recognised]
    size = median([piece.size for piece in pieces] or [10])
    ruled = bool(page.complexity and page.complexity.layout and page.complexity.layout.ruled_table_count)
    answers = list(_answers(page, pieces, size))
    for block in page.blocks or []:
        # The library's cells know nothing of what was filled in or recognised among them.
        if block.kind == "table" and not _holds_any(block, [*answers, *recognised]):
            pieces = placed(_grid(block, size, figures), pieces, ruled=ruled)
    blocks = blocks_of([*(piece for piece in pieces if piece.table or piece not in sideways), *answers], page.height)
    for angle in sorted(set(sideways.values())):
        loose = [piece for piece in pieces if not piece.table and sideways.get(piece) == angle]
        upright = [turned(piece, 0 if angle == DIAGONAL else -angle % 360, page.width, page.height) for piece in loose]
        blocks += [replace(block, aside=True) for block in blocks_of(upright, max(page.width, page.height))]
    return blocks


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


def _grid(table: LayoutBlock, size: float, figures: list[Raised]) -> Grid:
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
                grid[-1][at] = with_marks_raised(piece, figures)
    return grid
