"""Read a PDF's pages, and tell which of them are pictures."""

import base64
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pypdfium2
from liteparse import LiteParse
from liteparse.types import ParsedPage

from relevo.converters import ocr
from relevo.converters.glyphs import Glyphs
from relevo.converters.layout import blocks_of
from relevo.converters.lines import Piece
from relevo.converters.pages import Block, PageText, Trouble
from relevo.converters.pdf_text import DIAGONAL, angle_of, is_ocr_layer, piece_of, text_blocks

# Along the longer side.
VISION_PIXELS = 1_600


def read_pages(path: str, first: int, last: int) -> list[PageText]:
    document, found = pypdfium2.PdfDocument(path), _parse(path, f"{first}-{last}")
    return [
        PageText(number, _blocks(path, document, page), _needs_vision(page), sizes_estimated=is_ocr_layer(page))
        if (page := found.get(number))
        else PageText(number, trouble="damaged")
        for number in range(first, min(last, len(document)) + 1)
    ]


def render_page(path: str, number: int) -> str:
    page = _parse(path, f"{number}")[number]
    renderer = LiteParse(quiet=True, render_form_fields=True, dpi=72 * VISION_PIXELS / max(page.width, page.height))
    return base64.b64encode(renderer.screenshot(path, page_numbers=[number])[0].image_bytes).decode()


def recognise_page(path: str, number: int, program: str) -> PageText:
    """OCR adds what the page's own text lacks. It never replaces that text, which is exact, unless it is garbled."""
    document, page = pypdfium2.PdfDocument(path), _parse(path, f"{number}")[number]
    own = [] if page.complexity and page.complexity.is_garbled else [piece_of(item) for item in page.text_items]
    seen = ocr.recognise(program, document[number - 1], own)
    if own and seen.angle == _main_angle(page):
        blocks = _blocks(path, document, page, seen.words)
    else:  # A scan that lies on its side may carry an upright stamp.
        blocks = blocks_of(seen.words, page.width if seen.angle % 180 else page.height)
        blocks += _blocks(path, document, page) if own else []
    trouble: Trouble | None = "doubtful" if seen.doubtful else None
    is_scan = sum(len(piece.text) for piece in seen.words) > sum(len(piece.text) for piece in own)
    return PageText(number, blocks, True, "ocr", trouble, sizes_estimated=is_scan or is_ocr_layer(page))


def _parse(path: str, numbers: str, **options: Any) -> dict[int, ParsedPage]:
    parser = LiteParse(
        ocr_enabled=False,
        quiet=True,
        target_pages=numbers,
        continue_on_page_error=True,
        preserve_very_small_text=True,
        extract_blocks=True,
        extract_links=False,
        extract_vector_graphics=True,
        extract_form_fields=True,
        extract_text_metadata=True,
        extract_content_bounds=True,
        include_complexity=True,
        keep_headers_footers=True,
        output_format="markdown",
        **options,
    )
    return {page.page_num: page for page in parser.parse(path).pages}


def _blocks(path: str, document: pypdfium2.PdfDocument, page: ParsedPage, seen: Sequence[Piece] = ()) -> list[Block]:
    number = page.page_num
    if angle := _main_angle(page):
        page = _parse(path, f"{number}", page_orientation_corrections=[(number, angle)])[number]
    return text_blocks(page, Glyphs(document[number - 1], -angle % 360, page.width, page.height), seen)


def _main_angle(page: ParsedPage) -> int:
    letters = Counter({0: 0})
    for item in page.text_items:
        letters[angle_of(item)] += len(item.text)
    del letters[DIAGONAL]
    return letters.most_common(1)[0][0]


def _needs_vision(page: ParsedPage) -> bool:
    facts = page.complexity
    if facts is None or facts.is_garbled:
        return True
    if not facts.text_length:
        return page.content_bounds is not None
    pictured = 1.0 if facts.full_page_image else facts.image_coverage
    if facts.text_length < 200:  # A stamp or a footer on a page that is otherwise a picture, or letters as curves.
        return pictured > 0.03 or "vector-text" in facts.reasons
    return pictured > 0.3 and facts.text_length < 1_500 and not is_ocr_layer(page)
