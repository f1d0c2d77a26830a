"""A model's text, made fit to store and to show."""

import re

_UNFIT = re.compile("[\0\ud800-\udfff]")
# Every escape is matched, so that the "u0000" after an escaped backslash is left alone.
_ESCAPE = re.compile(r"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|(u0000|ud[89a-f]\w\w)|.)", re.IGNORECASE)
OPEN, CLOSE = "<think>", "</think>"


def clean(text: str) -> str:
    """Without NULs and lone surrogates, neither of which Postgres stores."""
    if not _UNFIT.search(text):
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").replace("\0", "")


def clean_json(text: str) -> str:
    """As `clean`, also for what the text spells as escapes."""
    return _ESCAPE.sub(lambda escape: "" if escape[1] else escape[0], clean(text))


class VisibleText:
    """Separates streamed text from inline <think> blocks, wherever the pieces happen to break."""

    def __init__(self) -> None:
        self.shown: list[str] = []
        self.thoughts: list[str] = []
        self._block: list[str] | None = None
        self._held = ""

    def add(self, piece: str) -> str:
        """The text that can be shown now."""
        rest, shown = self._held + piece, ""
        while True:
            tag = OPEN if self._block is None else CLOSE
            before, found, rest = rest.partition(tag)
            if not found:
                before, self._held = _without_unfinished_end(before, tag)
            if self._block is None:
                shown += before
            else:
                self._block.append(before)
            if not found:
                return self._show(shown)
            self.thoughts += self._block or []
            self._block = [] if self._block is None else None

    def end(self, *, cut_short: bool) -> str:
        if self._block is None:
            return self._show(self._held)
        unclosed = "".join(self._block) + self._held
        if self.shown and not cut_short:
            # A finished answer that never closes the tag was only mentioning it.
            return self._show(OPEN + unclosed)
        self.thoughts.append(unclosed)
        return ""

    def _show(self, text: str) -> str:
        text = clean(text) if self.shown else clean(text).lstrip()
        if text:
            self.shown.append(text)
        return text


def _without_unfinished_end(text: str, tag: str) -> tuple[str, str]:
    """Splits off what the next piece may complete: the start of `tag`, or half a surrogate pair."""
    start = text.rfind("<", -len(tag))
    if start >= 0 and tag.startswith(text[start:]):
        return text[:start], text[start:]
    if "\ud800" <= text[-1:] <= "\udbff":
        return text[:-1], text[-1]
    return text, ""
