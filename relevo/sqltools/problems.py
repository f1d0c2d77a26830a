"""What is wrong with a definition, and where."""

import difflib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from infra.errors import Invalid

SHOWN = 8


@dataclass(frozen=True)
class Problem:
    # Such as `filters.0.column`. Empty for the definition as a whole.
    path: str
    en: str
    es: str


class Mistake(ValueError):
    """One problem, raised by code that does not know where in the definition it is."""

    def __init__(self, en: str, es: str) -> None:
        super().__init__(en)
        self.en, self.es = en, es


class BadDefinition(Invalid):
    def __init__(self, problems: Sequence[Problem]) -> None:
        shown = [(f"{item.path}: " if item.path else "", item) for item in problems[:SHOWN]]
        super().__init__(
            "The definition is not valid. " + " ".join(place + item.en for place, item in shown),
            es="La definición no es válida. " + " ".join(place + item.es for place, item in shown),
        )
        self.problems = list(problems)


def unknown(en: str, es: str, given: str, known: Collection[str]) -> Mistake:
    """`en` and `es` say what is missing. The nearest name, or else the choices, follow."""
    by_folded = {name.casefold(): name for name in known}
    if near := difflib.get_close_matches(given.casefold(), by_folded, 1, 0.7):
        return Mistake(f"{en} Did you mean {by_folded[near[0]]}?", f"{es} ¿Querías decir {by_folded[near[0]]}?")
    if not known:
        return Mistake(en, es)
    choices = ", ".join(list(known)[:20]) + ("…" if len(known) > 20 else ".")
    return Mistake(f"{en} There are: {choices}", f"{es} Hay: {choices}")
