"""Which of a book's people are likely to be one person."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from infra.text import words_of
from relevo.packs.memoir.names import Named

MAX_SUGGESTIONS = 20
# So many people with one word in common say nothing of each other.
_CROWD = 50
_SHORTEST_MISSPELT = 5


class Likeness(StrEnum):
    # One's name is the other's alias.
    ALIAS = "alias"
    # Lola and Lola Pérez, where there is no other Lola.
    LONGER_NAME = "longer_name"
    # A doubled or a silent letter, two letters swapped, or letters that sound alike.
    SPELLING = "spelling"


@dataclass(frozen=True)
class Duplicate:
    """`name` would be merged into `into`."""

    name: str
    into: str
    likeness: Likeness
    entry_count: int


def likely_duplicates(people: Sequence[Named], together: Collection[frozenset[str]] = ()) -> list[Duplicate]:
    """The most mentioned first. `together` holds the folded names of pairs that one entry lists, who are two people.

    That overrules a likeness of spelling, but no other: an import often lists both forms of one name.
    """
    words = {one.name: tuple(words_of(one.name)) for one in people}
    by_name = {words[one.name]: one for one in people}
    by_word, by_sound = defaultdict(list), defaultdict(list)
    for one in people:
        for word in words[one.name]:
            by_word[word].append(one)
        for key in _sounds(" ".join(words[one.name])):
            by_sound[key].append(one)
    found: dict[frozenset[str], Duplicate] = {}

    def suggest(one: Named, into: Named, likeness: Likeness) -> None:
        if one is not into:
            duplicate = Duplicate(one.name, into.name, likeness, one.entry_count + into.entry_count)
            found.setdefault(frozenset((one.name, into.name)), duplicate)

    for one in people:
        for alias in one.aliases:
            suggest(by_name.get(tuple(words_of(alias)), one), one, Likeness.ALIAS)
    for one in people:
        own = words[one.name]
        namesakes = by_word[own[0]] if own and len(by_word[own[0]]) < _CROWD else []
        longer = [other for other in namesakes if _is_longer(words[other.name], own)]
        if len(longer) == 1:
            suggest(one, longer[0], Likeness.LONGER_NAME)
    for alike in by_sound.values():
        for into, one in combinations(sorted(alike[:_CROWD], key=lambda one: (-one.entry_count, one.name)), 2):
            if frozenset(" ".join(words[who.name]) for who in (one, into)) not in together:
                suggest(one, into, Likeness.SPELLING)
    return sorted(found.values(), key=lambda one: (-one.entry_count, one.name, one.into))[:MAX_SUGGESTIONS]


def _is_longer(longer: Sequence[str], name: Sequence[str]) -> bool:
    """The name "Lola P." is in "Lola Pérez". "Lola" is not in "la madre de Lola" or "Lola's mother"."""
    start, rest = list(longer[: len(name)]), set(longer[len(name) :])
    if len(name) > 1 and len(name[-1]) == 1 and name[-1].isalpha():
        start[-1] = start[-1][0]
    return longer != name and start == list(name) and rest.isdisjoint({"s", "jr", "hijo", "junior"})


def _sounds(name: str) -> set[str]:
    """Two names are alike if they share one. A changed vowel is not enough: Mario is not María."""
    for letters, sound in (("ph", "f"), ("ch", "ç"), ("h", ""), ("v", "b"), ("qu", "c"), ("k", "c"), ("y", "i")):
        name = name.replace(letters, sound)
    name = "".join(letter for at, letter in enumerate(name) if letter != name[at - 1 : at] or letter.isdigit())
    inner = range(1, len(name) - 2) if len(name) >= _SHORTEST_MISSPELT and not any(map(str.isdigit, name)) else ()
    # Each key has one inner pair of letters in order, so that swapping them changes nothing.
    return {name, *(f"{at}{name[:at]}{''.join(sorted(name[at : at + 2]))}{name[at + 2 :]}" for at in inner)} - {""}
