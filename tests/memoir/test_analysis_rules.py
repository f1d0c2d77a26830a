from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relevo.packs.memoir.analysis.claims import Answer, Given, kept
from relevo.packs.memoir.analysis.course import MOST_SPANS, Course, Dated
from relevo.packs.memoir.analysis.plan import BYTES_PER_TOKEN, LEAST_WINDOW, answer_tokens, plan
from relevo.packs.memoir.dates import Precision, When, read_date
from tests.memoir.analysing import claim

GIVEN = {
    1: Given(7, "2 September 1666.\nThe fire took 300 houses."),
    2: Given(8, "14 de julio de 1996.\nÉramos cuatro y pagamos 2.500 pesetas."),
}


@pytest.mark.parametrize(
    ("said", "sources"),
    [
        (claim("themes", "The fire of September 1666 took 300 houses.", "e1"), [1]),
        (claim("themes", "In 1666 all burned, and in July 1996 nothing did.", "E2", "#e1", "e1"), [1, 2]),
        (claim("themes", "Pagaron 2.500 pesetas el 14 de julio de 1996 [e2]."), [2]),
        (claim("contradictions", "They differ.", "e1", "e2"), [1, 2]),
        (claim("contradictions", "He differs from himself.", "e1"), None),
        (claim("themes", "The fire took 400 houses.", "e1"), None),
        (claim("themes", "The fire took 300 houses.", "e2"), None),
        (claim("themes", "It burned on 9 September 1667.", "e1"), None),
        (claim("themes", "It burned.", "e1", title="The 400 houses"), None),
        (claim("themes", "It burned.", "e1", "e3"), None),
        (claim("themes", "It burned (e3).", "e1"), None),
        (claim("themes", "It burned.", "the first"), None),
        (claim("themes", "It burned."), None),
    ],
)
def test_a_claim_stands_only_on_what_it_cites(said, sources):
    notes = kept(Answer(claims=[said]), GIVEN, datetime(2030, 3, 4, tzinfo=UTC))
    assert [one.sources for one in notes.claims] == ([sources] if sources else [])
    assert notes.dropped == (sources is None)
    assert not any("[" in one.text for one in notes.claims)


@given(st.lists(st.integers(100, 400_000), min_size=1, max_size=40), st.sampled_from([LEAST_WINDOW, 32_000, 10**6]))
def test_a_plan_reads_every_character_once_and_ends_in_one_step(sizes, window):
    steps = plan(dict(enumerate(sizes, 1)), window)
    text, read = "abcdefghijk", dict.fromkeys(range(1, len(sizes) + 1), "")
    for index, step in enumerate(steps):
        assert bool(step.parts) != bool(step.merges)
        assert all(steps[earlier].round < step.round for earlier in step.merges)
        assert step.is_last == (index == len(steps) - 1)
        batch = sum(sizes[part.source - 1] / part.of for part in step.parts)
        assert batch / BYTES_PER_TOKEN + answer_tokens(window) < window
        for part in step.parts:
            read[part.source] += part.cut_from(text)
    assert set(read.values()) == {text}
    assert [merged for step in steps for merged in step.merges] == list(range(len(steps) - 1))


NEAR = st.dates(date(1996, 1, 1), date(1997, 6, 1))


@given(st.lists(st.builds(When, NEAR | st.dates(), st.sampled_from(Precision)), min_size=1, max_size=12))
def test_no_entry_can_have_happened_in_a_gap(dates):
    dates.sort(key=lambda when: when.first_day)
    course = Course.of([Dated(when, ["Lola"]) for when in dates])
    assert len(course.spans) <= MOST_SPANS
    assert course.people[0].counts == course.counts
    assert sum(course.counts) == len(dates)
    for gap in course.silences:
        assert all(when.last_day < gap.since or gap.until < when.first_day for when in dates)
        before, after = (dates[source - 1] for source in gap.sources)
        assert (before.last_day, after.first_day) == (gap.since - timedelta(1), gap.until + timedelta(1))


def test_people_are_counted_under_one_spelling_in_spans_no_finer_than_the_dates():
    written = [("1996", ["Lola"]), ("1996-07-14", ["LOLA", "Marta"]), ("1998-03", ["Lola"])]
    course = Course.of([Dated(read_date(day), people) for day, people in written])
    assert course.spans == ["1996", "1997", "1998"]
    assert [(p.name, p.counts, p.sources) for p in course.people] == [
        ("Lola", [2, 0, 1], [1, 3]),
        ("Marta", [1, 0, 0], [2]),
    ]
    assert [(str(gap.since), gap.days) for gap in course.silences] == [("1997-01-01", 424)]
    assert list(map(course.span_of, (1, 2, 3))) == [0, 0, 2]
