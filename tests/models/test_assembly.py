import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infra.errors import Unavailable
from infra.models.assembly import MAX_CALLS, Assembly
from infra.models.types import ModelRefused, Usage, WindowExceeded
from tests.support.scripted_model import DONE, chunk

seeded = settings(derandomize=True, deadline=None, database=None)


def events(*chunks):
    return b"".join(b"data: %b\n\n" % json.dumps(one).encode() for one in chunks)


def assemble(*reads, taken=()):
    shown = []
    assembly = Assembly("asked", shown.append, taken)
    for data in reads:
        assembly.feed(data)
    result = assembly.result()
    assert "".join(shown) == result.text
    assert all(shown)
    return result


def said(*pieces, finish="stop"):
    return assemble(events(*(chunk(content=piece) for piece in pieces), chunk(finish)))


def part(arguments="", name=None, **identity):
    return chunk(tool_calls=[identity | {"function": {"name": name, "arguments": arguments}}])


def split(sequence, cuts):
    edges = [0, *sorted(cut % (len(sequence) + 1) for cut in cuts), len(sequence)]
    return [sequence[edges[n] : edges[n + 1]] for n in range(len(edges) - 1)]


A, B = '{"q": 1}', '{"q": 2}'
ONE, TWO = [("f", A)], [("f", A), ("f", B)]
FRAGMENTS = {
    "no index": ([part("", "f", id="a"), part('{"q'), part('": '), part("1}")], ONE),
    "two ids at one index": ([part(A, "f", id="a", index=0), part(B, "f", id="b", index=0)], TWO),
    "interleaved by index": (
        [
            part('{"q"', "f", id="a", index=0),
            part('{"q"', "f", id="b", index=1),
            part(": 1}", index=0),
            part(": 2}", index=1),
        ],
        TWO,
    ),
    "interleaved by id": (
        [part('{"q"', "f", id="a"), part('{"q"', "f", id="b"), part(": 1}", id="a"), part(": 2}", id="b")],
        TWO,
    ),
    "whole, with neither id nor index": ([part(A, "f"), part(B, "f")], TWO),
    "one id for every call": ([part(A, "f", id="a", index=0), part(B, "f", id="a", index=1)], TWO),
    "name and id repeated": ([part('{"q"', "f", id="a", index=0), part(": 1}", "f", id="a", index=0)], ONE),
    "an index per fragment": ([part('{"q"', "f", id="a", index=0), part(": 1}", index=1)], ONE),
    "a placeholder first": ([part("{}", "f", id="a", index=0), part(A, index=0)], ONE),
    "arguments as an object": ([part({"q": 1}, "f", id="a")], ONE),
    "no arguments": ([part("", "f"), part(None, "g")], [("f", "{}"), ("g", "{}")]),
    "broken arguments": ([part('{"q', "f")], [("f", '{"q')]),
    "no name": ([part(A, id="a")], []),
    "unstorable escapes": (
        [part(r'{"q": "a\u0000\ud800 \\u0000 \ud83d\ude00"}', "f")],
        [("f", r'{"q": "a \\u0000 \ud83d\ude00"}')],
    ),
}


@pytest.mark.parametrize(("fragments", "expected"), FRAGMENTS.values(), ids=FRAGMENTS)
def test_fragments_become_whole_calls_with_distinct_ids(fragments, expected):
    calls = assemble(events(*fragments), DONE).calls
    assert [(call.name, call.arguments) for call in calls] == expected
    assert len({call.id for call in calls if call.id}) == len(calls)


def test_an_id_is_kept_unless_the_conversation_already_has_it():
    stream = events(part(A, "f", id="old"), part(B, "f", id="new")) + DONE
    first, second = assemble(stream, taken=["old"]).calls
    assert first.id != "old"
    assert second.id == "new"


def test_endless_calls_are_refused():
    with pytest.raises(ModelRefused, match="larger"):
        assemble(events(*(part(A, "f", index=n) for n in range(MAX_CALLS + 1))))


@pytest.mark.parametrize(
    ("pieces", "text", "reasoning"),
    [
        (["<th", "ink>plan</thi", "nk>\n\nHola"], "Hola", "plan"),
        (["a<think>x</think>b<think>y</think>c"], "abc", "xy"),
        (["<think>never closed"], "", "never closed"),
        (["The <think> tag", " is markup."], "The <think> tag is markup.", ""),
        (["1 <", " 2 <th"], "1 < 2 <th", ""),
        (["a\0b"], "ab", ""),
        (["\ud83d", "\ude00"], "😀", ""),
        (["a\ude00", "\ud83d"], "a\ufffd\ufffd", ""),
        (["Son ", 8, 0], "Son 80", ""),
        ([[{"type": "thinking"}, {"type": "text", "text": "Hola"}]], "Hola", ""),
        (["\n", " ", None], "", ""),
    ],
)
def test_visible_text(pieces, text, reasoning):
    result = said(*pieces)
    assert (result.text, result.reasoning) == (text, reasoning)


