"""Read a PDF's pages. liteparse gives the text with its places, and most tables."""

import base64
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from liteparse import LiteParse
from liteparse.types import LayoutBlock, ParsedPage, TextItem

from relevo.converters import ocr
from relevo.converters.layout import blocks_of, turned
from relevo.converters.lines import Piece, with_even_sizes
from relevo.converters.markup import one_line
from relevo.converters.page_tables import Grid, placed
from relevo.converters.pages import Block, PageText, Trouble

DIAGONAL = 45
VISION_PIXELS = 1_600
OCR_PIXELS = 2_800
_BOLD = re.compile(r"bold|black|heavy|demi|-medi\b|-mediital|cmbx|sfbx|[-.]bd?i?$", re.IGNORECASE)


def read_pages(path: str, first: int, last: int) -> list[PageText]:
    found = _upright(path, first, last)
    return [
        PageText(number, _blocks(page), _needs_vision(page), sizes_estimated=_is_ocr_layer(page))
        if (page := found.get(number))
        else PageText(number, trouble="damaged")
        for number in range(first, last + 1)
    ]


def render_page(path: str, number: int) -> str:
    page = _parse(path, f"{number}")[number]
    return base64.b64encode(_picture(path, page, VISION_PIXELS / max(page.width, page.height))).decode()


def recognise_page(path: str, number: int, program: str) -> PageText:
    """OCR adds what the page's own text lacks. It never replaces that text, which is exact, unless it is garbled."""
    page = _parse(path, f"{number}")[number]
    scale = OCR_PIXELS / max(page.width, page.height)
    own = [] if _garbled(page) else [_piece(item) for item in page.text_items]
    seen = ocr.recognise(program, _picture(path, page, scale), scale, own)
    trouble: Trouble | None = "doubtful" if seen.doubtful else None
    if own and seen.angle == _main_angle(page):
        blocks = _blocks(_upright(path, number, number)[number], seen.words)
    else:  # A scan that lies on its side may carry an upright stamp.
        blocks = blocks_of(seen.words, page.width if seen.angle % 180 else page.height) + (_blocks(page) if own else [])
    is_scan = sum(len(piece.text) for piece in seen.words) > sum(len(piece.text) for piece in own)
    return PageText(number, blocks, True, "ocr", trouble, sizes_estimated=is_scan)


def _parse(path: str, numbers: str, **options: Any) -> dict[int, ParsedPage]:
    parser = LiteParse(
        ocr_enabled=False,
        quiet=True,
        target_pages=numbers,
        continue_on_page_error=True,
        output_format="markdown",
        extract_blocks=True,
        extract_links=False,
        extract_text_metadata=True,
        extract_content_bounds=True,
        include_complexity=True,
        keep_headers_footers=True,
        **options,
    )
    return {page.page_num: page for page in parser.parse(path).pages}


def _upright(path: str, first: int, last: int) -> dict[int, ParsedPage]:
    pages = _parse(path, f"{first}-{last}")
    turns = [(number, angle) for number, page in pages.items() if (angle := _main_angle(page))]
    if turns:
        pages |= _parse(path, ",".join(str(number) for number, _ in turns), page_orientation_corrections=turns)
    return pages


def _angle(item: TextItem) -> int:
    """A false italic counts as a slight turn, and a diagonal watermark as none of the four."""
    nearest = round(item.rotation / 90) * 90
    return nearest % 360 if abs(item.rotation - nearest) < 25 else DIAGONAL


def _main_angle(page: ParsedPage) -> int:
    letters = Counter({0: 0})
    for item in page.text_items:
        letters[_angle(item)] += len(item.text)
    del letters[DIAGONAL]
    return letters.most_common(1)[0][0]


def _picture(path: str, page: ParsedPage, scale: float) -> bytes:
    return LiteParse(quiet=True, dpi=72 * scale).screenshot(path, page_numbers=[page.page_num])[0].image_bytes


def _garbled(page: ParsedPage) -> bool:
    return page.complexity is not None and page.complexity.is_garbled


def _needs_vision(page: ParsedPage) -> bool:
    facts = page.complexity
    if facts is None or facts.is_garbled:
        return True
    if not facts.text_length:
        return page.content_bounds is not None
    pictured = 1.0 if facts.full_page_image else facts.image_coverage
    if facts.text_length < 200:  # A stamp or a footer on a page that is otherwise a picture, or letters as curves.
        return pictured > 0.03 or "vector-text" in facts.reasons
    return pictured > 0.3 and facts.text_length < 1_500 and not _is_ocr_layer(page)


def _is_ocr_layer(page: ParsedPage) -> bool:
    return page.complexity is not None and "invisible-text-layer" in page.complexity.reasons


def _blocks(page: ParsedPage, recognised: Sequence[Piece] = ()) -> list[Block]:
    by_angle: dict[int, list[Piece]] = defaultdict(list)
    for item in page.text_items:
        if one_line(item.text):
            by_angle[_angle(item)].append(_piece(item))
    pieces = by_angle.pop(0, [])
    if _is_ocr_layer(page):
        pieces = with_even_sizes(pieces)
    # Column names are often printed sideways, so tables take their pick before those are set aside.
    sideways = {piece: angle for angle, others in by_angle.items() for piece in others}
    pieces += [*sideways, *recognised]
    ruled = bool(page.complexity and page.complexity.layout and page.complexity.layout.ruled_table_count)
    for block in page.blocks or []:
        if block.kind == "table" and pieces:
            pieces = placed(_grid(block, median(piece.size for piece in pieces)), pieces, ruled=ruled)
    blocks = blocks_of([piece for piece in pieces if piece.table or piece not in sideways], page.height)
    for angle in sorted(by_angle):
        left = [piece for piece in pieces if not piece.table and sideways.get(piece) == angle]
        upright = [turned(piece, 0 if angle == DIAGONAL else -angle % 360, page.width, page.height) for piece in left]
        blocks += [replace(block, aside=True) for block in blocks_of(upright, max(page.width, page.height))]
    return blocks


def _grid(table: LayoutBlock, size: float) -> Grid:
    rows = [row for row in [table.header or [], *(table.rows or [])] if row]
    grid: Grid = []
    for row in rows:
        # A cell that was split from its neighbour has no box of its own.
        box = next((cell.bbox for cell in row if cell.bbox), table.bbox)
        grid.append([None] * max(map(len, rows)))
        for at, cell in enumerate(row):
            if (box := cell.bbox or box) and (text := one_line(cell.text)):
                grid[-1][at] = Piece(text, box.x, box.x + box.width, box.y, box.y + box.height, size)
    return grid


def _piece(item: TextItem) -> Piece:
    size = item.font_height or item.height / 1.2 or 1
    bold = bool(_BOLD.search(item.font_name or "")) or 600 <= (item.font_weight or 0) <= 700
    return Piece(item.text.strip(), item.x, item.x + item.width, item.y, item.y + item.height, size, bold)
