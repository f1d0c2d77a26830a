"""A figure is held to the place, row and column that its sentence speaks of, however the sentence is worded."""

import pytest

from relevo.tools.tool import Source
from tests.guard.scenes import A, B, grounds, passages, rows, through

HANDBOOK = grounds(
    passages(
        "El permiso por matrimonio es de quince días naturales. Por mudanza se conceden dos días. "
        "La solicitud se presenta con cinco días de antelación. El comité tiene siete miembros y tres suplentes.",
        "El periodo de prueba dura seis meses para los técnicos y dos meses para el resto. Las horas extra no pasan de "
        "80 horas al año. La sala 20 abre desde 2019, y el comedor, desde 2021. Se descansa de 10 a 12 horas.\n"
        "| Turno | Pausa |\n|---|---|\n| Noche | 45 |",
    )
)
SALES = grounds(
    rows(
        {"seller": "Ana Gil", "region": "North", "day": "2026-03-02", "orders": 12, "returns": 3, "amount": "1840.25"},
        {"seller": "Luis Paz", "region": "North", "day": "2026-03-04", "orders": 9, "returns": 5, "amount": "975.10"},
        {"seller": "Eva Roca", "region": "South", "day": "2026-03-09", "orders": 17, "returns": 8, "amount": "2310.60"},
        {"seller": "Teo Sanz", "region": "West", "day": "2026-03-11", "orders": 6, "returns": 0, "amount": "412.75"},
    )
)


@pytest.mark.parametrize(
    "reply",
    [
        "Si te casas tienes 15 días, y si cambias de casa, 2.",
        "Tienes un permiso de 2 días por mudanza.",
        "Para los técnicos, el periodo de prueba es de 6 meses.",
        "El periodo de prueba del resto es de dos meses.",
        "Pide el permiso por matrimonio 5 días antes.",
        "Forman el comité 7 personas, más 3 de reserva.",
        "Marriage leave is 15 calendar days, and overtime is capped at 80 hours.",
        "You get two days to move house. Ask five days ahead. Probation lasts up to 6 months.",
        "Rest is at least 10 hours, and night workers get a 45-minute break.",
        "- Boda: 15 días\n- Mudanza: 2 días\n- Aviso: 5 días",
        "El comedor funciona desde 2021.",
    ],
)
@pytest.mark.parametrize("ending", ["", f" [#{A}] [#{B}]", f"\n\nAsí lo dice el manual [#{A}, #{B}]."])
def test_a_paraphrase_or_a_translation_passes_wherever_it_cites(reply, ending):
    assert HANDBOOK.bear_out(reply + ending)


@pytest.mark.parametrize(
    "reply",
    [
        "Tu permiso por matrimonio: 5 días.",
        "Avisa con 2 días de antelación.",
        "Votan los cinco miembros.",
        "The four members vote.",
        "En el comité hay cinco suplentes.",
        "You may work up to 20 hours.",
    ],
)
def test_a_figure_from_another_place_in_the_passages_does_not(reply):
    assert not HANDBOOK.bear_out(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "Eva leads with 17 orders, followed by Ana (12) and Luis (9).",
        "Luis sold less than Ana, at €975.10.",
        "Eva is first. She is well ahead of Ana, with 17 orders.",
        "Roca vendió 2.310,60 €; el último se quedó en 412,75 €.",
        "El oeste hizo 6 pedidos y North, 12 y 9.",
        "Ana and Luis had 3 and 5 returns, respectively.",
        "Of Eva's 17 orders, 8 orders were returned.",
        "Eva returned 8 orders.",
        "North has two sellers, and Eva is the best of the 4.",
        "Orders ranged from 6 to 17, and returns from 0 to 8.",
        "Since March 2 the best day brought in €2,310.60.",
        "On Monday, March 9, there were 17 orders and 8 returns.",
        "La mayor venta fue de 2.310,60 € y la primera es del 2 de marzo.",
        "**Luis Paz**\n- Orders: 9\n- Returns: 5\n\n**Teo**\n- Orders: 6",
        "Eva sold the most, and the rest are:\n- 12 orders\n- 9 orders",
        "| Seller | Orders | Devoluciones |\n|---|---|---|\n| Ana | 12 | 3 |\n| Teo | 6 | 0 |",
        "Del 1 al 31 de marzo vendieron cuatro personas. Hoy, 15 de abril, no hay ventas.",
    ],
)
def test_rows_may_be_compared_listed_and_translated(reply):
    assert SALES.bear_out(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "Ana sold €975.10.",
        "Roca had 12 orders.",
        "Ana had 3 orders.",
        "Teo had 4 returns.",
        "Teo hizo 4 devoluciones.",
        "Ana's sale was on March 4.",
        "On March 9 there were 12 orders.",
        "On Tuesday, March 9, there were 17 orders.",
        "Ayer, 15 de abril, no hubo ventas.",
        "There was a sale on April 19.",
        "The seven sellers did well.",
        "**Luis Paz**\n- Orders: 12",
        "**Luis Paz**\n- Orders: 5",
        "| Seller | Orders | Returns |\n|---|---|---|\n| Ana | 3 | 12 |",
    ],
)
def test_a_figure_of_another_row_or_column_does_not(reply):
    assert not SALES.bear_out(reply)


def test_a_month_and_a_columns_label_name_them_too():
    tool, asked, result, sources = rows({"m": "2026-01-01", "a": 12, "b": 7}, {"m": "2026-02-01", "a": 9, "b": 4})
    found = grounds((tool, asked, result | {"columns": [{"name": "a", "label": "Altas"}]}, sources))
    replies = [f"En {month} hubo {count} altas." for month in ("enero", "febrero") for count in (12, 9, 7)]
    assert list(filter(found.bear_out, replies)) == ["En enero hubo 12 altas.", "En febrero hubo 9 altas."]


def test_a_tools_own_summary_durations_and_ages_pass_beside_passages_that_say_otherwise():
    summary = "Del 6 al 9 de abril has trabajado 32 h 15 min en 4 días. El martes 7 de abril, 8 h 20 min."
    days = [{"day": "2026-04-06", "worked": "7 h 58 min"}, {"day": "2026-04-07", "worked": "8 h 20 min"}]
    memory = {"id": "m3m0r1a00001", "text": "Conocí a Marta. Ella tenía 25 años.", "date": "2007-06-14", "age": 27}
    found = grounds(
        ("hours", {"from": "2026-04-06"}, {"summary": summary, "rows": days}, []),
        ("recall", {}, {"results": [memory]}, [Source("memory", memory["id"], "Marta")]),
        passages("Quien haya trabajado 40 horas en 5 días descansa."),
    )
    assert found.bear_out(summary)
    _, figures, fault = through(found, f"Conociste a Marta el 14 de junio de 2007. Tenías 27 años. [#{memory['id']}]")
    assert (fault, [text for text, _ in figures]) == (None, ["14 de junio de 2007", "27 años"])
    assert not found.bear_out("El 6 de abril trabajaste 8 h 25 min.")
