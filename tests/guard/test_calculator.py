import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.errors import Invalid
from relevo.guard.calculator import calculate
from tests.guard.scenes import grounds, passages, through


@pytest.mark.parametrize(
    ("operation", "operands", "result"),
    [
        ("sum", ["0.1", "0.2"], "0.3"),
        ("sum", ["7h 15min", "8:30", "45 min"], "16.5"),
        ("difference", ["100", "350.50"], "-250.5"),
        ("product", ["1000", "12"], "12000"),
        ("quotient", ["2", "3"], "0.6666666667"),
        ("average", ["1", "2", "6"], "3"),
        ("share", ["30", "240"], "12.5"),
        ("change", ["-80", "-60"], "25"),
        ("percent_of", ["21", "200"], "42"),
        ("minutes_to_hours", ["1935"], "32.25"),
        ("hours_to_minutes", ["1.5"], "90"),
        ("days_between", ["2024-02-01", "2024-03-01"], "29"),
        ("hours_between", ["22:00", "06:30"], "8.5"),
        ("hours_between", ["2026-10-25T00:00+02:00", "2026-10-25T06:00+01:00"], "7"),
        ("add_days", ["2026-01-10", "-30"], "2025-12-11"),
        ("add_months", ["2026-01-31", "1"], "2026-02-28"),
        ("add_years", ["2024-02-29", "1"], "2025-02-28"),
    ],
)
def test_operations(operation, operands, result):
    assert calculate(operation, operands).result == result


@pytest.mark.parametrize(
    ("operation", "operands"),
    [
        ("quotient", ["1", "0"]),
        ("difference", ["1"]),
        ("sum", ["1.234,5"]),
        ("sum", ["2**8"]),
        ("minutes_to_hours", ["NaN"]),
        ("product", ["9" * 40] * 200),
        ("add_days", ["2026-01-01", "1.5"]),
        ("add_years", ["2026-01-01", "9000"]),
        ("days_between", ["03/04/2026", "2026-05-01"]),
    ],
)
def test_what_cannot_be_worked_out_is_refused(operation, operands):
    with pytest.raises(Invalid, match="operands"):
        calculate(operation, operands)


@given(st.lists(st.decimals(-(10**15), 10**15, places=4), min_size=1, max_size=20))
def test_a_sum_is_exact(amounts):
    assert Fraction(calculate("sum", [f"{amount:f}" for amount in amounts]).result) == sum(map(Fraction, amounts))


def test_only_a_calculation_whose_operands_trace_is_evidence():
    def done(operation, *operands):
        return (
            "calculate",
            {"operation": operation, "operands": operands},
            calculate(operation, operands).model_dump(),
            [],
        )

    found = grounds(
        passages("Cuesta 1.250,40 € y hay 45 días."),
        done("sum", "1250.4", "310"),
        done("share", "310", "1560.4"),
        done("add_days", "2026-04-15", "45"),
        done("sum", "1250", "310"),
        done("sum", "7777"),
        done("product", "7777", "45"),
        question="¿Y con 310 más?",
    )
    found.refuse_unfounded_calculations()
    errors = [json.loads(result.content).get("error") for result in found.rounds[0].results.values()]
    assert errors == [None] * 4 + ["untraced_operand"] * 3
    _, figures, _ = through(found, "Son 1.560,40 €, un 19,9 %, hasta el 30 de mayo.")
    assert [origin.detail for _, origin in figures] == [
        "1250.4 + 310 = 1560.4",
        "310 ÷ 1560.4 × 100 = 19.8667008459 %",
        "2026-04-15 + 45 d = 2026-05-30",
    ]
    assert not any(map(found.bear_out, ["1.560,00", "7777", "349965"]))
