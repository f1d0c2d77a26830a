"""Read a PDF's pages. liteparse finds the reading order and the tables; paragraphs are rebuilt from its lines."""

import base64
import heapq
import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from liteparse import LiteParse
from liteparse.types import LayoutBlock, ParsedPage, TextItem

from relevo.converters import ocr
from relevo.converters.markup import one_line
from relevo.converters.pages import Block, PageText
from relevo.converters.paragraphs import Line, paragraphs

VISION_PIXELS = 1_600
OCR_PIXELS = 2_800
_BOLD = re.compile(r"bold|black|heavy|demi|-medi\b|-mediital|cmbx|sfbx|[-.]bd?i?$", re.IGNORECASE)


def read_pages(path: str, first: int, last: int) -> list[PageText]:
    found = _upright(path, first, last)
    return [
        PageText(number, _blocks(found[number]), _needs_vision(found[number]))
        if number in found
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
    own = [] if _garbled(page) else page.text_items
    taken = [(item.x, item.y, item.x + item.width, item.y + item.height) for item in own]
    seen, doubtful = ocr.recognise(program, _picture(path, page, scale), scale, taken)
    blocks = _blocks(_upright(path, number, number)[number]) if own else []
    blocks = list(heapq.merge(blocks, seen, key=lambda block: block.top))
    return PageText(number, blocks, True, "ocr", "doubtful" if doubtful else None)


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
    return round(item.rotation / 90) % 4 * 90


def _main_angle(page: ParsedPage) -> int:
    letters = Counter({0: 0})
    for item in page.text_items:
        letters[_angle(item)] += len(item.text)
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
    return pictured > 0.3 and facts.text_length < 1_500 and "invisible-text-layer" not in facts.reasons


def _blocks(page: ParsedPage) -> list[Block]:
    found = [block for block in page.blocks or [] if block.text_item_indices]
    placed = {at for block in found for at in block.text_item_indices}
    found.append(LayoutBlock("paragraph", text_item_indices=sorted(set(range(len(page.text_items))) - placed)))
    blocks: list[Block] = []
    used: set[int] = set()
    for is_table, run in groupby(enumerate(found), lambda pair: pair[1].kind == "table"):
        lines = []
        for group, block in run:
            items = [page.text_items[at] for at in block.text_item_indices if at not in used]
            used.update(block.text_item_indices)
            if is_table:
                blocks.append(_table(block, page.height))
            else:
                lines += [replace(line, group=group) for line in _lines(items)]
        blocks += paragraphs(lines, page.height)
    return blocks


def _table(block: LayoutBlock, page_height: float) -> Block:
    rows = [[one_line(cell.text) for cell in row] for row in [block.header or [], *(block.rows or [])] if row]
    box = block.bbox
    if box is None:
        return Block("table", rows=rows)
    top, bottom = round(box.y / page_height, 4), round((box.y + box.height) / page_height, 4)
    return Block("table", rows=rows, top=top, bottom=bottom, edges=[round(box.x), round(box.x + box.width)])


def _size(item: TextItem) -> float:
    return item.font_height or item.height / 1.2


def _lines(items: list[TextItem]) -> list[Line]:
    rows: list[list[TextItem]] = []
    for item in sorted((item for item in items if one_line(item.text)), key=lambda item: item.y + item.height / 2):
        main = max(rows[-1], key=lambda other: other.width) if rows else item
        apart = abs(item.y + item.height / 2 - main.y - main.height / 2)
        if rows and apart < 0.55 * max(_size(main), _size(item)) and _angle(main) == _angle(item):
            rows[-1].append(item)
        else:
            rows.append([item])
    return [_line(row) for row in rows]


def _line(items: list[TextItem]) -> Line:
    letters = "".join(item.text for item in items)
    directions = Counter(() if letters.isascii() else map(unicodedata.bidirectional, letters))
    items = sorted(items, key=lambda item: item.x, reverse=directions["R"] + directions["AL"] > directions["L"])
    text = items[0].text
    for before, item in pairwise(items):
        gap = max(item.x - before.x - before.width, before.x - item.x - item.width)
        # A raised or lowered figure must not become one more digit of the number before it.
        figures = text[-1].isdigit() and item.text[0].isdigit() and abs(_size(item) - _size(before)) > 1
        text += (" " if gap > 0.12 * _size(item) or figures else "") + item.text
    main = max(items, key=lambda item: len(item.text))
    bold = sum(len(item.text) for item in items if _is_bold(item))
    left, right = min(item.x for item in items), max(item.x + item.width for item in items)
    return Line(text.strip(), left, right, main.y, main.y + main.height, _size(main), bold > 0.9 * len(letters))


def _is_bold(item: TextItem) -> bool:
    return bool(_BOLD.search(item.font_name or "")) or (item.font_weight or 0) >= 600
