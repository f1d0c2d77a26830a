"""Which calls an analysis takes: batches of entries, then rounds that merge their notes until one is left."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from pydantic import BaseModel

from infra.models.types import Usage

LEAST_WINDOW = 8_000
BYTES_PER_TOKEN = 3
# The instructions and the answer's schema.
_PROMPT_TOKENS = 1_200
# A model skims what is much longer, however large its window.
_LONGEST_BATCH_TOKENS = 24_000
# What the prompt's limits on claims come to. Only estimates and the size of a merge rest on it.
_NOTES_TOKENS = 1_500
_MOST_MERGED = 8


class Part(NamedTuple):
    """The `nth` of `of` equal parts of an entry. Only an entry that fits no batch has more than one."""

    source: int
    nth: int = 0
    of: int = 1

    def cut_from(self, text: str) -> str:
        return text[len(text) * self.nth // self.of : len(text) * (self.nth + 1) // self.of]


class Step(BaseModel):
    """It reads either `parts`, in round 0, or the notes of the earlier steps at the indexes `merges`."""

    round: int = 0
    parts: list[Part] = []
    merges: list[int] = []
    is_last: bool = False


def answer_tokens(window: int) -> int:
    return min(6_000, window // 4)


def plan(sizes: Mapping[int, int], window: int) -> list[Step]:
    """`sizes` has the bytes of each entry by its number, in order of date, so accounts of one day are read together."""
    tokens = min(_LONGEST_BATCH_TOKENS, window - answer_tokens(window) - _PROMPT_TOKENS)
    room, left = tokens * BYTES_PER_TOKEN, 0.0
    steps: list[Step] = []
    for source, size in sizes.items():
        parts = ceil(size / room)
        for nth in range(parts):
            if size / parts > left:
                steps.append(Step())
                left = room
            steps[-1].parts.append(Part(source, nth, parts))
            left -= size / parts
    unmerged, most = range(len(steps)), min(_MOST_MERGED, tokens // _NOTES_TOKENS)
    while len(unmerged) > 1:
        count, groups, round_ = len(unmerged), ceil(len(unmerged) / most), steps[-1].round + 1
        for group in range(groups):
            steps.append(
                Step(round=round_, merges=[*unmerged[count * group // groups : count * (group + 1) // groups]])
            )
        unmerged = range(unmerged.stop, len(steps))
    if steps:
        steps[-1].is_last = True
    return steps


def expected_usage(steps: Sequence[Step], size: int) -> Usage:
    notes_read = sum(len(step.merges) for step in steps) * _NOTES_TOKENS
    return Usage(size // BYTES_PER_TOKEN + notes_read + len(steps) * _PROMPT_TOKENS, len(steps) * _NOTES_TOKENS)
