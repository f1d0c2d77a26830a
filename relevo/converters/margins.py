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

Place = tuple[int, int]


def without_margins(pages: list[PageText], body_size: float) -> list[PageText]:
    copies: dict[tuple[str, bool], list[tuple[Place, Block]]] = defaultdict(list)
    for page in pages:
        for at, block in enumerate(page.blocks):
            if _in_band(block):
                copies[_NUMBER.sub("#", _words(block)), block.top < 0.5].append(((page.number, at), block))
    dropped = {place for alike in copies.values() for place in _running(alike, len(pages), body_size)}
    trimmed = []
    for page in pages:
        kept = [block for at, block in enumerate(page.blocks) if (page.number, at) not in dropped]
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


def _is_page_number(block: Block, page: list[Block]) -> bool:
    if block.kind != "text" or not _PAGE_NUMBER.fullmatch(block.text):
        return False
    others = [other for other in page if other is not block]
    lowest = block.top > 0.8 and all(other.top < block.bottom for other in others)
    return lowest or (block.bottom < BAND and all(other.bottom > block.top for other in others))
