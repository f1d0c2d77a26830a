from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relevo.packs.memoir.assistant.commands import direct, shortcut
from relevo.packs.memoir.assistant.declaration import TOOLS
from relevo.packs.memoir.assistant.duplicates import likely_duplicates
from relevo.packs.memoir.names import Named
from relevo.tools.gate import valid_arguments


def person(written, count=1):
    name, *aliases = written.split("|")
    return Named(name, aliases, count, date.min, date.max)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Lola", "Lola Pérez"], [("Lola", "Lola Pérez", "longer_name")]),
        (["Lola P.", "Lola Pérez"], [("Lola P.", "Lola Pérez", "longer_name")]),
        (["Dolores|Lola", "Lola"], [("Lola", "Dolores", "alias")]),
        (["Elena", "Helena"], [("Helena", "Elena", "spelling")]),
        (["Marta", "Matra"], [("Matra", "Marta", "spelling")]),
        (["Lola", "Lola Pérez", "Lola Gil"], []),
        (["Lola", "la madre de Lola", "Lola's mother"], []),
        (["Mario", "María", "Marta", "Juan", "Juana", "Ana", "Anabel", "Luis 1", "Luis 11", "?", "!"], []),
    ],
)
def test_likely_duplicates(names, expected):
    assert [(one.name, one.into, one.likeness) for one in likely_duplicates(list(map(person, names)))] == expected


def test_two_spellings_in_one_entry_are_two_people():
    assert likely_duplicates([person("Ana"), person("Anna")], {frozenset({"ana", "anna"})}) == []


@given(st.lists(st.text("abhv |", min_size=1, max_size=7), unique_by=lambda name: name.split("|")[0]))
def test_a_pair_is_suggested_once(names):
    pairs = [frozenset((one.name, one.into)) for one in likely_duplicates(list(map(person, names)))]
    assert len(set(pairs)) == len(pairs)
    assert all(len(pair) == 2 for pair in pairs)


EDIT = {"when": "", "find": "un 600", "replace": "un 127"}
RENAME = {"person": "Lola", "new_name": "Lola Pérez"}


@pytest.mark.parametrize(
    ("message", "tool", "arguments"),
    [
        ("/buscar el río", "search_memories", {"question": "el río"}),
        ("/Search  the\nriver", "search_memories", {"question": "the river"}),
        ("/quién es Lola?", "list_persons", {"name": "Lola"}),
        ("/who", "list_persons", {"name": ""}),
        ("/cuando conocí a Marta", "compute_age", {"question": "conocí a Marta"}),
        ("/edita «un 600» por «un 127»", "edit_entry", EDIT),
        ("/edit un 600 -> un 127", "edit_entry", EDIT),
        ('/edit summer of 96: "un 600" to "un 127"', "edit_entry", EDIT | {"when": "summer of 96"}),
        ("/edita 1996-07-14: un 600 → un 127", "edit_entry", EDIT | {"when": "1996-07-14"}),
        ("/edita «un 600» por «»", "edit_entry", EDIT | {"replace": ""}),
        ("/edita lo del coche", "edit_entry", {}),
        ("cambia «un 600» por «un 127»", "edit_entry", EDIT),
        ("¿Qué edad tenía cuando conocí a Marta?", "compute_age", {"question": "conocí a Marta"}),
        ("How old was I in 2003?", "compute_age", {"question": "in 2003"}),
        ("when did I meet Lola", "compute_age", {"question": "I meet Lola"}),
        ("when I was 18", "search_memories", {"question": "when I was 18"}),
        ("cuando tenía 18", "search_memories", {"question": "cuando tenía 18"}),
        ("¿Cuántas entradas hay en 1996?", "count_in_period", {"question": " hay en 1996"}),
        ("renombra «Lola» por «Lola Pérez» y añade el viejo nombre como alias", "rename_person", RENAME),
        ("rename Lola to Lola Pérez", "rename_person", RENAME),
        ("fusiona «Lola» con «Lola Pérez»", "merge_persons", {"persons": ["Lola"], "into": "Lola Pérez"}),
        ("anota que ayer fui al cine", "create_entry", {"text": "Ayer fui al cine"}),
        ("¿Hay personas repetidas?", "list_persons", {"duplicates_only": True}),
        ("cambia todo", "search_memories", {"question": "cambia todo"}),
    ],
)
def test_the_tool_for_a_message(message, tool, arguments):
    assert (shortcut(message) or direct(message)) == (tool, arguments)


@given(st.sampled_from(["", "/buscar ", "/edita ", "/quien ", "/cuando ", "rename ", "merge "]), st.text("a «»→:to"))
def test_any_message_makes_a_valid_call(command, words):
    tool, arguments = shortcut(command + words) or direct(command + words)
    assert valid_arguments(next(one.input for one in TOOLS if one.name == tool), arguments)
