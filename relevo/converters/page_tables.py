"""Tables on a page: mend those that the layout library found, and find those that only alignment shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from relevo.converters.lines import Piece, lines_of
from relevo.converters.pages import Block
from relevo.converters.paragraphs import MARKER, joined

Span = tuple[float, float]
Grid = list[list[Piece | None]]

PROSE_CHARACTERS = 18
# In ems, between one row and the next.
MAX_ROW_GAP = 2.5


def placed(grid: Grid, pieces: list[Piece], *, ruled: bool) -> list[Piece]:
    """`pieces`, with those that make up `grid` replaced by one table, unless it is text in columns."""
    grid = [row for row in grid if any(row)]
    lines = lines_of([piece for piece in pieces if not piece.table])
    phrases = {_squeezed(cell.text) for line in lines for cell in line.cells}
    for edge in (0, -1):  # A caption or a note that was taken for a row.
        while grid and len(text := _squeezed("".join(c.text for c in grid[edge] if c))) > 50 and text in phrases:
            grid.pop(edge)
    _mend_cut_phrases(grid, phrases)
    columns = [cells for column in zip(*grid, strict=False) if (cells := [cell for cell in column if cell])]
    if len(columns) < 2 or (not ruled and _is_prose(columns)):
        return pieces
    cells = [cell for column in columns for cell in column]
    box = _around(cells)
    # What the library left out of its cells stays on the page as text.
    letters = Counter(_squeezed("".join(cell.text for cell in cells)))
    rest = []
    for piece in pieces:
        inside = box.top - 2 < piece.middle < box.bottom + 2 and piece.overlap(box.left, box.right) > 0
        if inside and not piece.table and (own := Counter(_squeezed(piece.text))) <= letters:
            letters.subtract(own)
        else:
            rest.append(piece)
    used = [at for at in range(len(grid[0])) if any(row[at] for row in grid)]
    rows = [[cell.text if (cell := row[at]) else "" for at in used] for row in grid]
    spans = [(median(cell.left for cell in column), median(cell.right for cell in column)) for column in columns]
    for above in (True, False):
        if (line := _neighbour(rest, box, above)) and (row := _as_row(line, spans)):
            rows.insert(0 if above else len(rows), row)
            box = _around([box, line])
            rest = [piece for piece in rest if not _is_in(piece, line)]
    return [*rest, _table(rows, spans, box)]


def _mend_cut_phrases(grid: Grid, phrases: set[str]) -> None:
    """A column that is nearly empty is only the ends of its neighbour's longest cells."""
    for at in range(1, len(grid[0]) if grid else 0):
        filled = [row for row in grid if row[at]]
        for row in filled if len(filled) * 4 < len(grid) else []:
            left, cell = row[at - 1], row[at]
            if left and cell and _squeezed(left.text + cell.text) in phrases:
                row[at - 1], row[at] = replace(left, text=f"{left.text} {cell.text}"), None


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _is_prose(columns: Sequence[Sequence[Piece]]) -> bool:
    """Text in columns, or a list whose numbers stand apart."""
    if len(columns) == 2 and all(MARKER.fullmatch(f"{cell.text} ") for cell in columns[0]):
        return True
    return all(median(len(cell.text) for cell in column) >= PROSE_CHARACTERS for column in columns)


def _around(pieces: Sequence[Piece]) -> Piece:
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    top, bottom = min(piece.top for piece in pieces), max(piece.bottom for piece in pieces)
    return Piece("", left, right, top, bottom, median(piece.size for piece in pieces))


def _table(rows: list[list[str]], spans: list[Span], box: Piece) -> Piece:
    table = Block(
        "table", rows=rows, spans=[(round(left), round(right)) for left, right in spans], size=round(box.size * 2) / 2
    )
    return Piece("", box.left, box.right, box.top, box.bottom, box.size, table=table)


def _is_in(piece: Piece, line: Piece) -> bool:
    is_level = abs(piece.middle - line.middle) < 0.55 * line.size
    return is_level and not piece.table and piece.overlap(line.left, line.right) > 0


def _neighbour(pieces: list[Piece], box: Piece, above: bool) -> Piece | None:
    near = [
        piece
        for piece in pieces
        if not piece.table
        and piece.overlap(box.left, box.right) > 0
        and 0 < (box.top - piece.middle if above else piece.middle - box.bottom) < 2 * piece.size
    ]
    if not near:
        return None
    line = lines_of(near)[-1 if above else 0]
    own = [piece for piece in pieces if _is_in(piece, line)]
    # Every piece goes into the row, whether or not a wide gap parts it from the next.
    return replace(line, cells=tuple(sorted(own, key=lambda piece: piece.left))) if len(line.cells) > 1 else None


def _column_of(cell: Piece, spans: list[Span]) -> int:
    return max(range(len(spans)), key=lambda at: cell.overlap(*spans[at]))


def _straddles(cell: Piece, spans: list[Span]) -> bool:
    return sum(cell.overlap(*span) > cell.size / 2 for span in spans) > 1


def _row(line: Piece, spans: list[Span]) -> list[str]:
    row = [""] * len(spans)
    for cell in line.cells:
        at = _column_of(cell, spans)
        row[at] = f"{row[at]} {cell.text}".strip()
    return row


def _as_row(line: Piece, spans: list[Span]) -> list[str] | None:
    """A head or a total that the library left outside: a line whose words fall into most of the columns."""
    row = _row(line, spans)
    fits = not any(_straddles(cell, spans) for cell in line.cells)
    return row if fits and sum(map(bool, row)) >= max(2, 0.7 * len(spans)) else None


def with_aligned_tables(lines: list[Piece]) -> list[Piece]:
    """Each run of lines whose gaps stand under one another becomes a table."""
    result: list[Piece] = []
    at = 0
    while at < len(lines):
        stop, spans = _aligned_run(lines, at)
        run = lines[at:stop]
        full = [line for line in run if len(line.cells) > 1]
        if len(full) >= (2 if len(spans) > 2 else 3) and not _is_prose(_by_column(full, spans)):
            result.append(_table(_rows(run, spans), spans, _around(run)))
            at = stop
        else:
            result.append(lines[at])
            at += 1
    return result


def _by_column(lines: list[Piece], spans: list[Span]) -> list[list[Piece]]:
    cells = [cell for line in lines for cell in line.cells]
    return [[cell for cell in cells if a <= cell.left <= b] for a, b in spans]


def _aligned_run(lines: list[Piece], start: int) -> tuple[int, list[Span]]:
    spans: list[Span] = []
    stop = start
    for at in range(start, len(lines)):
        line = lines[at]
        if line.table or (at > start and line.top - lines[at - 1].bottom > MAX_ROW_GAP * line.size):
            break
        wider = _merged([*spans, *((cell.left, cell.right) for cell in line.cells)])
        if len(wider) < max(2, len(spans), len(line.cells) - 1) or at - stop > 3:
            break
        if len(line.cells) > 1:
            spans, stop = wider, at + 1
        elif at == stop and line.text[:1].islower():
            stop = at + 1
    return stop, spans


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for left, right in sorted(spans):
        if merged and left < merged[-1][1] + 2:
            merged[-1] = merged[-1][0], max(merged[-1][1], right)
        else:
            merged.append((left, right))
    return merged


def _rows(lines: list[Piece], spans: list[Span]) -> list[list[str]]:
    rows: list[list[str]] = []
    for line in lines:
        row = _row(line, spans)
        if rows and not all(row) and all(cell[0].islower() for cell in row if cell):  # The rest of cells that wrap.
            rows[-1] = [joined(above, cell).strip() for above, cell in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return rows
