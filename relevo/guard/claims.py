"""Tells the figures that a reply claims from the numbers that only organise it."""

import re
from typing import NamedTuple

from relevo.guard.figures import BARE, REFERENCE, THING, Figure, figures_in
from relevo.guard.lexicon import lowered, words

_LIST_NUMBER = re.compile(r"[\s>*_#+-]*\(?(\d{1,3})(?:\.\d{1,2})*(?:[.)][*_]*[ \t]|\ufe0f?\u20e3)")
_RANK_CELL = re.compile(r"\s*\|[ *#]*(\d{1,3})[ .*]*\|")
_TABLE_RULE = re.compile(r"\s*\|?[ :]*-+[-| :]*\|[-| :]*\s*")
_LABEL = re.compile(r"\b(?:paso|opción|step|option|top|puesto)[ *-]*\Z")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)]) ")
_CAPITALISED = re.compile(r"(?<![^\W_])[A-ZÁÉÍÓÚÑ][^\W_]+")
# As in "these three orders" and "the first three".
_POINTING = re.compile(r"\b(?:est[oa]s|es[oa]s|these|those|first|last|next)[ *]+\Z")
_RANKING = re.compile(r" (?:primer[oa]s|últim[oa]s|mejores|peores|mayores|siguientes|más|most|\w{3,}est)\b")
_DEFINITE = re.compile(r"\b(?:l[oa]s|otr[oa]s|the|all|other)[ *]+\Z")
_SEPARATOR = re.compile(r"[,;] | (?:y|e|o|and|or) ")
_FEW = 10


class Line(NamedTuple):
    """A sentence, list item or table row, in lower case."""

    text: str
    # Its words that had a capital.
    capitalised: frozenset[str]
    # The line that it is an item under, or the first row of its table.
    heading: "Line | None" = None
    # The sentence before it in its paragraph.
    previous: "Line | None" = None


class Claims:
    """Takes a reply's sentences in order, because a number is a list's only if it follows the one before."""

    def __init__(self) -> None:
        self._items = 0
        self._rows = 0
        self._previous: Line | None = None
        self._listed = 0
        self._heading: Line | None = None
        self._in_table = False

    def made_in(self, written: str, sentence: str) -> tuple[Line, list[Figure], list[Figure]]:
        """The sentence in its place, its figures, and those of them that may only count what the reply itself lists.

        `sentence` is what was `written`, in lower case and without its citations.
        """
        figures = figures_in(sentence)
        capitalised = frozenset(words(lowered(" ".join(_CAPITALISED.findall(written)))))
        line = Line(sentence, capitalised, previous=self._previous)
        if not self._previous:
            figures = self._past_numbering(sentence, figures)
            line = self._under_heading(line)
        self._previous = None if sentence.endswith("\n") else Line(sentence, capitalised)
        return line, figures, [figure for figure in figures if _may_be_own_count(figure, sentence, self._listed)]

    def _under_heading(self, line: Line) -> Line:
        was_in_table, self._in_table = self._in_table, line.text.lstrip().startswith("|")
        if was_in_table if self._in_table else _ITEM.match(line.text):
            self._listed += not _TABLE_RULE.fullmatch(line.text)
            return line._replace(heading=self._heading)
        if line.text.strip():
            self._heading = line
        return line

    def _past_numbering(self, line: str, figures: list[Figure]) -> list[Figure]:
        self._rows = 0 if _TABLE_RULE.fullmatch(line) else self._rows + 1
        if (rank := _RANK_CELL.match(line)) and int(rank[1]) == self._rows:
            return figures[1:]
        if not (item := _LIST_NUMBER.match(line)):
            return figures
        if int(item[1]) <= self._items + 1:
            self._items = max(self._items, int(item[1]))
            return [figure for figure in figures if figure.start >= item.end()]
        if figures and figures[0].readings:
            # Out of order, it is either an answer or the number of a quoted paragraph.
            figures[0].readings.append(figures[0].readings[0]._replace(unit=REFERENCE))
        return figures


def _may_be_own_count(figure: Figure, sentence: str, listed: int) -> bool:
    if not figure.readings or figure.readings[0].unit not in (BARE, THING) or figure.readings[0].step != 1:
        return False
    value, unit = figure.readings[0].value, figure.readings[0].unit
    before = (sentence, max(0, figure.start - 12), figure.start)
    if not 0 < value <= _FEW:
        return False
    if _LABEL.search(*before):
        return True
    in_words = sentence[figure.start].isalpha()
    if in_words and unit == THING and sentence.rstrip(" *\n").endswith(":"):
        return True
    if sentence.endswith(" a las ", 0, figure.start) or not (in_words or unit == THING):
        return False
    if _DEFINITE.search(*before):
        # "The two" may be any pair. More must be in sight, or they are a fact like any other.
        in_sight = max(listed, len(_SEPARATOR.findall(sentence)) + 1, 2 * in_words)
        return value <= in_sight or bool(_RANKING.match(sentence, figure.end))
    return bool(_POINTING.search(*before))
