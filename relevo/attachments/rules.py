"""Which pages a question, or a range as a model writes it, is about."""

import math
import re
from collections import Counter
from collections.abc import Mapping

from infra.errors import Invalid
from infra.text import words_of

EXCERPT_CHARACTERS = 900
# Enough of a word to match its plural and its verb, in Spanish and in English.
_STEM = 5


def page_numbers(written: str, count: int) -> list[int]:
    """`3`, `2-5` or `1,4-6`. A range that runs past the end stops there."""
    numbers: dict[int, None] = {}
    for part in written.split(","):
        found = re.fullmatch(r"\s*(\d{1,6})\s*(?:[-–]\s*(\d{1,6})\s*)?", part, re.ASCII)
        if not found or not 1 <= int(found[1]) <= min(count, int(found[2] or found[1])):
            raise Invalid(
                f"The PDF has pages 1 to {count}. Ask for them like 3, 2-5 or 1,4.",
                es=f"El PDF tiene las páginas 1 a {count}. Pídelas así: 3, 2-5 o 1,4.",
            )
        numbers |= dict.fromkeys(range(int(found[1]), min(count, int(found[2] or found[1])) + 1))
    return list(numbers)


def best_excerpts(pages: Mapping[int, str], query: str, limit: int) -> dict[int, str]:
    """The best piece of each of the best pages. A rare word counts for more, and with no match the first pages win."""
    wanted = _stems(query)
    pieces = [(number, piece, _stems(piece) & wanted) for number, text in pages.items() for piece in _pieces(text)]
    spread = Counter(stem for _, _, stems in pieces for stem in stems)
    ranked = sorted(
        pieces, key=lambda one: (-sum(math.log(1 + len(pieces) / spread[s]) for s in sorted(one[2])), one[0])
    )
    best: dict[int, str] = {}
    for number, piece, stems in ranked:
        if len(best) == limit or (spread and not stems):
            break
        best.setdefault(number, piece)
    return best


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in words_of(text)}


def _pieces(text: str) -> list[str]:
    pieces: list[str] = []
    for block in filter(str.strip, text.split("\n\n")):
        if pieces and len(pieces[-1]) + len(block) <= EXCERPT_CHARACTERS:
            pieces[-1] += f"\n\n{block}"
        else:
            pieces.append(block)
    return pieces
