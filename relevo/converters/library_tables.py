"""Check and mend a table that the layout library found."""

from collections import Counter
from dataclasses import replace
from statistics import median

from relevo.converters.lines import Piece, lines_of
from relevo.converters.table_rows import among, around, is_prose, unwrapped

Grid = list[list[Piece | None]]


def placed(grid: Grid, pieces: list[Piece], *, ruled: bool) -> list[Piece]:
    """`pieces`, with those that make up `grid` replaced by one table, unless it is no table."""
    grid = [row for row in grid if any(row)]
    lines = lines_of([piece for piece in pieces if not piece.table])
    phrases = {_squeezed(cell.text) for line in lines for cell in line.cells}
    for edge in (0, -1):  # A caption or a note that was taken for a row.
        while grid and len(text := _squeezed("".join(c.text for c in grid[edge] if c))) > 50 and text in phrases:
            grid.pop(edge)
    _mend_cut_phrases(grid, phrases)
    columns = [cells for column in zip(*grid, strict=False) if (cells := [cell for cell in column if cell])]
    if len(columns) < 2 or (not ruled and is_prose(columns)):
        return pieces
    cells = [cell for column in columns for cell in column]
    box = around(cells)
    # What the library left out of its cells stays on the page as text.
    letters = Counter(_squeezed("".join(cell.text for cell in cells)))
    rest = []
    for piece in pieces:
        inside = box.top - 2 < piece.middle < box.bottom + 2 and piece.overlap(box.left, box.right) > 0
        if (
            piece.table
            and piece.overlap(box.left, box.right) > 0
            and piece.top < box.bottom - 2
            and piece.bottom > box.top + 2
        ):
            return pieces
        if inside and not piece.table and (own := Counter(_squeezed(piece.text))) <= letters:
            letters.subtract(own)
        else:
            rest.append(piece)
    used = [at for at in range(len(grid[0])) if any(row[at] for row in grid)]
    rows = [[cell.text if (cell := row[at]) else "" for at in used] for row in grid]
    spans = [(median(cell.left for cell in column), median(cell.right for cell in column)) for column in columns]
    return among(rest, box, rows if ruled else unwrapped(rows), spans)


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
