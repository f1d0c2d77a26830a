"""The words by which a reply can call the rows and the columns of a result."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from relevo.guard.lexicon import FUNCTION_WORDS, MONTHS, lowered, stems, words

_LONGEST_NAME = 60
_FIRST_OF_MONTH = re.compile(r"\d{4}-(\d\d)(?:-01)?")


class Table:
    def __init__(self, number: int, rows: Sequence[Mapping[str, Any]], labels: Mapping[str, str]) -> None:
        self.number = number
        self.rows_called: dict[str, set[int]] = defaultdict(set)
        self._names_with: dict[str, set[str]] = defaultdict(set)
        self._titles = {column: lowered(f"{column} {labels.get(column, '')}") for column in rows[0]}
        self._quantities: list[set[str]] = []
        for column, title in self._titles.items():
            cells = [row.get(column) for row in rows]
            if any(map(_is_quantity, cells)):
                self._quantities.append(set(words(title)))
            for index, name in _names(cells) if len(rows) > 1 else ():
                self.rows_called[name].add(index)
                for word in name.split():
                    self._names_with[word].add(name)

    def named_in(self, text: str, capitalised: Collection[str]) -> list[set[int]]:
        """The rows of each name in the text. One word of a name will do if it has a capital, as "Ana" has."""
        said = words(text)
        spaced = f" {' '.join(said)} "
        known = self._names_with.keys() & said
        names = {name for word in known for name in self._names_with[word] if f" {name} " in spaced}
        alone = known.intersection(capitalised).difference(FUNCTION_WORDS, *map(str.split, names))
        partly = (self._names_with[word] for word in alone if len(word) > 2)
        return [self.rows_called[name] for name in names] + [
            set().union(*(self.rows_called[name] for name in some)) for some in partly
        ]

    def has_quantity_called(self, label: str) -> bool:
        wanted = set(words(label)) - FUNCTION_WORDS
        return bool(wanted) and any(wanted <= title for title in self._quantities)

    def speaks_of(self, column: str | None, text: str) -> bool:
        return not (set(stems(self._titles.get(column or "", ""))) - FUNCTION_WORDS).isdisjoint(stems(text))


def _is_quantity(value: object) -> bool:
    return isinstance(value, int | float) or (isinstance(value, str) and value.lstrip("-").replace(".", "").isdecimal())


def _names(cells: Sequence[object]) -> Iterator[tuple[int, str]]:
    """A column of firsts of months is one of months."""
    months = [_FIRST_OF_MONTH.fullmatch(cell) if isinstance(cell, str) else None for cell in cells]
    monthly = all(months)
    for index, (cell, month) in enumerate(zip(cells, months, strict=True)):
        if monthly and month:
            spellings = (name for name, number in MONTHS.items() if number == int(month[1]))
            yield from ((index, name) for name in spellings)
        elif isinstance(cell, str) and cell[:1].isalpha() and 2 < len(cell) <= _LONGEST_NAME:
            yield index, " ".join(words(lowered(cell)))
