import asyncio
import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.errors import Invalid, TooLarge
from infra.sheets import read_sheet
from relevo.identity.importing import HEADINGS
from tests.identity.calls import do, log


def rows(content, max_rows=10):
    sheet = read_sheet(content, HEADINGS, [["email"], ["name"]], max_bytes=100_000, max_rows=max_rows)
    return [row.problem or (row.cells["email"], row.cells["name"]) for row in sheet.rows]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for lines in sheets:
        sheet = book.create_sheet()
        for line in lines:
            sheet.append(line)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


async def upload(api, text, **query):
    return (await api.post("/people/import", content=text.encode("cp1252"), params=query)).json()["data"]


async def everyone(api):
    nodes = (await api.graphql("{ people { nodes { name role { name } } } }"))["people"]["nodes"]
    return {node["name"]: node["role"]["name"] for node in nodes}


@given(
    names=st.lists(
        st.from_regex(r"[A-ZÁÑÍ][a-záéíóúñüç]{1,8}((, |; | O'| \"| )[A-ZÁ][a-záéñ]{1,8})?", fullmatch=True),
        min_size=1,
        max_size=4,
    ),
    header=st.sampled_from([("email", "name"), ("Correo electrónico", "NOMBRE"), (" E-mail (required)", "Nombre*")]),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    above=st.sampled_from([[], [["Plantilla; enero, 2027"], []], [["", ""]]]),
)
def test_a_file_reads_the_same_however_it_was_saved(names, header, separator, encoding, newline, above):
    people = [(f"p{n}@example.com", name) for n, name in enumerate(names)]
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=newline).writerows(
        [*above, header, *people, []]
    )
    assert rows(text.getvalue().encode(encoding)) == people


def test_a_workbook_is_read_from_the_sheet_that_has_the_list():
    listed = [["Plantilla"], [], [None, "Nombre", "Correo"], [None, "Ana", "ana@example.com", "a note beside"]]
    assert rows(workbook([["Notes"]], listed)) == [("ana@example.com", "Ana")]
    with pytest.raises(Invalid, match="Several sheets"):
        rows(workbook(listed, listed))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "No header"),
        (b"ana@example.com,Ana", "No header"),
        (bytes(range(256)), "No header"),
        (b"email,correo,name\n", "mean the same"),
        (b'email,name\na@example.com,"Ana\nb@example.com,Bea\n', "never closed"),
        (b"PK\x03\x04 cut short", "can't be read"),
        (b"email,name\n" + b"a@example.com,Ana\n" * 11, "10 rows"),
        (b" " * 100_001, "0.1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(content, cause):
    with pytest.raises((Invalid, TooLarge), match=cause):
        rows(content)


async def test_an_import_is_previewed_applied_whole_and_harmless_twice(api, admin, people):
    await do(api, 'createRole(name: "Almacén", permissions: []) { id }')
    good = (
        "Altas de enero\r\n\r\nNombre;Apellidos;Correo;Rol;Teléfono\r\n"
        "Ana;Núñez;ANA@example.com;almacen;1\r\nLuis;Peña;Luis <luis@example.com>;;2\r\n"
        f"Ana;Núñez;ana@example.com;Almacén;\r\nOtro;Nombre;{admin.email};usuario;\r\n"
    )
    bad = (
        "Sin;Correo;;;\r\n;;eva@example.com;;\r\nEva;Paz;eva@example.com;jefa;\r\nAna;Otra;ana@example.com;;\r\n"
        f"De;Fuera;{(await people.outsider()).email};;\r\nUna;De;mas@example.com;user;3;4\r\n"
    )
    refused = await upload(api, good + bad)
    assert [row["row"] for row in refused["rows"] if row["error"]] == [8, 9, 10, 11, 12, 13]
    preview = await upload(api, good, preview=True)
    assert [row["status"] for row in preview["rows"]] == ["new", "new", "repeated", "existing"]
    assert preview["ignored_columns"] == ["Teléfono"]
    assert (refused["applied"], preview["applied"], await everyone(api)) == (False, False, {"Admin": "admin"})

    twice = await asyncio.gather(upload(api, good), upload(api, good))
    assert sorted(outcome["counts"]["new"] for outcome in twice) == [0, 2]
    assert await everyone(api) == {"Admin": "admin", "Ana Núñez": "Almacén", "Luis Peña": "user"}
    assert [entry["action"] for entry in await log(api, 'text: "luis"')] == ["person.import"]

    manager = await api.acting_as(await people.add("users.manage"))
    assert (await upload(manager, "email,name,role\nme@example.com,Me,admin"))["counts"]["error"] == 1
    for caller, status in ((None, 401), (await people.add(), 403)):
        assert (await (await api.acting_as(caller)).post("/people/import", content=good.encode())).status_code == status


async def test_the_command_imports_a_file(api, processes, tmp_path):
    (file := tmp_path / "people.xlsx").write_bytes(workbook([["Full name", "Email"], ["Ana Paz", "ana@example.com"]]))
    assert (await processes.run("user", "import", str(file), "--json")).json["applied"]
    assert (await everyone(api))["Ana Paz"] == "user"


def test_short_utf8_is_not_taken_for_another_encoding():
    assert rows("email,name\na@example.com,Ñaaç\n".encode()) == [("a@example.com", "Ñaaç")]
