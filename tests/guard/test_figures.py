"""Which replies a piece of evidence bears out."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.guard.scenes import A, B, grounds, passages, rows, through


@pytest.mark.parametrize(
    ("source", "same", "different"),
    [
        (
            "1.234,50 €",
            ["1,234.5 euros", "€1234.50", "1 234,5", "EUR 1,234.50", "unos 1.200 €"],
            ["1.234,60", "$1,234.50"],
        ),
        ("3.000 euros", ["tres mil euros", "3k €", "3,000", "**3000** €"], ["3 euros", "30.000 €"]),
        ("pesa 1.234", ["1234", "1,234"], ["12,34", "1243"]),
        ("ochenta horas", ["80 h", "eighty hours", "80h", "4800 minutos"], ["80 días", "81 horas", "80 personas"]),
        ("32.25 h", ["32h 15min", "32 horas y 15 minutos", "32:15", "32h15", "32 horas"], ["32h 25min", "33 horas"]),
        ("90 minutos", ["1,5 horas", "1 h 30 m"], ["2 horas", "media hora"]),
        ("2,5 días", ["dos días y medio", "two and a half days"], ["3 días", "dos días"]),
        ("14 días", ["dos semanas", "catorce días naturales", "a 14-day term"], ["tres semanas"]),
        ("un mes", ["1 mes"], ["2 meses", "1 año"]),
        ("1.284.300 €", ["1,28 millones", "€1.3M", "más de 1,2 millones"], ["1,2 millones", "1,28 billones"]),
        ("2.500.000.000", ["2.5 billion", "dos mil quinientos millones", "2.500 millones"], ["2,5 billones"]),
        ("135", ["ciento treinta y cinco", "one hundred and thirty-five"], ["treinta y cinco", "un millón"]),
        ("12,46 %", ["12.5%", "doce por ciento", "12 percent"], ["12,4 %", "13 %", "12,46 €"]),
        ("saldo de -120", ["−120", "debe 120"], ["-12"]),
        ("saldo de 120", ["- 120", "entre 120-120"], ["-120", "€-120"]),
        ("2026-03-05", ["5 de marzo de 2026", "March 5th, 2026", "05/03/26", "5-mar-2026"], ["6 de marzo", "5/3/2025"]),
        ("2019-03-05", ["cinco de marzo", "marzo de 2019", "en 2019", "el día 5"], ["abril de 2019", "2018", "5 días"]),
        ("del 3 al 7 de junio", ["June 3–7", "el 7 de junio"], ["del 2 al 7 de junio", "3 de julio"]),
        ("2026-02-11T17:42:00", ["a las 17:42", "5:42 pm", "11 Feb"], ["5:42 am", "17:24"]),
        ("Artículo 34\n\n3. El descanso", ["el art. 34.3"], ["el artículo 34.5", "3 días", "34 empleados"]),
        ("PED-1042", ["el pedido 1042"], ["el pedido 1043", "1042 €"]),
        ("once días", ["Son once", "11 days"], ["`12`", "## 12 días", "| a | 12 |", "```\n12\n```", "[12 días](x)"]),
    ],
)
def test_spellings(source, same, different):
    found = grounds(passages(source))
    assert [reply for reply in (*same, *different) if found.bear_out(reply)] == same


@pytest.mark.parametrize(
    "reply",
    [
        "1. Pide una cita.\n2. Firma un papel.\n   1) One copy is enough.\n**3.** Espera.",
        "| # | Paso |\n|---|---|\n| 1 | Pedir |\n| 2 | Firmar |",
        "Hay dos opciones:\n\nPaso 1: mira las dos.",
        "El formulario A4 de ISO-9001, la v2.1 o la 1.2.3, en el 3er piso, 2.ª puerta.",
        "Está en https://example.org/2019/77 y [aquí](/panel/88).",
        "Ten en cuenta que hay millones. Mil gracias.",
        "Once it is signed, you may go. `list[7]` is code.",
        "Hoy es 15 de abril de 2026. El mes pasado fue del 1 al 31 de marzo, y el año pasado, 2025.",
    ],
)
def test_what_needs_no_source(reply):
    assert grounds().bear_out(reply)


def test_a_number_out_of_order_is_no_list_number():
    assert not grounds().bear_out("27. Esa es la cifra.")


def test_a_citation_narrows_a_common_number_but_not_a_rare_one():
    found = grounds(passages("Son 23 días.", "Son 45 días y 1.873 euros."))
    assert found.bear_out("Tienes 45 días.")
    assert not found.bear_out(f"Tienes 45 días [#{A}].")
    assert not found.bear_out(f"Tienes 45 días. [#{A}] Disfruta.")
    assert found.bear_out(f"Tienes 45 días. [#{B}] Y 23 días [#{A}].")
    assert [origin.source_id for _, origin in through(found, f"Cuesta 1.873 € [#{A}].")[1]] == [B]


def test_a_quotation_must_have_its_own_figure():
    found = grounds(passages("El permiso por matrimonio dura 15 días naturales. El de mudanza dura 2 días."))
    assert not found.bear_out("El permiso por matrimonio dura 2 días naturales.")
    assert found.bear_out("Por mudarte tienes 2 días naturales.")


def test_a_row_that_is_named_narrows_a_common_number():
    found = grounds(rows({"who": "Ana Gil", "orders": 12, "rate": 0.125}, {"who": "Luis Paz", "orders": 9, "rate": 1}))
    assert found.bear_out("Ana hizo 12 pedidos, un 12,5 %, y Luis 9.")
    assert not found.bear_out("Ana hizo 9 pedidos.")


def test_an_echo_of_the_models_arguments_is_no_evidence_but_stored_data_is():
    echo = {"asked": {"limit": 777, "from": "2019-05-04"}, "note": "Nada sobre 4.321 euros", "found": 55}
    found = grounds(("lookup", {"limit": 777, "from": "2019-05-04", "query": "4321"}, echo, []))
    replies = ("777", "4 de mayo de 2019", "4321 euros", "55")
    assert [reply for reply in replies if found.bear_out(reply)] == ["55"]
    tool, _, result, sources = passages("Son 777 euros.")
    assert grounds((tool, {"query": "777 euros"}, result, sources)).bear_out("777 euros")


def test_a_total_is_evidence_whatever_its_name_and_a_count_of_rows_is_no_duration():
    found = grounds(("sales", {}, {"totals": {"returns": 1809}, "row_count": 11, "days": 23}, []))
    assert found.bear_out("From March 1–31, eleven shops had 1,809 returns, in 11/23 days.")
    assert not found.bear_out("It took 11 hours.")


def test_ids_links_and_schemas_are_no_evidence():
    result = {"id": "771", "excel_url": "/files/772", "input_schema": {"maximum": 773}, "description": "Hasta 774"}
    found = grounds(("find", {}, result, []))
    assert [number for number in range(771, 775) if found.bear_out(str(number))] == [774]


@given(st.decimals(3000, 10**12, places=2), st.sampled_from([",.", ".,", " ,", "\u202f."]))
def test_any_amount_matches_in_any_separators_and_the_next_cent_does_not(amount, marks):
    found = grounds(rows({"amount": str(amount)}))

    def written(value):
        return f"Son {value:,.2f} €".translate(str.maketrans(",.", marks))

    assert found.bear_out(written(amount))
    assert not found.bear_out(written(amount + Decimal("0.01")))
