"""Holds a figure from a table to the row and the column that its sentence speaks of."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise

from relevo.guard.claims import Line
from relevo.guard.figures import Figure
from relevo.guard.lexicon import GAP, words
from relevo.guard.mentions import Cell, Claim
from relevo.guard.tables import Table

# Where a sentence may turn to a row that it doesn't name.
_TURN = re.compile(
    r"[;.!?](?!\d)|\b(?:que|pero|mientras|aunque|frente|contra|seguid[oa]s?|siguiente|anterior|otr[oa]s?|resto"
    r"|than|but|while|whereas|although|against|versus|vs|compared|followed|next|previous|others?|rest)\b"
    r"|(?:,|\by|\band) (?:el|la|los|las|the)\b"
)
_LISTING = re.compile(r"[,(–→-]|\b(?:y|e|o|a|al|hasta|desde|and|or|to|from)\b")
_AND = re.compile(r"\b(?:y|and)\b")
# After these a date bounds a period, and picks no row.
_SPAN = re.compile(r"\b(?:desde|hasta|entre|al|since|until|between|from|to|through)\b")
_AMONG = re.compile(rf"\b(?:de|l[oa]s|of|the|all|total){GAP}\Z")
# What it counts, unless the words go on to narrow that, as in "14 seats are taken".
_COUNTED = re.compile(rf"{GAP}([^\W\d_]+){GAP}(?:[^\w ]|\Z|(?:y|and|en|in|con|with|por|for)\b)")
_LABEL = re.compile(rf"(?:\A|[^\w ]){GAP}([^\W\d_]+){GAP}:{GAP}\Z")
_LONGEST_HEADING = 4
# Each figure is compared with this many on either side, so that a long list costs no more than its length.
_NEIGHBOURS = 6


def held_to_table(table: Table, line: Line, claims: Sequence[Claim]) -> list[Claim]:
    """The claims, each without the cells of this table that its clause can't mean."""
    turns = [] if "|" in line.text else [turn.start() for turn in _TURN.finditer(line.text)]
    # "It beat Luis, with 12" gives the figure of whoever was spoken of before.
    earlier = _rows(table.named_in(line.previous.text, line.previous.capitalised)) if line.previous else set()
    held: list[Claim] = []
    for start, end in pairwise([0, *turns, len(line.text)]):
        names = table.named_in(line.text[start:end], line.capitalised)
        if not (names or earlier or "|" in line.text) and (heading := line.heading):
            short = len(words(heading.text)) <= _LONGEST_HEADING
            names = table.named_in(heading.text, heading.capitalised) if short else []
        earlier |= _rows(names)
        if some := [claim for claim in claims[len(held) :] if claim.figure.start < end]:
            held += _Clause(table, line, (start, end), some, set(earlier) if names else set(), names).held()
    return held


def _rows(names: Sequence[set[int]]) -> set[int]:
    """Those that have all the names, as in "Ana, in Lugo", or else any, as in "Ana and Luis"."""
    return (set.intersection(*names) or set.union(*names)) if names else set()


class _Clause:
    def __init__(
        self,
        table: Table,
        line: Line,
        span: tuple[int, int],
        claims: Sequence[Claim],
        rows: set[int],
        names: Sequence[set[int]],
    ) -> None:
        self._table, self._line, self._start, self._claims, self._rows = table, line, span[0], claims, rows
        self._text = line.text[slice(*span)]
        self._places = [(self._rows_of(claim), self._is_only_in_rows(claim)) for claim in claims]
        self._is_of_one_row = not _SPAN.search(self._text) and (not names or bool(set.intersection(*names)))

    def held(self) -> list[Claim]:
        return [self._held(index, claim) for index, claim in enumerate(self._claims)]

    def _rows_of(self, claim: Claim) -> dict[str | None, set[int]]:
        """By column, the rows that have its value."""
        rows: dict[str | None, set[int]] = defaultdict(set)
        for cell in filter(None, (one.cell for one in claim.found)):
            if cell.table == self._table.number and cell.row is not None:
                rows[cell.column].add(cell.row)
        return rows

    def _is_only_in_rows(self, claim: Claim) -> bool:
        cells = (one.cell for one in claim.found)
        return all(cell and cell.table == self._table.number and cell.row is not None for cell in cells)

    def _held(self, index: int, claim: Claim) -> Claim:
        compared, picked = self._beside(index)
        suits_column = cache(partial(self._suits_column, claim.figure))

        def may_mean(cell: Cell | None) -> bool:
            if not cell or cell.table != self._table.number:
                return True
            if not suits_column(cell.column):
                return False
            if cell.row is None:
                return self._may_count_rows(claim.figure)
            if any(row != cell.row for row in compared.get(cell.column, ())):
                return True
            return all(cell.row in rows for rows in (self._rows, picked) if rows)

        return claim._replace(found=[one for one in claim.found if may_mean(one.cell)])

    def _beside(self, index: int) -> tuple[dict[str | None, set[int]], set[int]]:
        """What the other figures say of this one's row.

        First, by column, the rows that it is compared with, as in a list or "from 9 to 12". Then the rows that they
        pick: a date, a code or an amount that only a row has does so as a name does.
        """
        figure = self._claims[index].figure
        compared: dict[str | None, set[int]] = defaultdict(set)
        picked: set[int] = set()
        for at in {*range(max(0, index - _NEIGHBOURS), min(len(self._claims), index + _NEIGHBOURS + 1))} - {index}:
            other, (columns, only_in_rows) = self._claims[at].figure, self._places[at]
            between = self._line.text[min(figure.end, other.end) : max(figure.start, other.start)]
            for column, rows in columns.items():
                if _LISTING.search(between):
                    compared[column] |= rows & self._rows if self._rows else rows
                if self._is_of_one_row and only_in_rows and not _AND.search(between):
                    picked |= rows
        return compared, picked

    def _may_count_rows(self, figure: Figure) -> bool:
        """It does in "Ana is first of the 4", but not in "Ana has 4"."""
        before = self._line.text[self._start : figure.start]
        named = _rows(self._table.named_in(before, self._line.capitalised))
        return len(named) != 1 or bool(_AMONG.search(before))

    def _suits_column(self, figure: Figure, column: str | None) -> bool:
        text, heading = self._line.text, self._line.heading
        if figure.moments:
            return True
        if "|" in text and heading:
            label = said = "".join(heading.text.split("|")[text.count("|", 0, figure.start) :][:1])
        elif found := _COUNTED.match(text, figure.end) or _LABEL.search(text, max(0, figure.start - 40), figure.start):
            label, said = found[1], self._text
        else:
            return True
        return not self._table.has_quantity_called(label) or self._table.speaks_of(column, said)
