"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from relevo.converters.pages import Block, PageText

BAND = 0.13
OUTER_BAND = 0.07
TABLE_BAND = 0.22
# Pages apart that two copies may be, so that headers of odd pages and of one chapter count.
NEAR_PAGES = 4
_NUMBER = re.compile(r"\d{1,6}")
_PAGE_NUMBER = re.compile(
    r"[-–—|\[( ]*(?:(?:p[aá]g(?:ina|e)?|p|hoja|seite)\.?:? ?\d{1,4}|\d{1,3}|[ivx]{1,5})"
    r"(?: ?(?:/|de|of|von) ?\d{1,4})?[-–—|\]). ]*",
    re.IGNORECASE,
)
_SAYS_PAGE = re.compile(
    r"(?:^|[-–—|·,.] )(?:p[aá]g(?:ina|e)?|hoja)\.?:? ?\d+(?: ?(?:/|de|of) ?\d+)?(?:$| [-–—|·])"
    r"|\b(?:p[aá]g(?:ina|e)?|hoja)\.?:? ?\d+ ?(?:/|de|of) ?\d|\bp[aá]g\. ?\d+$|[-–—|·] \d+$|^\d+ [|·]",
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
    dropped -= _among_the_text(pages, dropped)
    # Where little else is printed, what repeats is the content.
    others = [any((page.number, at) not in dropped for at in range(len(page.blocks))) for page in pages if page.blocks]
    if sum(others) * 2 < len(others):
        dropped = set()
    dropped |= _numbered_lines(pages, body_size)
    trimmed = []
    for page in pages:
        kept = [b for at, b in enumerate(page.blocks) if (page.number, at) not in dropped and not _is_stamp(b, page)]
        trimmed.append(replace(page, blocks=[block for block in kept if not _is_page_number(block, kept)]))
    return trimmed


def _words(block: Block) -> str:
    return "".join((block.text or " ".join(cell for row in block.rows for cell in row)).casefold().split())


def _in_band(block: Block) -> bool:
    band = TABLE_BAND if block.kind == "table" else BAND
    is_rest_of_paragraph = block.text[:1].islower() and " " in block.text and _is_inner(block)
    return (block.bottom < band or block.top > 1 - band) and not is_rest_of_paragraph


def _running(alike: list[tuple[Place, Block]], page_count: int, body_size: float) -> list[Place]:
    """Of blocks that differ only in their numbers, those that are furniture."""
    found = [
        (place, block)
        for at, (place, block) in enumerate(alike)
        if any(_repeats(place, block, *other, body_size) for other in alike[max(0, at - 8) : at + 9])
    ]
    if len(found) < min(3, max(2, page_count)):
        return []
    # A title, a box of details, or a line as far in as the text itself is still worth reading once.
    first = found[0][1]
    keep_first = first.kind == "table" or (first.size > 1.3 * body_size and not first.aside) or _is_inner(first)
    return [place for place, _ in found[keep_first:]]


def _has_folio(block: Block) -> bool:
    return block.folio is not None or bool(_SAYS_PAGE.search(block.text) or _PAGE_NUMBER.fullmatch(block.text))


def _repeats(place: Place, block: Block, other_place: Place, other: Block, body_size: float) -> bool:
    apart = other_place[0] - place[0]
    if not 0 < abs(apart) <= NEAR_PAGES or abs(block.top - other.top) > 0.012:
        return False
    pairs = zip(_NUMBER.findall(_words(block)), _NUMBER.findall(_words(other)), strict=False)
    changes = {int(theirs) - int(ours) for ours, theirs in pairs} - {0}
    # "Exercise 3" at the top of page 3 rises with the page too.
    is_furniture = block.kind == "table" or _has_folio(block) or (block.size < body_size and not block.bold)
    return not changes or (changes == {apart} and is_furniture)


def _among_the_text(pages: list[PageText], repeated: set[Place]) -> set[Place]:
    """Repeated lines at a height where other pages have their text are text."""
    used: Counter[int] = Counter()
    for page in pages:
        text = [b for at, b in enumerate(page.blocks) if (page.number, at) not in repeated and not b.aside]
        used.update(
            {step for block in text for step in range(max(0, int(block.top * 100)), min(100, int(block.bottom * 100)))}
        )
    return {
        (page.number, at)
        for page in pages
        for at, block in enumerate(page.blocks)
        if (page.number, at) in repeated
        and _is_inner(block)
        and used[int((block.top + block.bottom) * 50)] >= max(2, len(pages) / 6)
    }


def _is_inner(block: Block) -> bool:
    """As far in as text may be, with nothing to show that it is furniture."""
    return block.top > OUTER_BAND and block.bottom < 1 - OUTER_BAND and not block.aside and not _has_folio(block)


def _numbered_lines(pages: list[PageText], body_size: float) -> set[Place]:
    """Outermost lines whose number rises with the page's, whatever their words: each chapter has its own."""
    series: dict[tuple[int, int], list[Place]] = defaultdict(list)
    for page in pages:
        for at, block in enumerate(page.blocks):
            is_plain = block.lines == 1 and block.size <= 1.15 * body_size
            if block.folio is not None and is_plain and _in_band(block) and _is_outermost(block, page.blocks):
                series[block.folio - page.number, round(block.top * 50)].append((page.number, at))
    return {place for places in series.values() if len(places) >= max(3, len(pages) // 4) for place in places}


def _is_stamp(block: Block, page: PageText) -> bool:
    """What one page is enough to show: a line at the paper's very edge, with the page's number or a download's date."""
    at_edge = block.aside or block.bottom < 0.05 or block.top > 0.945
    return at_edge and block.lines == 1 and (block.folio == page.number or bool(_DOWNLOAD_STAMP.match(block.text)))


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
