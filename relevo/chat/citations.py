"""Turns the `[#id]` that a model writes into the `[1]` that a person reads."""

import re
from collections.abc import Collection, Sequence

MARKER = re.compile(r"\[([#\w:,; -]{1,200})\]")
# What a model writes when it makes an id up, or copies the prompt's example. "[#1042]" may be an order.
_LOOKS_LIKE_AN_ID = re.compile(r"#(id|(?=.*\d)(?=.*[a-z])[\w-]{8,}|[a-z0-9]{12})")


def named_in(inside: str, retrieved: Collection[str]) -> tuple[list[str], list[str]]:
    """The retrieved ids between a marker's brackets, and the other ids. Neither, if it is no citation."""
    names = re.findall(r"[^,; ]+", inside)
    real = [name.lstrip("#") for name in names if name.lstrip("#") in retrieved]
    others = [name for name in names if name.lstrip("#") not in retrieved]
    if real:
        return real, [name for name in others if name.startswith("#")]
    return [], others if all(map(_LOOKS_LIKE_AN_ID.fullmatch, others)) else []


class Citations:
    """Numbers sources in the order in which they are cited."""

    def __init__(self, retrieved: Collection[str], cited: Sequence[str] = ()) -> None:
        self._retrieved = retrieved
        self.cited = list(cited)

    def numbered(self, text: str) -> str:
        """`text` comes from the guard, which lets only whole markers through."""
        return MARKER.sub(self._replace, text)

    def cite(self, source_id: str) -> str:
        if source_id not in self.cited:
            self.cited.append(source_id)
        return f"[{self.cited.index(source_id) + 1}]"

    def _replace(self, marker: re.Match[str]) -> str:
        return "".join(map(self.cite, named_in(marker[1], self._retrieved)[0])) or marker[0]


def without_citations(answer: str, count: int) -> str:
    """An earlier answer as the model should see it: its numbers mean nothing in a later turn."""
    return re.sub(r" ?\[(\d{1,3})\]", lambda marker: "" if 1 <= int(marker[1]) <= count else marker[0], answer)
