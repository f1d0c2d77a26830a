"""Put lines of print into the columns of a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median

from relevo.converters.grids import is_figure
from relevo.converters.lines import Piece, lines_of
from relevo.converters.pages import Block
from relevo.converters.paragraphs import LEADERS, MARKER, joined

Span = tuple[float, float]

PROSE_CHARACTERS = 18


def is_prose(columns: Sequence[Sequence[Piece]]) -> bool:
    """Text in columns, a table of contents, or a list whose numbers stand apart."""
    cells = [cell.text for column in columns for cell in column]
    if len(columns) == 2 and all(MARKER.fullmatch(f"{cell.text} ") for cell in columns[0]):
        return True
    if len(columns) < 4 and sum(bool(LEADERS.search(cell)) for cell in cells) * 4 > len(cells):
        return not any(is_figure(cell) and not cell.isdigit() for cell in cells if not LEADERS.search(cell))
    lengths = [median(len(cell.text) for cell in column) for column in columns]
    flows = sum(cell[0].islower() for cell in cells) > 0.8 * len(cells) and sum(lengths) > 40
    return min(lengths) >= PROSE_CHARACTERS or (flows and all(column[0].text[0].islower() for column in columns[1:]))


def merged(spans: Iterable[Span], gap: float = 2) -> list[Span]:
    result: list[Span] = []
    for left, right in sorted(spans):
        if result and left < result[-1][1] + gap:
            result[-1] = result[-1][0], max(result[-1][1], right)
        else:
            result.append((left, right))
    return result


def row_of(cells: Iterable[Piece], spans: list[Span]) -> list[str]:
    row = [""] * len(spans)
    for cell in cells:
        at = max(range(len(spans)), key=lambda at: cell.overlap(*spans[at]))
        row[at] = joined(row[at], cell.text).strip()
    return row


def unwrapped(lines: list[list[str]]) -> list[list[str]]:
    """Without rules, a line is the rest of the row above when each of its cells goes on in lower case."""
    rows: list[list[str]] = []
    for line in lines:
        pairs = [(above, cell) for above, cell in zip(rows[-1], line, strict=True) if cell] if rows else []
        goes_on = all(above and not above[0].islower() and cell[0].islower() for above, cell in pairs)
        if pairs and goes_on and (not all(line) or any(len(above) > 30 for above, _ in pairs)):
            rows[-1] = [joined(above, cell).strip() for above, cell in zip(rows[-1], line, strict=True)]
        else:
            rows.append(line)
    return rows


def around(pieces: Sequence[Piece]) -> Piece:
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    top, bottom = min(piece.top for piece in pieces), max(piece.bottom for piece in pieces)
    return Piece("", left, right, top, bottom, median(piece.size for piece in pieces))


def table_at(box: Piece, rows: list[list[str]], spans: list[Span]) -> Piece:
    whole = [(round(left), round(right)) for left, right in spans]
    return replace(box, table=Block("table", rows=rows, spans=whole, size=round(box.size * 2) / 2))


def among(rest: list[Piece], box: Piece, rows: list[list[str]], spans: list[Span]) -> list[Piece]:
    """The page's other pieces and the table, which takes from them a head above it and a total below."""
    for above in (True, False):
        own = _line_beside(rest, box, above)
        row = row_of(own, spans)
        straddles = any(sum(piece.overlap(*span) > piece.size / 2 for span in spans) > 1 for piece in own)
        if not straddles and sum(map(bool, row)) >= max(2, 0.7 * len(spans)):
            rows = [row, *rows] if above else [*rows, row]
            box, rest = around([box, *own]), [piece for piece in rest if piece not in own]
    return [*rest, table_at(box, rows, spans)]


def _line_beside(pieces: list[Piece], box: Piece, above: bool) -> list[Piece]:
    level = [piece for piece in pieces if not piece.table and piece.overlap(box.left, box.right) > 0]
    near = [p for p in level if 0 < (box.top - p.middle if above else p.middle - box.bottom) < 2 * p.size]
    line = lines_of(near)[-1 if above else 0] if near else None
    if not line or len(line.cells) < 2:
        return []
    return sorted((p for p in level if abs(p.middle - line.middle) < 0.55 * line.size), key=lambda piece: piece.left)
