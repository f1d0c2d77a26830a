"""What a model may say in a pass, and which of it is kept."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, Field

from infra.text import storable, visible
from relevo.chat.grounds import Grounds

Section = Literal["overview", "themes", "arc", "people", "contradictions", "gaps"]
# They also bound what a merge has to read.
MOST_CLAIMS: dict[Section, int] = dict(zip(get_args(Section), (1, 5, 5, 4, 3, 3), strict=True))
MOST_CITED = 5
LONGEST_CLAIM = 900

_REFERENCE = re.compile(r"\W*e(\d{1,9})\W*", re.IGNORECASE)
_INLINE = re.compile(r"\s*[\[(]#?e\d+(?:[,; ]+#?e\d+)*[\])]")


class Said(BaseModel):
    section: Section
    title: str = Field(description="Two to six words. Under people, the person's name.")
    text: str
    entries: list[str] = Field(description="The ids of the entries that show it, such as e12.")
    mood: int = Field(description="Under arc, from -2 (anguish) to 2 (joy). Otherwise 0.")


class Answer(BaseModel):
    claims: list[Said]


class Claim(BaseModel):
    section: Section
    title: str
    text: str
    # The numbers of the entries that it cites, in order of date.
    sources: list[int]
    mood: int = 0


class Notes(BaseModel):
    claims: list[Claim] = []
    # How many more were said, with a citation or a figure that did not hold.
    dropped: int = 0
    # The entries that had been edited since the preview, and so were not sent.
    skipped: list[int] = []


class Given(NamedTuple):
    """What a pass was told of one entry."""

    author_id: int
    told: str


def kept(answer: Answer, given: Mapping[int, Given], now: datetime) -> Notes:
    notes = Notes()
    for section, most in MOST_CLAIMS.items():
        checked = [_founded(said, given, now) for said in answer.claims if said.section == section]
        notes.dropped += checked.count(None)
        notes.claims += [claim for claim in checked if claim][:most]
    return notes


def _founded(said: Said, given: Mapping[int, Given], now: datetime) -> Claim | None:
    inline = re.findall(r"e\d+", "".join(_INLINE.findall(f"{said.title} {said.text}")))
    named = [_REFERENCE.fullmatch(name) for name in (*said.entries, *inline)]
    cited = list(dict.fromkeys(int(match[1]) if match else 0 for match in named))
    title, text = _plain(said.title), _plain(said.text)
    if not (cited and text and given.keys() >= set(cited)) or len(title + text) > LONGEST_CLAIM:
        return None
    # The reader checks a claim by the citations shown, so only those count.
    sources = sorted(cited[:MOST_CITED])
    if said.section == "contradictions" and len({given[source].author_id for source in sources}) < 2:
        return None
    if not _borne_out(f"{title}\n{text}", [given[source].told for source in sources], now):
        return None
    return Claim(section=said.section, title=title, text=text, sources=sources, mood=max(-2, min(2, said.mood)))


def _borne_out(text: str, told: Sequence[str], now: datetime) -> bool:
    return Grounds("", now, "", history=(), rounds=(), tools=(), told="\n".join(told)).bear_out(text)


def _plain(text: str) -> str:
    return " ".join(_INLINE.sub("", visible(storable(text))).split())
