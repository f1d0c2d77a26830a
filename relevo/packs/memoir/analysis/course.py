"""What the entries' dates and people say by themselves, with no model."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import count
from typing import NamedTuple, Self

from pydantic import BaseModel

from infra.text import folded
from relevo.packs.memoir.dates import Precision, When

MOST_SPANS = 24
MOST_PEOPLE = 12
MOST_SILENCES = 5
LEAST_SILENCE_DAYS = 7


class Dated(NamedTuple):
    when: When
    people: Sequence[str]


class Presence(BaseModel):
    name: str
    # Entries in each span.
    counts: list[int]
    # The numbers of the first and the last that name them.
    sources: list[int]


class Silence(BaseModel):
    since: date
    until: date
    # The numbers of the entries on each side.
    sources: list[int]

    @property
    def days(self) -> int:
        return (self.until - self.since).days + 1


class Course(BaseModel):
    first_day: date
    last_day: date
    # Equal stretches of time, such as "1996-07" or "1990–1994", and the entries in each.
    spans: list[str]
    counts: list[int]
    people: list[Presence]
    silences: list[Silence]

    def span_of(self, source: int) -> int:
        """Entries are numbered in order of date, so the counts say where each falls."""
        return next(span for span in count() if sum(self.counts[: span + 1]) >= source)

    @classmethod
    def of(cls, entries: Sequence[Dated]) -> Self:
        """There is at least one, and they are in order of their first day."""
        spans, places = _spans([entry.when for entry in entries])
        naming, spellings = defaultdict[str, list[int]](list), defaultdict[str, Counter[str]](Counter)
        for number, entry in enumerate(entries, 1):
            for name in entry.people:
                naming[folded(name)].append(number)
                spellings[folded(name)][name] += 1

        def by_span(numbers: Sequence[int]) -> list[int]:
            found = Counter(places[number - 1] for number in numbers)
            return [found[span] for span in range(len(spans))]

        commonest = sorted(naming.items(), key=lambda named: (-len(named[1]), named[0]))[:MOST_PEOPLE]
        return cls(
            first_day=entries[0].when.first_day,
            last_day=max(entry.when.last_day for entry in entries),
            spans=spans,
            counts=by_span(range(1, len(entries) + 1)),
            people=[
                Presence(
                    name=spellings[key].most_common(1)[0][0], counts=by_span(all), sources=sorted({all[0], all[-1]})
                )
                for key, all in commonest
            ],
            silences=_silences([entry.when for entry in entries]),
        )


def _spans(dates: Sequence[When]) -> tuple[list[str], list[int]]:
    """The finest that are few enough, and no finer than any date is known. Also the span of each date."""
    days, known = [when.first_day for when in dates], {when.precision for when in dates}
    if known == {Precision.DAY} and (length := (days[-1] - days[0]).days) < MOST_SPANS:
        return [str(days[0] + timedelta(day)) for day in range(length + 1)], [(day - days[0]).days for day in days]
    months = [day.year * 12 + day.month - 1 for day in days]
    if Precision.YEAR not in known and months[-1] - months[0] < MOST_SPANS:
        labels = [f"{month // 12:04}-{month % 12 + 1:02}" for month in range(months[0], months[-1] + 1)]
        return labels, [month - months[0] for month in months]
    first, last = days[0].year, days[-1].year
    years = next(size for size in (1, 2, 5, 10, 50, 500) if last // size - first // size < MOST_SPANS)
    starts = range(first // years * years, last + 1, years)
    labels = [f"{start}–{start + years - 1}" if years > 1 else str(start) for start in starts]
    return labels, [day.year // years - first // years for day in days]


def _silences(dates: Sequence[When]) -> list[Silence]:
    """The longest stretches in which no entry can have happened, in order of date."""
    found, reached, by = [], dates[0].last_day, 1
    for number, when in enumerate(dates, 1):
        if (when.first_day - reached).days > LEAST_SILENCE_DAYS:
            found.append(
                Silence(since=reached + timedelta(1), until=when.first_day - timedelta(1), sources=[by, number])
            )
        if when.last_day >= reached:
            reached, by = when.last_day, number
    return sorted(sorted(found, key=lambda silence: -silence.days)[:MOST_SILENCES], key=lambda silence: silence.since)
