import gzip
import io
import json
import zipfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.errors import Invalid, RelevoError, TooLarge
from relevo.packs.memoir.dates import Precision, When, read_date
from relevo.packs.memoir.importing import files
from relevo.packs.memoir.importing.drafts import DateOrder, diary_of


def diary(name, content, *order, **options):
    content = content.encode() if isinstance(content, str) else content
    return diary_of(files.read_upload(name, io.BytesIO(content), "en"), *order, **options)


def told(name, content, *order):
    return [(str(one.content.when), one.content.title, one.content.text) for one in diary(name, content, *order).drafts]


def lines(*objects):
    return "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in objects)


def zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("meant", "spellings"),
    {
        "1996-07-14": "1996/7/14|19960714|14/07/1996|7/14/1996|14.7.1996|14-JUL-1996|July 14th, 1996"
        "|domingo, 14 de julio de 1996|Sun, 14 Jul 1996 23:10:00 +0200|1996-07-14T23:10:00.000Z|14 julio 1996 9:05 pm",
        "1996-03-05": "martes, 5 de marzo de 1996|mar, 5 mar 1996|1996-03-05|the 5th of March 1996",
        "1996-07": "1996-07|07/1996|julio de 1996|Jul. 1996",
        "1660": "1660|año 1660",
    }.items(),
)
def test_dates_as_people_write_them(meant, spellings):
    assert {str(read_date(written)) for written in spellings.split("|")} == {meant}


@pytest.mark.parametrize(
    "written",
    ["", "ayer", "14/07/96", "31/02/1996", "1996-13", "verano de 1996", "1996-1998", "junio-julio 1996", "0000", "1 2"],
)
def test_what_is_not_one_date_is_refused(written):
    with pytest.raises(Invalid, match="not a date"):
        read_date(written)


@given(st.dates(date(1000, 1, 1)), st.sampled_from(Precision))
def test_a_date_reads_back_from_each_way_that_it_is_shown(day, precision):
    when = When(When(day, precision).first_day, precision)
    assert {read_date(shown) for shown in (str(when), when.in_words("es"), when.in_words("en"))} == {when}
    assert when.first_day <= day <= when.last_day


def test_day_and_month_are_never_guessed():
    unclear, clear = ({"date": written, "text": "a"} for written in ("01/02/1996", "25/12/1996"))
    with pytest.raises(Invalid, match="line 1: “01/02/1996” could be 1996-02-01 or 1996-01-02"):
        told("d.jsonl", lines(unclear, clear, {"date": "12/25/1996", "text": "a"}))
    assert told("d.jsonl", lines(unclear, clear))[0][0] == "1996-02-01"
    assert told("d.jsonl", lines(unclear), DateOrder.MONTH_FIRST)[0][0] == "1996-01-02"


def test_json_however_it_was_saved():
    clean = {"date": "1996", "text": "Año de río", "people": ["Lola", "Íñigo"], "intimacy": "circle"}
    spanish = {"Fecha": 1996, "Texto": "Año de río", "Personas": "Lola; Íñigo", "Intimidad": " CÍRCULO "}
    text = lines(clean, clean)
    expected = [one.content for one in diary("d.jsonl", text).drafts]
    assert (expected[0].intimacy, [one.name for one in expected[0].people]) == ("circle", ["Lola", "Íñigo"])
    for name, content in {
        "d.jsonl.gz": gzip.compress(text.encode()),
        "bom.txt": "\ufeff" + text.replace("\n", "\r\n\r\n"),
        "wide.jsonl": text.encode("utf-16"),
        "windows.jsonl": text.encode("cp1252"),
        "list.json": json.dumps([clean, clean], indent=2),
        "spanish.jsonl": lines(spanish, spanish),
        "d.zip": zipped({"a/d.jsonl": text, "__MACOSX/._d.jsonl": b"\0"}),
    }.items():
        assert [one.content for one in diary(name, content).drafts] == expected, name


