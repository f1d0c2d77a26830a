"""Stands between a model and its reader, and lets text through once nothing can be wrong with it."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from relevo.chat.citations import MARKER, named_in
from relevo.guard.claims import Claims
from relevo.guard.evidence import Evidence
from relevo.guard.faults import Fault, Recital, announces_a_lookup, writes_a_call
from relevo.guard.figures import OPENING_WORDS
from relevo.guard.lexicon import CLOSE, MONTHS, OPEN, any_of, lowered
from relevo.guard.mentions import Origin
from relevo.guard.tracing import trace

# A citation after the full stop is still that sentence's. "art. 34" and "Jan. 5" end nothing.
_END = re.compile(rf"\n|[.!?…][)\"”»*_]{{0,4}}(?: ?{MARKER.pattern}){{0,8}}\.? {{1,9}}(?=[A-ZÁÉÍÓÚÑ¿¡*«\"])")
_LONGEST_END = 1700
_BEGINNINGS = {word[:length] for word in (*OPENING_WORDS, *MONTHS) for length in range(1, len(word) + 1)}
# Whatever may turn out to start a figure, a citation or a written call.
_RISK = re.compile(
    rf"[\[{{<$€£−]|(?<=\w)\(|[-–.](?=[\d$€£])|[-–]\Z|(?<![^ (=>])\.\Z|(?:{OPEN}|(?<=eur|usd))\d"
    rf"|{OPEN}(?:{any_of(OPENING_WORDS)}{CLOSE}|{any_of(_BEGINNINGS)}\Z"
    rf"|{any_of(MONTHS)}{CLOSE}(?=[ .,/-]*(?:[a-zñ ]{{0,8}}\d|[delofañ ]{{0,8}}\Z)))"
)
_CUT_CITATION = re.compile(r"\[#\w*\Z")
_CODE_SPAN = re.compile(r"`[^`]*`")
_NUMBERED_CITATION = re.compile(r"(?<!\w)\[\d{1,2}\](?!\()")


class Checked(NamedTuple):
    text: str
    # Set if the text is a figure.
    origin: Origin | None = None


class Guard:
    """For one reply. What it lets through, and its fault, are the same however the reply is split into pieces.

    A sentence flows up to its first risk, and the rest waits for its end. After a fault nothing passes.
    """

    def __init__(
        self, evidence: Callable[[], Evidence], retrieved: Collection[str], tools: Collection[str], prompt: str
    ) -> None:
        self._evidence = evidence
        self._retrieved = retrieved
        self._tools = tools
        self._recital = Recital(prompt)
        self._claims = Claims()
        self._sentence = ""
        self._released = 0
        self._last = ""
        self._in_code = False
        self.fault: Fault | None = None

    def feed(self, piece: str) -> list[Checked]:
        passed: list[Checked] = []
        searched = max(0, len(self._sentence) - _LONGEST_END)
        self._sentence += piece
        while not self.fault and (end := _END.search(self._sentence, searched)):
            sentence, self._sentence, searched = self._sentence[: end.end()], self._sentence[end.end() :], 0
            passed += self._check(sentence)
        return passed if self.fault else passed + self._harmless()

    def close(self, *, called: bool) -> list[Checked]:
        """For a reply that ended by itself. `called` is whether it came with tool calls."""
        passed = [] if self.fault else self._check(_CUT_CITATION.sub("", self._sentence))
        if not self.fault and not called and announces_a_lookup(self._last):
            self.fault = Fault("announcement")
        return passed

    def _harmless(self) -> list[Checked]:
        skipped = max(0, self._released - 100)
        text, start = lowered(self._sentence[skipped:]), self._released - skipped
        risk = _RISK.search(text, start)
        end = self._recital.suspect_from(text[: risk.start()] if risk else text, start)
        if end <= start:
            return []
        self._released = skipped + end
        return [Checked(self._sentence[skipped + start : self._released])]

    def _check(self, sentence: str) -> list[Checked]:
        at, self._released = self._released, 0
        cited, invented, text = self._citations(sentence)
        self._last = text if text.strip() else self._last
        if writes_a_call(text, self._tools):
            self.fault = Fault("written_call")
        elif self._recital.goes_on_in(text):
            self.fault = Fault("recital")
        elif invented:
            self.fault = Fault("citation", tuple(invented))
        if self.fault:
            return []
        line, figures, own_counts = self._claims.made_in(sentence, text)
        traced, untraced = trace(self._evidence(), line, figures, cited, own_counts) if figures else ([], [])
        if untraced:
            self.fault = Fault("figure", tuple(sentence[figure.start : figure.end] for figure in untraced))
            return []
        passed = []
        for figure, origin in traced:
            start = max(at, figure.start)
            passed += [Checked(sentence[at:start]), Checked(sentence[start : figure.end], origin)]
            at = max(at, figure.end)
        return [part for part in (*passed, Checked(sentence[at:])) if part.text]

    def _citations(self, sentence: str) -> tuple[list[str], list[str], str]:
        """The ids that it cites, its citations of anything else, and its text in lower case with both blanked out."""
        self._in_code ^= sentence.lstrip().startswith("```")
        cited: list[str] = []
        invented: list[str] = []

        def blank(marker: re.Match[str]) -> str:
            real, unknown = named_in(marker[1], self._retrieved)
            cited.extend(real)
            invented.extend(f"[{name}]" for name in unknown)
            return " " * len(marker[0]) if real or unknown or _NUMBERED_CITATION.fullmatch(marker[0]) else marker[0]

        if "[" not in sentence:
            return cited, invented, lowered(sentence)
        # A model's own "[1]" would be read as the first source, whatever that is.
        numbered = [] if self._in_code else _NUMBERED_CITATION.findall(_CODE_SPAN.sub("", sentence))
        invented += [marker for marker in numbered if not self._evidence().contains(marker)]
        return cited, invented, lowered(MARKER.sub(blank, sentence))
