"""Tables with no grid: those that only alignment shows, and those with just a rule under each row."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from relevo.converters.grids import is_figure
from relevo.converters.lines import Piece, lines_of
from relevo.converters.paragraphs import ends_sentence
from relevo.converters.table_rows import Span, among, around, is_prose, merged, row_of, table_at, unwrapped

# In ems.
MAX_ROW_GAP = 2.5
MIN_COLUMN_GAP = 0.6
MAX_ROW_HEIGHT = 16


def with_aligned_tables(lines: list[Piece]) -> list[Piece]:
    """Each run of lines whose gaps stand under one another becomes a table."""
    result: list[Piece] = []
    at = 0
    while at < len(lines):
        stop, spans = _aligned_run(lines, at)
        run = lines[at:stop]
        full = [line for line in run if len(line.cells) > 1]
        columns = [[cell for line in full for cell in line.cells if a <= cell.left <= b] for a, b in spans]
        if len(full) >= (2 if len(spans) > 2 else 3) and not is_prose(columns):
            result.append(table_at(around(run), unwrapped([row_of(line.cells, spans) for line in run]), spans))
        else:
            result += run or [lines[at]]
        at += len(run) or 1
    return result


def _aligned_run(lines: list[Piece], start: int) -> tuple[int, list[Span]]:
    spans: list[Span] = []
    stop = start
    for at in range(start, len(lines)):
        line = lines[at]
        if line.table or (at > start and line.top - lines[at - 1].bottom > MAX_ROW_GAP * line.size):
            break
        wider = merged([*spans, *((cell.left, cell.right) for cell in line.cells)])
        if len(wider) < max(2, len(spans), len(line.cells) - 1) or at - stop > 3:
            break
        if len(line.cells) > 1:
            spans, stop = wider, at + 1
        elif at == stop and line.text[:1].islower():
            stop = at + 1
        elif ends_sentence(line.text) and line.top - lines[at - 1].bottom > line.size / 2:
            break
    return stop, spans


def with_banded_tables(pieces: list[Piece], rules: list[tuple[float, float, float]]) -> list[Piece]:
    """Where cells wrap, only the rules (left, right, height) say which lines make a row."""
    heights: dict[Span, list[float]] = defaultdict(list)
    for left, right, y in sorted(rules, key=lambda rule: rule[2]):
        same = heights[round(left / 6) * 6, round(right / 6) * 6]
        if not same or y - same[-1] > 4:
            same.append(y)
    for span, ys in heights.items():
        within = [piece for piece in pieces if piece.overlap(*span) > 3] if len(ys) > 3 else []
        bands = [[piece for piece in within if top < piece.middle < bottom] for top, bottom in pairwise(ys)]
        for run, spans in _with_same_columns(bands):
            cells = [[lines_of([p for p in band if a <= p.left <= b]) for a, b in spans] for band in run]
            if len(run) > 2 and _are_wrapped([cell for row in cells for cell in row]):
                taken = [piece for band in run for piece in band]
                rows = [row_of([line for cell in row for line in cell], spans) for row in cells]
                pieces = among([piece for piece in pieces if piece not in taken], around(taken), rows, spans)
    return pieces


def _with_same_columns(bands: list[list[Piece]]) -> Iterator[tuple[list[list[Piece]], list[Span]]]:
    run: list[list[Piece]] = []
    spans: list[Span] = []
    for band in bands:
        box = around(band) if band and not any(piece.table for piece in band) else None
        is_row = box and box.bottom - box.top < MAX_ROW_HEIGHT * box.size
        gap = MIN_COLUMN_GAP * box.size if box else 0
        own = merged(((piece.left, piece.right) for piece in band), gap) if is_row else []
        wider = merged([*spans, *own], gap)
        if own and len(wider) >= max(2, len(spans), len(own)):
            run, spans = [*run, band], wider
        else:
            yield run, spans
            run, spans = ([band], own) if len(own) > 1 else ([], [])
    yield run, spans


def _are_wrapped(cells: list[list[Piece]]) -> bool:
    """Figures under one another between two rules are rows of their own."""
    is_stacked = any(sum(is_figure(line.text) for line in lines) > 1 for lines in cells)
    return not is_stacked and any(line.text[0].islower() for lines in cells for line in lines[1:])