def test_every_fault_is_named_and_nothing_is_dropped_in_silence():
    good = {"date": "1996", "text": "a", "mood": "bien"}
    text = lines(good, good | {"intimacy": "amigos"}, {"text": "b"}, good | {"text": ""}, good | {"people": 3}) + "{x"
    with pytest.raises(Invalid) as refusal:
        diary("d.jsonl", text)
    for fault in ("line 2: “amigos” is not an intimacy", "line 3: It has no date", "line 5: `people`", "line 6: This"):
        assert fault in str(refusal.value)
    rest = diary("d.jsonl", text, skip_faulty=True)
    assert [one.content.intimacy for one in rest.drafts] == ["private"]
    assert len(rest.reading.problems) == 4
    assert [note.rpartition(": ")[2] for note in rest.reading.notes()] == ["mood.", "d.jsonl, line 4."]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "---\nfecha: 14 de julio de 1996\ntítulo: Río\n---\nHola", [("1996-07-14", "Río", "Hola")]),
        (
            "1996-07-14-el-rio.md",
            "Hola\n\n## 1984\n\nUn libro",
            [("1996-07-14", "el rio", "Hola\n\n## 1984\n\nUn libro")],
        ),
        ("1996-07-14.md", "# El río\n\nHola", [("1996-07-14", "El río", "Hola")]),
        ("1996-07-14.md", "# 14 de julio de 1996\n\nHola", [("1996-07-14", "", "Hola")]),
        ("diario/1996/07/14.md", "Hola", [("1996-07-14", "", "Hola")]),
        ("1984 de Orwell.md", "---\ndate: 2001\n---\nHola", [("2001", "1984 de Orwell", "Hola")]),
        ("2001.md", "# Libros: 1984\nUno\n# Lunes 5\nOtro", [("2001", "Libros: 1984", "Uno\n# Lunes 5\nOtro")]),
        ("julio de 1996.txt", "Hola", [("1996-07", "", "Hola")]),
        ("nota.md", "# El río (July 14, 1996)\nHola", [("1996-07-14", "El río", "Hola")]),
        (
            "diario.md",
            "# Mi diario\n\n# 1996\n\n## 14 de julio: El río\nHola\n### 2000 pesetas\nCaras\n\n## 1997-01\nFrío",
            [("1996-07-14", "El río", "Hola\n### 2000 pesetas\nCaras"), ("1997-01", "", "Frío")],
        ),
        (
            "d.txt",
            "14/07/1996\nHola\n\n15/07/1996\n---\nAdiós",
            [("1996-07-14", "", "Hola"), ("1996-07-15", "", "Adiós")],
        ),
    ],
)
def test_markdown(name, text, expected):
    assert told(name, text) == told(name, text.replace("\n", "\r\n")) == expected


def test_day_one_takes_the_local_day_and_says_what_it_leaves():
    entry = {
        "creationDate": "2019-06-30T23:30:00Z",
        "timeZone": "Europe/Madrid",
        "text": "# La cena\n\nPor fin\\. ![](dayone-moment://AB12)",
        "location": {"placeName": "Casa", "localityName": "Haro", "country": "España"},
        "tags": ["familia"],
    }
    read = diary("e.zip", zipped({"Journal.json": json.dumps({"entries": [entry]}, indent=1), "photos/a.jpeg": b"x"}))
    (one,) = (draft.content for draft in read.drafts)
    assert (str(one.when), one.title, one.text, one.place) == (
        "2019-07-01",
        "La cena",
        "Por fin.",
        "Casa, Haro, España",
    )
    assert [note.rpartition(": ")[2] for note in read.reading.notes()] == [
        "Journal.json, entry 1.",
        "tags.",
        "photos/a.jpeg.",
    ]


def test_limits_and_damage(monkeypatch):
    monkeypatch.setattr(files, "MAX_TEXT_MB", 1)
    for name, content in {"d.gz": gzip.compress(b" " * 2**21), "d.zip": zipped({"a.md": " " * 2**21})}.items():
        with pytest.raises(TooLarge):
            diary(name, content)
        with pytest.raises(Invalid, match="damaged"):
            diary(name, content[:40])
    with pytest.raises(Invalid, match="no entries"):
        diary("d.jsonl", "")


PIECES = [
    "---\n",
    "\n",
    "# ",
    "1996",
    "-07",
    "14 de julio",
    "date: ",
    "people: ",
    "[",
    "]",
    "{",
    "}",
    '"date"',
    ":",
    "a",
]


@given(st.sampled_from(["a.md", "1996.md", "a.json", "a"]), st.lists(st.sampled_from(PIECES) | st.text(max_size=3)))
def test_any_text_gives_entries_or_a_message(name, pieces):
    try:
        assert all(draft.content.text for draft in diary(name, "".join(pieces)).drafts)
    except RelevoError as error:
        assert error.es != str(error)
