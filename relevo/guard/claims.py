"""Tells the figures that a reply claims from the numbers that only organise it."""

import re

from relevo.guard.figures import BARE, REFERENCE, THING, Figure, figures_in

_LIST_NUMBER = re.compile(r"[\s>*_#+-]*\(?(\d{1,3})(?:\.\d{1,2})*(?:[.)][*_]*[ \t]|\ufe0f?\u20e3)")
_RANK_CELL = re.compile(r"\s*\|[ *#]*(\d{1,3})[ .*]*\|")
_TABLE_RULE = re.compile(r"\s*\|?[ :]*-+[-| :]*\|[-| :]*\s*")
_LABEL = re.compile(r"\b(?:paso|opción|step|option|top|puesto)[ *-]*\Z")
# As in "the two orders" and "the first three".
_POINTING = re.compile(r"\b(?:l[oa]s|est[oa]s|es[oa]s|otr[oa]s|the|these|those|all|first|last|other|next)[ *]+\Z")
_FEW = 10


class Claims:
    """Takes a reply's sentences in order, because a number is a list's only if it follows the one before."""

    def __init__(self) -> None:
        self._items = 0
        self._rows = 0
        self._new_line = True

    def made_in(self, sentence: str) -> list[Figure]:
        """`sentence` is in lower case."""
        figures = figures_in(sentence)
        if self._new_line:
            figures = self._past_numbering(sentence, figures)
        self._new_line = sentence.endswith("\n")
        return figures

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


def may_be_own_count(figure: Figure, sentence: str) -> bool:
    """Whether it may only count or label what the reply itself lists, and so needs no source."""
    if not figure.readings or figure.readings[0].unit not in (BARE, THING) or figure.readings[0].step != 1:
        return False
    value, unit = figure.readings[0].value, figure.readings[0].unit
    before = (sentence, max(0, figure.start - 12), figure.start)
    if not 0 < value <= _FEW:
        return False
    if _LABEL.search(*before):
        return True
    in_words = sentence[figure.start].isalpha()
    introduces_a_list = in_words and unit == THING and sentence.rstrip(" *\n").endswith(":")
    is_a_time = sentence.endswith(" a las ", 0, figure.start)
    return introduces_a_list or (not is_a_time and (in_words or unit == THING) and bool(_POINTING.search(*before)))
