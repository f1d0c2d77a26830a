"""What an entry says, as a value: tidied, within its limits, and comparable."""

import hashlib
from collections.abc import Iterable
from datetime import date
from typing import Any, Self
from uuid import UUID

from pydantic import BaseModel

from infra.errors import Invalid, TooLarge
from infra.text import checked_name, folded, visible, words_of
from relevo.documents.header import clean
from relevo.packs.memoir.dates import Precision, When
from relevo.packs.memoir.tables import Entry, Intimacy

MAX_TEXT = 100_000
MAX_LINE = 200
MAX_PEOPLE = 100
MAX_ALIASES = 20


class Mention(BaseModel, frozen=True):
    name: str
    aliases: tuple[str, ...] = ()


class Content(BaseModel, frozen=True):
    first_day: date
    precision: Precision = Precision.DAY
    text: str
    title: str = ""
    place: str = ""
    people: tuple[Mention, ...] = ()
    period_id: UUID | None = None
    intimacy: Intimacy = Intimacy.PRIVATE

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls.model_validate(entry, from_attributes=True)

    @property
    def when(self) -> When:
        return When(self.first_day, self.precision)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(" ".join([str(self.when), *self.title.split(), *self.text.split()]).encode()).hexdigest()

    def changed(self, **fields: Any) -> "Content":
        return Content.model_validate({**dict(self), **fields}).checked()

    def checked(self) -> "Content":
        text = clean(self.text).strip()
        if not text:
            raise Invalid("An entry needs some text.", es="Una entrada necesita algo de texto.")
        if len(text) > MAX_TEXT:
            raise TooLarge(
                f"An entry has up to {MAX_TEXT:,} characters. Split it in two.",
                es=f"Una entrada tiene hasta {MAX_TEXT} caracteres. Divídela en dos.",
            )
        tidy = {"first_day": self.when.first_day, "title": line(self.title), "place": line(self.place)}
        return self.model_copy(update={**tidy, "text": text, "people": distinct(self.people)})

    def columns(self) -> dict[str, Any]:
        return {
            **dict(self),
            "people": [mention.model_dump(mode="json") for mention in self.people],
            "last_day": self.when.last_day,
            "place_key": folded(self.place),
            "place_words": words_of(self.place),
            "people_keys": [folded(mention.name) for mention in self.people],
            "fingerprint": self.fingerprint,
        }


def line(text: str, longest: int = MAX_LINE) -> str:
    """One tidy line, which may be empty."""
    return checked_name(text, longest) if visible(text).strip() else ""


def distinct(mentions: Iterable[Mention]) -> tuple[Mention, ...]:
    """Each person once, under their first spelling and with all their aliases."""
    names: dict[str, dict[str, str]] = {}
    for mention in mentions:
        if name := line(mention.name):
            known = names.setdefault(folded(name), {})
            for spelling in filter(None, (name, *map(line, mention.aliases))):
                known.setdefault(folded(spelling), spelling)
    if len(names) > MAX_PEOPLE or any(len(known) > MAX_ALIASES + 1 for known in names.values()):
        raise TooLarge(
            f"An entry names up to {MAX_PEOPLE} people, with up to {MAX_ALIASES} aliases each. Remove some.",
            es=f"Una entrada nombra hasta {MAX_PEOPLE} personas, con {MAX_ALIASES} alias cada una. Quita algunos.",
        )
    return tuple(Mention(name=name, aliases=tuple(aliases)) for name, *aliases in map(dict.values, names.values()))


def mentioning(names: Iterable[str], before: Iterable[Mention] = ()) -> tuple[Mention, ...]:
    """These people, with the aliases that they had in the same entry."""
    aliases = {folded(mention.name): mention.aliases for mention in before}
    return tuple(Mention(name=name, aliases=aliases.get(folded(name), ())) for name in names)


def when_of(entry: Entry) -> When:
    return When(entry.first_day, Precision(entry.precision))
