from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.errors import Invalid, Unavailable
from relevo.exports.links import make_link
from relevo.notices import rules

DOWN = Unavailable("Down.")


def test_the_wait_doubles_up_to_a_cap_and_mail_is_tried_for_three_days():
    waits = [rules.back_off(DOWN, attempt, rules.MAIL_ATTEMPTS, 5) for attempt in range(1, rules.MAIL_ATTEMPTS + 1)]
    assert waits[:10] == [5, 10, 20, 40, 80, 160, 320, 640, 1280, 1280]
    assert waits[-1] is None
    assert 3 <= sum(waits[:-1]) / 86_400 < 3.1
    assert rules.back_off(Invalid("Never."), 1, 9, 5) is None
    assert [rules.back_off(Unavailable("", retry_after=asked), 1, 9, 5) for asked in (1, 60, 1e99)] == [5, 60, 1280]


@given(st.lists(st.integers(0, 10**9), min_size=1, max_size=30), st.integers(12, 80))
def test_a_cut_leaves_no_half_figure(figures, longest):
    short = rules.shortened(" ".join(map(str, figures)), longest)
    kept = list(map(int, short.rstrip("…").split()))
    assert len(short) <= longest
    assert kept == figures[: len(kept)]
    assert short.endswith("…") == (len(kept) < len(figures))


@given(st.text(max_size=300))
def test_a_subject_is_one_line(text):
    subject = rules.subject_in("en", f"Late {text}")
    assert subject.splitlines() == [subject]
    assert len(subject) <= rules.MAX_SUBJECT


@pytest.mark.parametrize("form", ["https://relevo.example.com{}", "[Excel](http://10.0.0.1:3000/relevo{})", "{}."])
def test_a_workbooks_link_is_taken_out_of_the_text(form):
    link = make_link("Ventas", 5_000, datetime.now(UTC))
    hidden = link.path.replace("exports", "exp\u200borts")
    for path in (link.path, hidden):
        body = rules.body_in("en", f"See {form.format(path)} or https://example.com/exports/2026")
        assert link.token not in body
        assert body.endswith(" or https://example.com/exports/2026")
