"""A table that goes on from the page before gets its column names again."""

from dataclasses import replace

from relevo.converters.grids import is_figure, is_new_head
from relevo.converters.pages import Block

# A table that stops above this share of its page was not cut by the page's end.
PAGE_END = 0.7


def with_head(blocks: list[Block], last: Block) -> list[Block]:
    """`blocks` are a page's, and `last` ended the page before. A row or two alone were read as lines of text."""
    if last.kind != "table":
        return blocks
    rows: list[list[str]] = []
    taken = 0
    for block in blocks:
        if not (fitted := _in_columns_of(last, block)) or (taken and blocks[taken - 1].kind == "table"):
            break
        rows += [row for row in fitted if any(row)]
        taken += 1
    head, earlier = last.rows[0], last.rows[1:]
    if not rows or (rows[0] != head and not _goes_on(rows[0], earlier, last)):
        return blocks
    table = replace(blocks[taken - 1], kind="table", text="", spans=last.spans, bold=False)
    return [replace(table, rows=rows if rows[0] == head else [head, *rows]), *blocks[taken:]]


def _goes_on(row: list[str], earlier: list[list[str]], last: Block) -> bool:
    has_figures = bool(earlier) and any(is_figure(a) and is_figure(b) for a, b in zip(row, earlier[-1], strict=False))
    return not is_new_head(row, earlier) and (has_figures or last.bottom > PAGE_END or not last.spans)


def _in_columns_of(last: Block, block: Block) -> list[list[str]]:
    """A column that is blank all down a page was not seen there, so places say which are which."""
    width = len(last.rows[0])
    if not block.rows or (block.kind == "table" and len(block.rows[0]) == width):
        return block.rows
    places = [
        next((at for at, (left, right) in enumerate(last.spans) if min(right, end) > max(left, start)), None)
        for start, end in block.spans
    ]
    if not places or None in places or len(set(places)) < len(places) or len(places) * 2 < width:
        return []
    return [[dict(zip(places, row, strict=True)).get(at, "") for at in range(width)] for row in block.rows]
