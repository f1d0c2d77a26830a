"""Reading order: down the page, and where a white gutter parts columns of text, one column after another."""

from collections.abc import Iterator
from statistics import median

from relevo.converters.lines import Piece, lines_of

# In ems.
MIN_GUTTER = 0.7
SECTION_GAP = 3.5
# A line of a column has at least this many characters. What is shorter is a label or a cell, and is read across.
COLUMN_CHARACTERS = 18
MAX_DEPTH = 8

Gap = tuple[float, float]


def in_reading_order(pieces: list[Piece], depth: int = 0) -> Iterator[list[Piece]]:
    """Runs of lines, each within one column."""
    if not pieces:
        return
    em = median(piece.size for piece in pieces)
    strips = _strips(pieces)
    plain: list[Piece] = []
    at = 0
    while at < len(strips):
        stop, sides = _columns_from(strips, at, em) if depth < MAX_DEPTH else (len(strips), [])
        if not sides:
            plain += [piece for strip in strips[at:stop] for piece in strip]
            at = stop
            continue
        at = stop
        yield lines_of(plain)
        plain = []
        for side in sides:
            yield from in_reading_order(side, depth + 1)
    yield lines_of(plain)


def _strips(pieces: list[Piece]) -> list[list[Piece]]:
    """The page cut wherever a horizontal line passes between letters."""
    strips: list[list[Piece]] = []
    reach = 0.0
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.size / 4):
        if not strips or piece.top + piece.size / 4 > reach:
            strips.append([])
            reach = piece.top
        strips[-1].append(piece)
        reach = max(reach, piece.bottom - piece.size / 4)
    return strips


def _narrowed(gaps: list[Gap], strip: list[Piece], em: float) -> list[Gap]:
    for piece in strip:
        parts = (part for a, b in gaps for part in ((a, min(b, piece.left)), (max(a, piece.right), b)))
        gaps = [(a, b) for a, b in parts if b - a >= MIN_GUTTER * em]
    return gaps


def _columns_from(strips: list[list[Piece]], start: int, em: float) -> tuple[int, list[list[Piece]]]:
    """Where the columns that begin in strip `start` end, and what lies on each side of their gutter.

    If none begin there, where to try next.
    """
    gaps: list[Gap] = [(-1e9, 1e9)]
    ended: list[tuple[int, Gap]] = []
    stop = start
    while stop < len(strips) and not (stop > start and _far_apart(strips[stop - 1], strips[stop], em)):
        narrower = _narrowed(gaps, strips[stop], em)
        ended += [(stop, (a, b)) for a, b in gaps[1:-1] if not any(a <= c and d <= b for c, d in narrower)]
        # Columns open side by side within a few lines. Later ones are found from where they start.
        if len(narrower) == 2 and (len(gaps) > 2 or stop > start + 2):
            break
        gaps, stop = narrower, stop + 1
    candidates = {*ended, *((stop, gap) for gap in gaps[1:-1])}
    for end, (a, b) in sorted(candidates, key=lambda found: (-found[0], found[1][0] - found[1][1], found[1]))[:6]:
        pieces = [piece for strip in strips[start:end] for piece in strip]
        left, right = [piece for piece in pieces if piece.right <= a], [piece for piece in pieces if piece.left >= b]
        if _are_columns(lines_of(left), lines_of(right), b - a, em):
            return end, [left, right]
    # Trying again from every row of a long table would take its length squared.
    return start + 1 + (stop - start) // 8, []


def _far_apart(above: list[Piece], below: list[Piece], em: float) -> bool:
    return min(piece.top for piece in below) - max(piece.bottom for piece in above) > SECTION_GAP * em


def _are_columns(left: list[Piece], right: list[Piece], gutter: float, em: float) -> bool:
    if any(len(side) < 2 and not side[0].table for side in (left, right)):
        return False
    # Spaces line up by chance over a few lines of one paragraph.
    if gutter < 2.5 * em and max(len(left), len(right)) < 5:
        return False
    if min(left[-1].bottom, right[-1].bottom) < max(left[0].top, right[0].top):
        return False
    if sum(line.text.endswith(":") for line in left) * 2 > len(left):
        return False
    narrow, wide = sorted(
        median(len(line.cells[edge].text) if line.cells else 2 * COLUMN_CHARACTERS for line in side)
        for side, edge in ((left, -1), (right, 0))
    )
    fewer, more = sorted((left, right), key=len)
    level = sum(any(abs(line.bottom - other.bottom) < em / 6 for other in more) for line in fewer)
    if all(len(side) > 4 and _flows(side) for side in (left, right)):
        return True
    if narrow >= COLUMN_CHARACTERS:
        return not _are_cells(left, right)
    return wide >= COLUMN_CHARACTERS and narrow >= COLUMN_CHARACTERS / 2 and len(fewer) > 2 and level * 2 < len(fewer)


def _flows(lines: list[Piece]) -> bool:
    """Narrow justified text has gaps as wide as a table's, but most of its lines go on with a sentence."""
    return sum(line.text[:1].islower() and len(line.text) >= COLUMN_CHARACTERS for line in lines) > 0.6 * len(lines)


def _are_cells(left: list[Piece], right: list[Piece]) -> bool:
    """Long texts side by side are a table's all the same when short cells stand in the same rows."""
    lines = [*left, *right]
    with_short = sum(len(line.cells) > 1 and min(len(cell.text) for cell in line.cells) < 12 for line in lines)
    return with_short * 5 > len(lines) * 2
