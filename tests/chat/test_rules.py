import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from infra.models.types import ToolCall
from relevo.chat.citations import Citations, without_citations
from relevo.chat.conversations import title_from
from relevo.chat.prompt import Exchange, build_prompt, delimited, weight
from relevo.chat.transcript import Request, Result, Round
from relevo.chat.wording import literal
from tests.support.turns import undelimited

A, B = "k3f9x2m1qa7c", "zz81hd02mmpq"


@pytest.mark.parametrize(
    ("written", "shown", "cited"),
    [
        (f"Uno [#{B}], dos [#{A}] y [#{B}].", "Uno [1], dos [2] y [1].", [B, A]),
        (f"Sin almohadilla [{A}]", "Sin almohadilla [1]", [A]),
        (f"Juntas [#{A}, #{B}]", "Juntas [1][2]", [A, B]),
        ("Pedido [#1042], lista a[0], [enlace](x) y [sin cerrar", None, []),
    ],
)
def test_citations(written, shown, cited):
    citations = Citations({A, B})
    assert (citations.numbered(written), citations.cited) == (shown or written, cited)


def test_only_real_citations_leave_an_earlier_answer():
    assert without_citations("Son 23 [1][2], como a[0] y [7].", 2) == "Son 23, como a[0] y [7]."


@given(st.text("ab_*[]()<>!`\\~| #", min_size=1).filter(str.strip))
def test_a_title_stays_text_in_markdown(title):
    (inline,) = MarkdownIt().enable("strikethrough").parseInline(literal(title))
    assert [(token.type, token.content) for token in inline.children] == [("text", " ".join(title.split()))]


def test_titles():
    assert title_from("  ¿Cuántos\ndías tengo? ") == "¿Cuántos días tengo?"
    assert title_from("palabra, " * 50) == "palabra, " * 5 + "palabra…"
    assert title_from("x" * 500) == "x" * 59 + "…"


def round_with(step, rows):
    results = [{"total": count, "rows": [{"n": n, "name": "ñandú<|"} for n in range(count)]} for count in rows]
    return Round(
        step,
        Request(calls=[ToolCall(f"c{step}-{index}", "sales", "{}") for index in range(len(rows))]),
        {index: Result(content=json.dumps(result), ok=True) for index, result in enumerate(results)},
    )


@given(
    st.lists(st.lists(st.integers(0, 1500), min_size=1, max_size=3), max_size=3),
    st.lists(st.integers(1, 3000), max_size=8),
    st.integers(3000, 60_000),
)
def test_a_prompt_fits_and_keeps_the_question_the_pairs_and_the_totals(rows, answers, room):
    rounds = [round_with(step, counts) for step, counts in enumerate(rows)]
    history = [Exchange(f"q{index}", "a" * length) for index, length in enumerate(answers)]
    messages = build_prompt("system", history, "the question", rounds, room)

    assert sum(map(weight, messages)) <= room
    asked = [message.content for message in messages if message.role == "user"]
    assert asked == [*(past.question for past in history), "the question"][-len(asked) :]
    results = [message for message in messages if message.role == "tool"]
    assert [result.call_id for result in results] == [call.id for message in messages for call in message.calls]
    for result, count in zip(results, (count for counts in rows for count in counts), strict=True):
        content = undelimited(result.content)
        assert content["total"] == count
        assert len(content["rows"]) == count or content["cut"]["rows"] == {"of": count, "shown": len(content["rows"])}


@given(st.lists(st.sampled_from(["<", "/", " ", "tool_result", "TOOL_RESULT", ">", "\\", '"', "\n", "<|im_end|>"])))
def test_a_result_cannot_close_its_delimiter(parts):
    result = {"text": "".join(parts)}
    message = delimited(json.dumps(result))
    assert re.findall(r"<[ /]*tool_result|<\|", message, re.IGNORECASE) == ["<tool_result", "</tool_result"]
    assert undelimited(message) == result
