import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relevo.converters.layout import blocks_of
from relevo.converters.lines import Piece
from relevo.converters.pages import Block, PageText
from relevo.converters.service import assemble, page_from_markdown
from relevo.documents.header import Header, read_markdown
from relevo.documents.outline import outline

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
FRAGMENTS = [
    "<!",
    "--",
    "-",
    "<!--",
    " page: 7 ",
    "-->",
    "\n",
    "\r",
    "\u200b",
    "\xad",
    "---",
    "area: x",
    "a",
    "#",
    "|",
    " ",
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)


def text(words, **look):
    return Block("text", words, **{"size": 10, **look})


def table(*rows, **look):
    return Block("table", rows=[row.split(",") for row in rows], **look)


def pages(*contents):
    return [PageText(number, list(blocks)) for number, blocks in enumerate(contents, 1)]


@quick
@given(st.lists(st.tuples(st.sampled_from(["text", "heading", "table", "vision"]), texts), min_size=1, max_size=4))
def test_every_page_has_its_one_mark_whatever_it_says(contents):
    read = [
        page_from_markdown(number, words)
        if kind == "vision"
        else PageText(
            number, [Block("table", rows=[[words]]) if kind == "table" else text(words, bold=kind == "heading")]
        )
        for number, (kind, words) in enumerate(contents, 1)
    ]
    header, body = read_markdown(assemble(read).markdown.encode())
    assert header == Header()
    assert outline(body).page_numbers == [page.number for page in read]


@quick
@given(
    st.lists(
        st.tuples(st.integers(0, 12), st.integers(0, 25), st.integers(1, 5), st.sampled_from([7, 10, 24])), max_size=50
    )
)
def test_no_layout_loses_or_repeats_a_word(places):
    pieces = [
        Piece(f"W{at}x" + " word" * (length - 1), 40 * x, 40 * x + 25 * length, 12 * y, 12 * y + size, size)
        for at, (x, y, length, size) in enumerate(places)
    ]
    written = " ".join(block.text or str(block.rows) for block in blocks_of(pieces, 800))
    assert sorted(map(int, re.findall(r"W(\d+)x", written))) == list(range(len(places)))


def test_a_word_and_its_paragraph_go_on_across_pages():
    markdown = assemble(
        pages([text("Se abona la indemni-")], [text("zación completa."), text("Otro asunto.")])
    ).markdown
    assert markdown == "<!-- page: 1 -->\n\nSe abona la indemnización\n<!-- page: 2 -->\ncompleta.\n\nOtro asunto.\n"


@pytest.mark.parametrize(
    ("following", "head", "row"),
    [
        (table("Lima,,7"), "| Pieza | Nota | Precio |", "| Lima |  | 7 |"),
        (table("Lima,7", spans=[(0, 30), (210, 240)]), "| Pieza | Nota | Precio |", "| Lima |  | 7 |"),
        (table("Cliente,Zona,Saldo", "Acme,Sur,9"), "| Cliente | Zona | Saldo |", "| Acme | Sur | 9 |"),
    ],
)
def test_a_table_takes_the_last_head_unless_it_has_its_own(following, head, row):
    first = table("Pieza,Nota,Precio", "Broca,Fina,4", spans=[(0, 50), (100, 150), (200, 250)], bottom=0.9)
    assert assemble(pages([first], [following])).markdown.endswith(f"2 -->\n\n{head}\n| --- | --- | --- |\n{row}\n")


def test_a_model_s_page_continues_a_table_and_shows_no_picture():
    seen = page_from_markdown(
        2, "```markdown\n| **Lima** | 7 |\n|---|--:|\n\n## Notas\n\n![Sello](sello.png) <img>\n```"
    )
    converted = assemble([seen, *pages([table("Pieza,Precio", "Broca,4")]), page_from_markdown(3, " ")])
    assert (
        "2 -->\n\n| Pieza | Precio |\n| --- | --- |\n| Lima | 7 |\n\n## Notas\n\nSello \\<img>\n" in converted.markdown
    )
    assert [warning.pages for warning in converted.warnings] == [[3]]


def test_a_box_of_details_on_every_page_is_kept_once_and_a_page_with_nothing_else_is_named():
    def page(number):
        box = table("Código,Página", f"PR-01,{number} de 4", top=0.04, bottom=0.15)
        return [box, *[text(f"Paso {'I' * number}.")] * (number != 3)]

    converted = assemble(pages(*map(page, range(1, 5))))
    assert converted.markdown.count("PR-01") == 1
    assert [warning.pages for warning in converted.warnings] == [[3]]


def test_headings_take_their_level_from_the_whole_document():
    body = text("Un párrafo corriente, bastante más largo que todos los títulos que hay en el documento juntos.")
    first = [text("1.1 Alcance", bold=True), body]
    second = [
        text("CAPÍTULO II"),
        text("De los plazos", size=14),
        text("2. Plazos", bold=True),
        text("2.1 Pago", bold=True),
        body,
    ]
    assert re.findall("^#.*", assemble(pages(first, second)).markdown, re.MULTILINE) == [
        "### 1.1 Alcance",
        "# CAPÍTULO II. De los plazos",
        "## 2. Plazos",
        "### 2.1 Pago",
    ]
