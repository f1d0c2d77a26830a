from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.errors import Invalid, RelevoError, TooLarge
from relevo.documents.drafts import read_draft
from relevo.documents.header import Header, read_markdown
from relevo.documents.versions import family_of, number_of

CLEAN = """---
doc_code: ALM-01-V001
doc_title: Recepción
doc_version: V001
area: rrhh
effective_date: 2026-01-15
tags: [muelle, frío]
---
Texto.
"""
EXPECTED = Header(
    code="ALM-01-V001",
    title="Recepción",
    version="V001",
    area="rrhh",
    effective_date=date(2026, 1, 15),
    tags=("muelle", "frío"),
)


def header(lines):
    return read_markdown(f"---\n{lines}\n---\nTexto.".encode())[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("---\ndoc_code", "\ufeff---\ndoc_code"),
        ("---\ndoc_code", "\n\n  \n---\n\n# a comment\ndoc_code"),
        ("---\ndoc_code", "Manual de almacén\n\n---\ndoc_code"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n"),
        ("\n", "\n\n"),
        (": ", ":\t"),
        (": ", " :\xa0"),
        ("doc_code", "Doc-Code"),
        ("area", "Área"),
        ("doc_title", "title"),
        ("rrhh", '"rrhh"  # restricted'),
        ("Recepción", "Recep\x00cio\u0301n"),
        ("Recepción", '"Recep\\0ción\\ud800"'),
        ("[muelle, frío]", "muelle, frío"),
        ("[muelle, frío]", "\n  - muelle\n  - frío"),
        *(
            ("2026-01-15", written)
            for written in (
                "15/01/2026",
                "1/15/2026",
                "15.1.2026",
                "2026/1/15",
                "20260115",
                "2026-01-15T09:30:00+01:00",
                "martes, 15 de enero de 2026",
                "January 15th, 2026",
                "15-Jan-2026",
            )
        ),
    ],
)
def test_a_header_reads_the_same_however_it_is_typed(old, new):
    found, body = read_markdown(CLEAN.replace(old, new).encode())
    assert found == EXPECTED
    assert body.strip().endswith("Texto.")
    assert "rrhh" not in body


def test_values_stay_as_they_were_typed():
    assert header("code: 0012\ntitle: no\nversion: 1.10") == Header(code="0012", title="no", version="1.10")


def test_aliases_are_not_expanded():
    levels = "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 40))
    assert header(f"k0: &k0 [a]\n{levels}tags: *k39\ntitle: T") == Header(title="T")


@pytest.mark.parametrize(
    "text", ["# Título\n\nTexto", "---\nUna raya.\n\n---\nOtra.", "Título\n---\nNota: algo\n\n---\n"]
)
def test_dashes_that_are_no_header_stay_text(text):
    assert read_markdown(text.encode()) == (Header(), text)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2026-01-15", "01/02/2026", "could be 2026-01-02 or 2026-02-01"),
        ("2026-01-15", "31/02/2026", "not a full date"),
        ("Recepción", "Almacén: recepción", "line 3"),
        ("area: rrhh", "area:rrhh", "line 5"),
        ("area: rrhh", "area: rrhh\nAREA: general", "more than one area"),
        ("area: rrhh", "area: {name: rrhh}", "plain text"),
        ("---\ndoc_code", "doc_code", "must begin"),
        ("---\nTexto", "\nTexto", "never closed"),
        ("[muelle, frío]", "[" * 3000, "can't be read"),
        ("Texto.", "<!-- page: 1 -->", "no text"),
        ("area: rrhh", "area:", "--area"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(Invalid, match=cause):
        read_draft("a.md", CLEAN.replace(old, new).encode())


def test_other_encodings_and_huge_files_are_refused():
    with pytest.raises(Invalid, match="UTF-8"):
        read_draft("a.md", CLEAN.encode("cp1252"))
    with pytest.raises(TooLarge, match="20 MB"):
        read_draft("a.md", b"a" * 20_000_001)


def test_the_header_wins_over_the_default_area():
    assert read_draft("a.md", CLEAN.encode(), area="general").area == "rrhh"


def test_a_file_without_header_is_named_by_its_file_and_first_heading():
    draft = read_draft("Guía de uso.md", b"<!-- page: 1 -->\n# Uso del muelle\nTexto", area="General")
    assert (draft.code, draft.title, draft.area) == ("Guía-de-uso", "Uso del muelle", "general")


@pytest.mark.parametrize(
    ("code", "family", "number"), [("A-V002", "A", 2), ("a-v10", "A", 10), ("A", "A", 0), ("A-V1-B", "A-V1-B", 0)]
)
def test_families(code, family, number):
    assert (family_of(code), number_of(code)) == (family, number)


@given(st.lists(st.sampled_from(["---\n", "area", "title", "effective_date", ": ", *"\n[]{}&*!\"'#-1a \x00"])))
def test_any_text_is_read_or_refused_but_never_crashes(parts):
    with suppress(RelevoError):
        found, body = read_markdown(("---\n" + "".join(parts) + "\n---\nFin").encode())
        assert body.endswith("Fin")
        assert "\x00" not in body + (found.title or "")
