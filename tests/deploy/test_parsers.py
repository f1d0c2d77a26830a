"""Hostile text for the guard's figures, and hostile bytes for a model's stream.

The document header and the clocking import have theirs in documents/test_header.py and timeclock/test_reading.py.
"""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from infra.errors import RelevoError
from infra.models.assembly import Assembly
from infra.text import storable
from relevo.guard.figures import figures_in
from tests.guard.scenes import grounds, rows, through

FIGURE_PARTS = [
    *"0179.,:/-–+%€$ \nekMh½²٣",
    *("00", "24", "31", "02", "9999", "0001", "9" * 40, "1e999999", "1/0", " de ", "febrero", "March ", " y ", " a "),
    *("mil ", "millones ", "cero ", "medio ", "half ", "tercio", " horas", " min", " días", "art. ", "T", "Z", "pm"),
]
STREAM_PARTS = [
    *(b"data: ", b"data:", b"\n", b"\n\n", b"\r\n", b"[DONE]", b":", b",", b"{", b"}", b"[", b"]", b"\xff", b"\0"),
    *(b"null", b"1e999", b"-1", b"9" * 30, b'"a"', rb'"\ud800"', b"[" * 2_000, b"true", b"{}", b"[]"),
]
SHAPES = [
    b"%b",
    b"data: %b\n\n",
    b'data: {"choices": %b}\n\n',
    b'data: {"choices": [%b]}\n\n',
    b'data: {"choices": [{"delta": %b}]}\n\n',
    b'data: {"choices": [{"delta": {"content": "a"}, "finish_reason": %b}]}\n\n',
    b'data: {"choices": [{"delta": {"tool_calls": [{"index": %b, "function": {"name": "f"}}]}}]}\n\n',
    b'data: {"choices": [], "usage": {"prompt_tokens": %b}}\n\n',
    b'data: {"choices": [], "model": %b}\n\n',
    b'data: {"error": %b}\n\n',
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FIGURE_PARTS), max_size=9).map("".join))
def test_any_text_is_read_for_figures_and_passes_the_guard_without_a_crash(text):
    for as_evidence in (False, True):
        assert all(0 <= f.start < f.end <= len(text) for f in figures_in(text, as_evidence=as_evidence))
    shown, _, _ = through(grounds(rows({"note": text})), text)
    assert text.startswith(shown)


@settings(max_examples=400)
@given(st.lists(st.tuples(st.sampled_from(SHAPES), st.lists(st.sampled_from(STREAM_PARTS), max_size=2)), max_size=3))
def test_any_stream_gives_storable_text_or_a_known_error(events):
    shown = []
    assembly = Assembly("asked", shown.append, ())
    with suppress(RelevoError):
        for shape, parts in events:
            assembly.feed(shape % b"".join(parts))
        assembly.feed(b"\n\ndata: [DONE]\n\n")
        assert assembly.result().text == storable("".join(shown))
