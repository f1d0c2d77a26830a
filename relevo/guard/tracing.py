"""Decides where each figure of a sentence comes from: of all the places that have its value, one that it can mean."""

import re
from collections.abc import Collection, Sequence
from datetime import date

from relevo.guard.claims import Line
from relevo.guard.evidence import Evidence
from relevo.guard.figures import DAY_OF_MONTH, Figure
from relevo.guard.lexicon import GAP, MEASURES, WEEKDAYS, any_of
from relevo.guard.matching import is_common
from relevo.guard.mentions import Claim, Mention, Origin
from relevo.guard.moments import Day
from relevo.guard.prose import overlap
from relevo.guard.rows import held_to_table

_MOST_COMPARED = 200
_FIELD_BEFORE = re.compile(rf"[|:]{GAP}\Z")
_PERIOD = re.compile(
    rf"\b(?:semana|mes|trimestre|año|periodo|período|week|month|quarter|year|period|q[1-4]|{any_of(WEEKDAYS)}"
    r"|desde|hasta|entre|antes|del? \d+(?: de \w+)? al?|from|since|until|through|between|before|by|to)\b"
    r"|(?<![\d-])\d\d? ?[-–] ?\d\d?(?![\d-])|\w [-–] "
)
# "Monday to Friday, 6 to 10 April" doesn't say that the 6th is a Friday.
_DAY_NAME = re.compile(
    rf"(?<!\bto )(?<!\ba )(?<![-–])\b({any_of([*WEEKDAYS, 'hoy', 'today', 'ayer', 'yesterday'])})[,( *]+\Z"
)


def trace(
    evidence: Evidence, line: Line, figures: Sequence[Figure], cited: Collection[str], own_counts: Sequence[Figure]
) -> tuple[list[tuple[Figure, Origin]], list[Figure]]:
    """The figures that trace, with their origins, and those that are at fault. `own_counts` need no origin."""
    sentence = line.text
    claims = [Claim(figure, _candidates(evidence, figure, sentence, cited)) for figure in figures]
    for number in sorted({one.cell.table for claim in claims for one in claim.found if one.cell}):
        claims = held_to_table(evidence.tables[number], line, claims)
    stated = {id(one.figure) for claim in claims for one in claim.found}
    traced, untraced = [], []
    for figure, found in claims:
        if (not found and figure not in own_counts) or _contradicted(evidence, figure, sentence, found, cited, stated):
            untraced.append(figure)
        elif found:
            best = max(found[:_MOST_COMPARED], key=lambda one: _fitness(one, figure, sentence, cited))
            traced.append((figure, best.origin))
    return traced, untraced


def _candidates(evidence: Evidence, figure: Figure, sentence: str, cited: Collection[str]) -> list[Mention]:
    found = evidence.mentions(figure, sentence)
    if not any(one.origin.source_id in cited for one in found):
        found += evidence.mentions(figure, sentence, rounded=True)
    found = list({id(one): one for one in found}.values())
    if cited and (is_common(figure) or figure.moments):
        found = [one for one in found if one.origin.source_id in (None, *cited)]
    elif is_common(figure):
        found = [one for one in found if _has_its_unit(evidence, figure, sentence, one)]
    return [one for one in found if _suits_calendar(evidence, figure, sentence, one)]


def _has_its_unit(evidence: Evidence, figure: Figure, sentence: str, mention: Mention) -> bool:
    """A passage's bare 20 is "20 hours" only if the two share a word, or it is in a table or follows a label."""
    if not mention.figure or mention.part == "value" or figure.readings[0].unit not in MEASURES:
        return True
    return (
        any(reading.unit in MEASURES for reading in mention.figure.readings)
        or bool(_FIELD_BEFORE.search(mention.text, max(0, mention.figure.start - 8), mention.figure.start))
        or evidence.prose.shares_words(mention, figure, sentence)
    )


def _suits_calendar(evidence: Evidence, figure: Figure, sentence: str, mention: Mention) -> bool:
    """The end of a week or a month is only for a sentence about a period, and "Tuesday 7" must be a Tuesday."""
    if not mention.day or not _is_a_day(figure):
        return True
    if mention.part == "bound" and evidence.looked_up_a_day and not _PERIOD.search(sentence):
        return False
    name = _DAY_NAME.search(sentence, max(0, figure.start - 20), figure.start)
    # A text is repeated as it stands, whatever the calendar says.
    if not name or (mention.text and not mention.cell):
        return True
    try:
        day, today = date(*mention.day), date(*evidence.today)
    except ValueError:
        return True
    if name[1] in WEEKDAYS:
        return day.weekday() == WEEKDAYS[name[1]]
    return (today - day).days == (name[1] in ("ayer", "yesterday"))


def _is_a_day(figure: Figure) -> bool:
    """Not a month or a year."""
    days = (isinstance(moment, Day) and moment.day for moment in figure.moments)
    return any(days) or any(reading.unit == DAY_OF_MONTH for reading in figure.readings)


def _contradicted(
    evidence: Evidence,
    figure: Figure,
    sentence: str,
    found: Sequence[Mention],
    cited: Collection[str],
    stated: Collection[int],
) -> bool:
    if any(one.origin.kind in ("calculation", "question") for one in found):
        return False
    if evidence.prose.misquotes(figure, sentence, found):
        return True
    # A field or a heading has no words around it to compare.
    if any(one.origin.kind != "context" and one.part != "passage" for one in found):
        return False
    return evidence.prose.mistells(figure, sentence, found, cited, stated)


def _fitness(mention: Mention, figure: Figure, sentence: str, cited: Collection[str]) -> tuple[bool, bool, bool, int]:
    origin = mention.origin
    return (
        origin.kind == "calculation",
        origin.source_id in cited,
        origin.is_looked_up,
        overlap(mention, figure, sentence),
    )
