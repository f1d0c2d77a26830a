"""Rows of cells as people lay them out (a title above, blank rows, merged cells) into Markdown tables."""

from collections.abc import Iterator, Sequence

from relevo.converters import markup

# None is a cell that the one to its left spans.
Row = Sequence[str | None]

# In one workbook or one table of a web page. A cell takes about 2.5 kB while it is read.
MAX_CELLS = 500_000
MAX_ROWS_ABOVE_HEAD = 20


def is_figure(cell: str | None) -> bool:
    return cell is not None and sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def is_new_head(row: Row, before: Sequence[Row]) -> bool:
    """Whether `row` has words in every column that held figures in the rows `before` it."""
    under_figures = [
        first for first, *earlier in zip(row, *before[-5:], strict=False) if earlier and all(map(is_figure, earlier))
    ]
    return bool(under_figures) and all(
        cell and sum(map(str.isalpha, cell)) > 2 and not is_figure(cell) for cell in under_figures
    )


def tables(rows: Sequence[Row]) -> str:
    return "\n\n".join(piece for region in _regions(rows) for piece in _pieces(region))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell and not cell.isspace()]


def _regions(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """A blank row ends a table only when another head follows it, perhaps under a title."""
    region: list[Row] = []
    after_blank = False
    for at, row in enumerate(rows):
        if not _filled(row):
            after_blank = True
            continue
        if after_blank and len(region) > 1 and len(_filled(region[-1])) > 1:
            head = next((other for other in rows[at : at + 3] if len(_filled(other)) > 1), None)
            if head and is_new_head(head, region[1:]):
                yield region
                region = []
        region.append(row)
        after_blank = False
    if region:
        yield region


def _pieces(rows: list[Row]) -> Iterator[str]:
    start = _head_at(rows)
    for row in rows[:start]:
        yield markup.paragraph(" ".join(_filled(row)))
    width = max(map(len, rows))
    head, *body = ([*row, *[""] * (width - len(row))] for row in rows[start:])
    if None in head and len(body) > 1 and not any(map(is_figure, body[0])) and any(map(is_figure, body[1])):
        head = list(_under_groups(head, body.pop(0)))
    used = [at for at in range(width) if any((row[at] or "").strip() for row in (head, *body))]
    yield markup.table([[row[at] or "" for at in used] for row in (head, *body)])


def _head_at(rows: list[Row]) -> int:
    first_rows = rows[: MAX_ROWS_ABOVE_HEAD + 1]
    widest = max(len(_filled(row)) for row in first_rows)
    margin = min(row.index(_filled(row)[0]) for row in first_rows)
    for at, row in enumerate(first_rows):
        count = len(_filled(row))
        lacks_corner = count == widest - 1 and row.index(_filled(row)[0]) == margin + 1
        spans_groups = count > 1 and None in row
        below = _filled(rows[at + 1]) if at + 1 < len(rows) else []
        is_above_head = len(below) > count and not any(map(is_figure, below))
        if (count > widest / 2 and not is_above_head) or lacks_corner or spans_groups:
            return at
    return 0


def _under_groups(groups: Row, names: Row) -> Iterator[str]:
    group = ""
    for above, name in zip(groups, names, strict=True):
        group = group if above is None else above
        yield group if name == group else f"{group} {name or ''}".strip()
