import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from infra.embeddings.embedder import Window
from relevo.documents.passages import SECTION_CHARACTERS, cut_passages

WINDOW = Window(40, lambda text: (len(text) + 3) // 4)
HEAD = "| Artículo | Precio |\n|---|---|\n"

words = st.text("abcñé.,;|#*-", min_size=1, max_size=12)
lines = st.one_of(
    st.lists(words, max_size=60).map(" ".join),
    st.builds("{} {}".format, st.sampled_from(["#", "##", "####", "-", "1.", ">", "    "]), words),
    st.sampled_from(["", "", "```", "---", "===", "#", HEAD, "| a | 1 |", "<!-- page: 3 -->", "x" * 500, "\u2003"]),
)


def cut(body):
    return cut_passages(body, "Manual", WINDOW)


@settings(max_examples=300)
@given(st.lists(lines, max_size=25).map("\n".join))
@example(HEAD.strip())
@example("# ;\n\u2003")
def test_no_text_is_lost_and_every_passage_fits(body):
    cuts = cut(body)
    assert "".join(c.before + c.text for c in cuts) == re.sub("<!-- page: 3 -->\n?", "", body).rstrip()
    for position, c in enumerate(cuts):
        assert c.text == c.text.strip() != ""
        assert WINDOW.count(c.context + c.text) <= WINDOW.size
        assert 0 <= c.first_around <= position <= c.last_around < len(cuts)
        # What lies between passages is still searchable, as a heading or as column names.
        searchable = f"{c.section} {c.columns}"
        assert set(re.findall(r"[a-zñé]+", c.before)) <= set(re.findall(r"[a-zñé]+", searchable))


def test_passages_keep_their_section_and_page():
    cuts = cut(
        "# Manual\n\nInicio.\n\n<!-- page: 1 -->\n## Muelle\n\n### Citas\n\nUno. <!-- Página 2 --> Dos.\n\n"
        "Cámaras\n-------\n\n```\n# no es un título\n```\n\n## Vacío"
    )
    assert [(c.section, c.page, c.text) for c in cuts] == [
        ("", None, "Inicio."),
        ("Muelle › Citas", 1, "Uno."),
        ("Muelle › Citas", 2, "Dos."),
        ("Cámaras", 2, "```\n# no es un título\n```"),
        ("Vacío", 2, "## Vacío"),
    ]
    assert cuts[1].context == "Manual. Muelle. Citas. "


def test_a_long_paragraph_is_cut_between_sentences():
    cuts = cut("Cada palé se revisa\nal llegar al muelle. " * 20)
    assert len(cuts) > 1
    assert all(c.text.startswith("Cada") and c.text.endswith("muelle.") for c in cuts)


def test_rows_keep_their_column_names_and_true_page_across_a_page_break():
    rows = [f"| ref-{n} | {n},50 |\n" for n in range(1, 71)]
    cuts = cut(f"{HEAD}{''.join(rows[:40])}\n<!-- page: 2 -->\n\n{''.join(rows[40:])}\nFin.")
    (found,) = [c for c in cuts if "| ref-65 | 65,50 |" in c.text]
    assert (found.columns, found.page) == (HEAD, 2)
    assert "Precio" in found.context
    assert (cuts[-1].text, cuts[-1].columns) == ("Fin.", "")


def test_a_passage_is_read_with_its_subsections_and_not_its_neighbours():
    cuts = cut("## A\n\nUno.\n\n### A1\n\nDos.\n\n### A2\n\nTres.\n\n## B\n\nCuatro.")
    assert [(c.first_around, c.last_around) for c in cuts] == [(0, 2), (1, 1), (2, 2), (3, 3)]


def test_a_long_section_is_read_around_the_passage():
    cuts = cut("## A\n\n" + "Una frase de relleno bastante corriente.\n\n" * 2000)
    for c in (cuts[0], cuts[len(cuts) // 2], cuts[-1]):
        size = sum(len(d.before + d.text) for d in cuts[c.first_around : c.last_around + 1])
        assert SECTION_CHARACTERS - 400 < size <= SECTION_CHARACTERS
