"""Orders tools by how well they answer a question."""

import math
from collections.abc import Sequence

from infra.text import words_of
from relevo.sqltools.definition import Definition
from relevo.sqltools.plan import Plan

# Enough of a word that its plural and its gender share it.
_STEM = 5
_WORDS_WEIGHT = 0.2


def described(definition: Definition, plan: Plan) -> str:
    """What matters most comes first, because an embedding model reads only the start."""
    meaning = definition.meaning
    parts = [definition.heading, definition.description, ", ".join(meaning.synonyms), meaning.definition or ""]
    parts += [action.label for action in definition.quick_actions]
    parts.append(", ".join(output.label for output in plan.fields[:30]))
    return ". ".join(part.rstrip(".") for part in parts if part)


def stems(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s")[:_STEM] for word in words_of(text) if len(word) > 2)


def ranked(question: str, tools: Sequence[frozenset[str]], closeness: Sequence[float] | None) -> list[int]:
    """Positions in `tools`, best first: by closeness of meaning if it is known, helped by rare words in common."""
    weights = {}
    for stem in stems(question):
        if having := sum(stem in words for words in tools):
            weights[stem] = math.log(1 + len(tools) / having)
    whole = sum(weights.values()) or 1
    scores = [_WORDS_WEIGHT * sum(weights[stem] for stem in weights.keys() & words) / whole for words in tools]
    if closeness is not None:
        scores = [score + close for score, close in zip(scores, closeness, strict=True)]
    return sorted(range(len(tools)), key=lambda position: -scores[position])
