"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from dataclasses import replace

from relevo.converters.pages import Block, PageText

BAND = 0.13
TABLE_BAND = 0.22
# Pages apart that two copies may be, so that headers of odd pages and of one chapter count.
NEAR_PAGES = 4
_NUMBER = re.compile(r"\d{1,6}")
_PAGE_NUMBER = re.compile(
    r"[-–—|\[( ]*(?:(?:p[aá]g(?:ina|e)?|p|hoja|seite)\.?:? ?\d{1,4}|\d{1,3}|[ivx]{1,5})"
    r"(?: ?(?:/|de|of|von) ?\d{1,4})?[-–—|\]). ]*",
    re.IGNORECASE,
)
_DOWNLOAD_STAMP = re.compile(r"download(?:ed (?:from|on|by)| date)|descargado (?:de|el|por|para)\b", re.IGNORECASE)

Place = tuple[int, int]


def without_margins(pages: list[PageText], body_size: float) -> list[PageText]:
    copies: dict[tuple[str, bool], list[tuple[Place, Block]]] = defaultdict(list)
    for page in pages:
        for at, block in enumerate(page.blocks):
            if block.aside or _in_band(block):
                copies[_NUMBER.sub("#", _words(block)), block.top < 0.5].append(((page.number, at), block))
    dropped = {place for alike in copies.values() for place in _running(alike, len(pages), body_size)}
    dropped |= _numbered_lines(pages, body_size)
    trimmed = []
    for page in pages:
        kept = [b for at, b in enumerate(page.blocks) if (page.number, at) not in dropped and not _is_stamp(b)]
        trimmed.append(replace(page, blocks=[block for block in kept if not _is_page_number(block, kept)]))
    return trimmed


def _words(block: Block) -> str:
    return "".join((block.text or " ".join(cell for row in block.rows for cell in row)).casefold().split())


def _in_band(block: Block) -> bool:
    band = TABLE_BAND if block.kind == "table" else BAND
    return block.bottom < band or block.top > 1 - band


def _running(alike: list[tuple[Place, Block]], page_count: int, body_size: float) -> list[Place]:
    """Of blocks that differ only in their numbers, those that are furniture."""
    found = [
        (place, block)
        for at, (place, block) in enumerate(alike)
        if any(_repeats(place, block, *other, body_size) for other in alike[max(0, at - 8) : at + 9])
    ]
    if len(found) < min(3, max(2, page_count)):
        return []
    # A title or a box of details that every page repeats is still worth reading once.
    first = found[0][1] if found else None
    keep_first = first is not None and (first.kind == "table" or first.size > 1.3 * body_size)
    return [place for place, _ in found[keep_first:]]


def _repeats(place: Place, block: Block, other_place: Place, other: Block, body_size: float) -> bool:
    apart = other_place[0] - place[0]
    if not 0 < abs(apart) <= NEAR_PAGES or abs(block.top - other.top) > 0.012:
        return False
    pairs = zip(_NUMBER.findall(_words(block)), _NUMBER.findall(_words(other)), strict=False)
    changes = {int(theirs) - int(ours) for ours, theirs in pairs} - {0}
    return not changes or (changes == {apart} and not block.bold and block.size <= body_size)


def _numbered_lines(pages: list[PageText], body_size: float) -> set[Place]:
    """Outermost lines whose number rises with the page's, whatever their words: each chapter has its own."""
    series: dict[tuple[int, int], list[Place]] = defaultdict(list)
    for page in pages:
        for at, block in enumerate(page.blocks):
            is_plain = block.lines == 1 and block.size <= 1.15 * body_size
            if block.folio is not None and is_plain and _in_band(block) and _is_outermost(block, page.blocks):
                series[block.folio - page.number, round(block.top * 50)].append((page.number, at))
    return {place for places in series.values() if len(places) >= max(3, len(pages) // 4) for place in places}


def _is_stamp(block: Block) -> bool:
    at_edge = block.aside or block.bottom < 0.05 or block.top > 0.95
    return at_edge and block.lines == 1 and bool(_DOWNLOAD_STAMP.match(block.text))


def _is_outermost(block: Block, page: list[Block]) -> bool:
    others = [other for other in page if other is not block and not other.aside]
    if block.top > 0.5:
        return all(other.top < block.bottom for other in others)
    return all(other.bottom > block.top for other in others)


def _is_page_number(block: Block, page: list[Block]) -> bool:
    if not _PAGE_NUMBER.fullmatch(block.text) or BAND < block.top < 0.8:
        return False
    # A figure right under its label is a value.
    is_apart = all(other.bottom < block.top - 0.008 or other.bottom > block.top for other in page)
    return is_apart and _is_outermost(block, page)
