"""Turns the `[#id]` that a model writes into the `[1]` that a person reads."""

import re
from collections.abc import Collection, Sequence

_INSIDE = r"[#\w:,; -]"
_MARKER = re.compile(rf"\[({_INSIDE}{{1,200}})\]")
_UNFINISHED = re.compile(rf"\[{_INSIDE}{{0,200}}\Z")
# What a model writes when it makes an id up, or copies the prompt's example. "[#1042]" may be an order.
_LOOKS_LIKE_AN_ID = re.compile(r"#(id|(?=.*\d)(?=.*[a-z])\w{8,}|[a-z0-9]{12})")


class Citations:
    """Numbers sources in the order in which they are cited, and drops citations of what wasn't retrieved.

    The output is the same however the text is split into pieces.
    """

    def __init__(self, retrieved: Collection[str], cited: Sequence[str] = ()) -> None:
        self._retrieved = retrieved
        self._held = ""
        self.cited = list(cited)

    def feed(self, piece: str) -> str:
        """Returns what can be shown now. The start of what may become a marker is held back."""
        text = self._held + piece
        if "[" not in text:
            return text
        unfinished = _UNFINISHED.search(text)
        ready = unfinished.start() if unfinished else len(text)
        self._held = text[ready:]
        return _MARKER.sub(self._replace, text[:ready])

    def close(self) -> str:
        """Returns what was held back, unless it is a citation that was cut short."""
        held, self._held = self._held, ""
        return "" if re.fullmatch(r"\[#\w*", held) else held

    def cite(self, source_id: str) -> str:
        if source_id not in self.cited:
            self.cited.append(source_id)
        return f"[{self.cited.index(source_id) + 1}]"

    def _replace(self, marker: re.Match[str]) -> str:
        names = re.findall(r"[^,; ]+", marker[1])
        real = [name.lstrip("#") for name in names if name.lstrip("#") in self._retrieved]
        if real or (names and all(map(_LOOKS_LIKE_AN_ID.fullmatch, names))):
            return "".join(map(self.cite, real))
        return marker[0]


def without_citations(answer: str, count: int) -> str:
    """An earlier answer as the model should see it: its numbers mean nothing in a later turn."""
    return re.sub(r" ?\[(\d{1,3})\]", lambda marker: "" if 1 <= int(marker[1]) <= count else marker[0], answer)