def test_reasoning_cut_by_the_cap_stays_hidden():
    assert said("Hola. <think>secret", finish="length").text == "Hola. "


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_fields(field):
    result = assemble(events(chunk(**{field: "a"}), chunk(**{field: "b"}), chunk(content="c")), DONE)
    assert (result.reasoning, result.text) == ("ab", "c")


@pytest.mark.parametrize(
    ("reason", "finish"),
    [("stop", "stop"), ("tool_calls", "stop"), ("length", "length"), ("content_filter", "refusal")],
)
def test_an_empty_reply_says_why_it_ended(reason, finish):
    assert said(finish=reason).finish == finish


def test_usage_comes_on_any_chunk_or_on_none():
    counted = chunk(content="a") | {"usage": {"prompt_tokens": 7, "completion_tokens": 2}, "model": "served"}
    result = assemble(events(counted, chunk("stop") | {"usage": {"prompt_tokens": None}}))
    assert (result.usage, result.model) == (Usage(7, 2), "served")
    assert (said("a").usage, said("a").model) == (None, "asked")


@pytest.mark.parametrize(
    "ending",
    [
        b"",
        b'data: {"choi',
        b"data: nonsense\n\n" + DONE,
        events({"error": {"message": "overloaded"}}) + DONE,
        b'error: {"code": 500}\n\n' + DONE,
        events(chunk("insufficient_system_resource")) + DONE,
    ],
)
def test_a_broken_stream_is_never_taken_for_an_answer(ending):
    with pytest.raises(Unavailable):
        assemble(events(chunk(content="Llevas 31")), ending)


def test_a_full_window_reported_in_the_stream():
    with pytest.raises(WindowExceeded):
        assemble(events({"error": {"message": "the request exceeds the available context size"}}))


cuts = st.lists(st.integers(0, 5000), max_size=12)
prose = st.lists(st.sampled_from(["<", "<t", "</", ">", "a", "ñ", "😀", " ", "\n", "\u2028"])).map("".join)


@seeded
@given(prose, prose, cuts, cuts, st.sampled_from([b"\n", b"\r\n"]))
def test_text_does_not_depend_on_where_tokens_and_reads_break(thought, text, tokens, reads, newline):
    chunks = [chunk(content=piece) for piece in split(f"<think>{thought}</think>{text}", tokens)]
    lines = [b"data:" + json.dumps(one, ensure_ascii=False).encode() for one in chunks]
    stream = (newline * 2).join([b": keep-alive", *lines, b"data: [DONE]"])
    result = assemble(*split(stream, reads))
    assert (result.reasoning, result.text) == (thought, text.lstrip())


values = st.recursive(st.text('{}"\\añ ', max_size=4), lambda v: st.dictionaries(st.text("a{}"), v), max_leaves=4)


@seeded
@given(st.lists(st.tuples(values, cuts), max_size=4), st.booleans(), st.sampled_from(["none", "zero", "own"]))
def test_calls_survive_any_fragmentation(wanted, with_ids, indexes):
    fragments = []
    for n, (value, at) in enumerate(wanted):
        place = {"none": {}, "zero": {"index": 0}, "own": {"index": n}}[indexes]
        first, *rest = split(json.dumps({"v": value}), at)
        fragments.append(part(first, "f", id=f"c{n}" if with_ids else None, **place))
        fragments += [part(piece, **place) for piece in rest]
    calls = assemble(events(*fragments), DONE).calls
    assert [json.loads(call.arguments)["v"] for call in calls] == [value for value, _ in wanted]


junk = st.recursive(
    st.none() | st.integers() | st.text("a\0\ud800", max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["function", "name", "arguments", "id", "type", "text"]), inner)
    ),
    max_leaves=6,
)


@seeded
@given(st.sampled_from(["content", "tool_calls", "reasoning", "refusal"]), junk)
def test_any_delta_gives_storable_text_or_a_known_error(field, value):
    try:
        result = assemble(events(chunk(**{field: value})), DONE)
    except Unavailable:
        return
    stored = [result.text, result.reasoning, result.refusal]
    stored += [call.id + call.name + call.arguments for call in result.calls]
    assert b"\0" not in "".join(stored).encode()
