"""The stretch of an entry that best shows why it was found. It depends on that entry and the query alone."""

import re
from collections import Counter
from functools import lru_cache

from infra.text import folded

SNIPPET_CHARACTERS = 300
# As in the index, the first letters stand for a word's other forms.
_STEM = 5
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"[.!?…][»”\"]? ")


def snippet(text: str, query: str = "", passage: str = "") -> str:
    """Around the most words of the query. With none of them in the text, from `passage`, which its meaning matched."""
    text = " ".join(text.split())
    if len(text) <= SNIPPET_CHARACTERS:
        return text
    room = SNIPPET_CHARACTERS - 2
    at = max(0, text.find(" ".join(passage.split())))
    begin, end = _densest(text, query, room) or (at, at)
    # Leads in from the start of the sentence if there is room, and else by a few words.
    earliest = max(0, end - room, begin - room // 2)
    starts = [0] * (earliest == 0) + [match.end() for match in _SENTENCE_END.finditer(text, earliest, begin)]
    start = starts[-1] if starts else min(begin, text.find(" ", (earliest + begin) // 2) + 1 or begin)
    if start > len(text) - room:
        start = min(start, text.find(" ", len(text) - room - 1) + 1 or start)
    stop = start + room
    if stop < len(text) and (space := text.rfind(" ", max(end, start + room // 2), stop + 1)) > 0:
        stop = space
    return f"{'…' * (start > 0)}{text[start:stop]}{'…' * (stop < len(text))}"


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return folded(word)[:_STEM]


def _densest(text: str, query: str, room: int) -> tuple[int, int] | None:
    """A word is worth more the rarer it is in this text, and more again next to its neighbour in the query."""
    asked = [_stem(word) for word in _WORD.findall(query[:2_000])]
    wanted = {stem for stem in asked if len(stem) > 3} or set(asked)
    hits = [(match.start(), match.end(), stem) for match in _WORD.finditer(text) if (stem := _stem(match[0])) in wanted]
    counts = Counter(stem for _, _, stem in hits)
    best, found = 0.0, None
    for first, (begin, _, _) in enumerate(hits):
        worth, previous_end = 0.0, -2
        seen: set[str] = set()
        for start, end, stem in hits[first : first + room // 2]:
            if end - begin > room or len(seen) == len(counts):
                break
            if stem not in seen:
                seen.add(stem)
                worth += 1 + 1 / counts[stem] + (start == previous_end + 1)
                if worth > best:
                    best, found = worth, (begin, end)
            previous_end = end
    return found
