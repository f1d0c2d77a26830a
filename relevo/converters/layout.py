"""A page's pieces of print into its blocks."""

from dataclasses import replace
from itertools import groupby

from relevo.converters.columns import in_reading_order
from relevo.converters.lines import Piece, with_initials_joined
from relevo.converters.open_tables import with_aligned_tables
from relevo.converters.pages import Block
from relevo.converters.paragraphs import paragraphs


def blocks_of(pieces: list[Piece], height: float) -> list[Block]:
    blocks: list[Block] = []
    for run in in_reading_order(with_initials_joined(pieces)):
        for is_text, group in groupby(with_aligned_tables(run), lambda line: line.table is None):
            lines = list(group)
            if is_text:
                blocks += paragraphs(lines, height)
            blocks += [
                replace(line.table, top=round(line.top / height, 4), bottom=round(line.bottom / height, 4))
                for line in lines
                if line.table
            ]
    return blocks


def turned(piece: Piece, degrees: int, width: float, height: float) -> Piece:
    """Where the piece lies once its page, of that width and height, is turned clockwise."""
    for _ in range(degrees // 90):
        piece = replace(piece, left=height - piece.bottom, right=height - piece.top, top=piece.left, bottom=piece.right)
        width, height = height, width
    return piece
