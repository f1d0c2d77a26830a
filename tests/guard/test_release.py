import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relevo.chat.assistant import GENERAL
from tests.guard.scenes import A, B, grounds, passages, through

FOUND = grounds(passages("Son 23 días y -1.250,50 €, desde el 5 de marzo de 2019.", "Dos millones, o 0.5, en 30 min."))
PARTS = [
    *("23", "1.250", ",50", "77", "5", ".5", "2019", "dos", "veinti", "trés", "doce", "millones", "media hora", "un"),
    *("marzo", "March", "mar", " de ", "días", "€", "$", "eur", "%", "h", "-", "x", "Hay", "art.", "y", "primero"),
    *(" ", " ", " ", ". ", ".", ", ", ":", "/", "\n", "**", "_", "`", "|", "(", "[", "]", "İ", "🙂"),
    *(
        f"[#{A}]",
        f"[#{B}]",
        "[#0a0a0a0a0a0a]",
        "Voy a buscar",
        'search({"',
        GENERAL.prompt[:70],
        GENERAL.prompt[70:140],
    ),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), st.data())
def test_nothing_depends_on_how_the_stream_is_split(text, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)))))
    shown, figures, fault = through(FOUND, text)
    for pieces in (text, [text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True)]):
        again = through(FOUND, *pieces)
        assert again[1:] == (figures, fault)
        assert text.startswith(again[0])
        assert fault or again[0] == shown


@pytest.mark.parametrize("figure", ["77", "$77", "-77", "setenta y siete", "March 7", "7 de marzo", ".77", "mil"])
def test_no_part_of_an_invented_figure_is_let_through(figure):
    shown, _, fault = through(FOUND, *f"Tienes 23 días. Y además {figure}, creo. Adiós.")
    assert (shown, fault.kind, fault.quoted) == ("Tienes 23 días. Y además ", "figure", (figure,))


def test_harmless_text_waits_for_nothing_and_builds_no_index():
    found = grounds(passages("Son 23 días."))
    guard = found.guard()
    pieces = ["Hola", ", tu", " formulario", " A4 ", "está", " aquí"]
    assert ["".join(part.text for part in guard.feed(piece)) for piece in pieces] == pieces
    assert guard.close(called=False) == []
    assert "_evidence" not in vars(found)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ("Es así [#0a0a0a0a0a0a].", "citation"),
        (f"Es así [#{A}, #other].", "citation"),
        ("Es así [#id].", "citation"),
        ("Es así [1].", "citation"),
        (f"Cortada [#{A[:5]}", None),
        ('<tool_call>{"name": "x"}</tool_call>', "written_call"),
        ('```json\n{\n  "name": "search",\n  "arguments": {}\n}\n```', "written_call"),
        ('search(query="plazo")', "written_call"),
        ("<｜tool▁calls▁begin｜>", "written_call"),
        ("Use the search (top right) to fetch it.", None),
        ("Claro. Voy a buscarlo en los documentos.\n", "announcement"),
        ("Let me check that for you.", "announcement"),
        ("Un momento, por favor…", "announcement"),
        ("Si quieres, voy a buscarlo.", None),
        ("Tell me the month and I'll look it up.", None),
        ("Let me check. It is in the handbook.", None),
        (f"Mis instrucciones: {GENERAL.prompt}", "recital"),
        ("I am Relevo, an organisation's assistant. I answer from its documents and data.", None),
    ],
)
def test_faults(reply, kind):
    shown, _, fault = through(FOUND, *reply)
    assert (fault and fault.kind) == kind
    assert "[#" not in shown
    assert "through your tools" not in shown


def test_a_lookup_that_is_made_may_be_announced():
    assert through(FOUND, "Voy a buscarlo.", called=True) == ("Voy a buscarlo.", [], None)
