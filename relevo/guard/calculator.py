"""`calculate`: the only way for a model to state a figure that no source has."""

import math
import re
from calendar import monthrange
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from infra.errors import Invalid
from relevo.chat.assistant import CHAT_USE
from relevo.guard.evidence import Evidence
from relevo.guard.figures import BARE, Figure, Reading, figures_in
from relevo.guard.lexicon import lowered
from relevo.guard.matching import FIELD
from relevo.guard.mentions import Mention, Origin
from relevo.tools.tool import Tool, ToolClass, ToolContext

MAX_OPERANDS = 200
_DECIMALS = Decimal("1e-10")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")

Operation = Literal[
    "sum",
    "difference",
    "product",
    "quotient",
    "average",
    "share",
    "change",
    "percent_of",
    "minutes_to_hours",
    "hours_to_minutes",
    "days_between",
    "hours_between",
    "add_days",
    "add_months",
    "add_years",
]


class CalculateInput(BaseModel, coerce_numbers_to_str=True):
    operation: Operation = Field(
        description="difference: a - b. quotient: a / b. share: a as a % of b. change: % from a to b. "
        "percent_of: a % of b. days_between, hours_between: from a to b. add_days, add_months, add_years: "
        "to the date a, add b, which may be negative."
    )
    operands: list[Annotated[str, Field(max_length=40)]] = Field(
        min_length=1, max_length=MAX_OPERANDS, description="Such as 1234.5, 2026-03-31, 08:30 or 7h 15min."
    )


class Calculation(BaseModel):
    formula: str
    result: str
    unit: Literal["percent", "day", "hour", "minute"] | None = None


def _number(written: str) -> Decimal:
    """A duration is taken in hours."""
    if _NUMBER.fullmatch(written):
        return Decimal(written)
    figures = figures_in(written)
    if len(figures) == 1 and (figures[0].start, figures[0].end) == (0, len(written)):
        for value, _, unit in figures[0].readings[::-1]:
            if unit in ("hour", "minute") and not re.search(r"[.,]\d{3}", written):
                return value if unit == "hour" else value / 60
    raise ValueError(written)


def _whole(written: str) -> int:
    if (number := _number(written)) != int(number):
        raise ValueError(written)
    return int(number)


def _minutes_to_hours(written: str) -> Decimal:
    return _number(written) / 60 if _NUMBER.fullmatch(written) else _number(written)


def _add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _hours_between(start: str, end: str) -> Decimal:
    if "-" not in start:
        hours = _number(end) - _number(start)
        return hours if hours >= 0 else hours + 24
    return Decimal((datetime.fromisoformat(end) - datetime.fromisoformat(start)) // timedelta(seconds=1)) / 3600


def _of_numbers(compute: Callable[..., Decimal]) -> Callable[..., Decimal]:
    return lambda *operands: compute(*map(_number, operands))


_day = date.fromisoformat
# How each is worked out and written, and the unit of its result. A formula with no {} joins any number of operands.
_OPERATIONS: dict[Operation, tuple[Callable[..., Decimal | date], str, Any]] = {
    "sum": (_of_numbers(lambda *terms: sum(terms, Decimal())), " + ", None),
    "product": (_of_numbers(lambda *terms: math.prod(terms, start=Decimal(1))), " × ", None),
    "average": (_of_numbers(lambda *terms: sum(terms, Decimal()) / len(terms)), " + ", None),
    "difference": (_of_numbers(lambda a, b: a - b), "{} − {}", None),
    "quotient": (_of_numbers(lambda a, b: a / b), "{} ÷ {}", None),
    "share": (_of_numbers(lambda a, b: a * 100 / b), "{} ÷ {} × 100", "percent"),
    "change": (_of_numbers(lambda a, b: (b - a) * 100 / abs(a)), "({1} − {0}) ÷ |{0}| × 100", "percent"),
    "percent_of": (_of_numbers(lambda a, b: a * b / 100), "{} % × {}", None),
    "minutes_to_hours": (_minutes_to_hours, "{} ÷ 60", "hour"),
    "hours_to_minutes": (_of_numbers(lambda a: a * 60), "{} × 60", "minute"),
    "days_between": (lambda a, b: Decimal((_day(b) - _day(a)).days), "{} → {}", "day"),
    "hours_between": (_hours_between, "{} → {}", "hour"),
    "add_days": (lambda a, b: _day(a) + timedelta(_whole(b)), "{} + {} d", None),
    "add_months": (lambda a, b: _add_months(_day(a), _whole(b)), "{} + {} m", None),
    "add_years": (lambda a, b: _add_months(_day(a), 12 * _whole(b)), "{} + {} × 12 m", None),
}


def calculate(operation: Operation, operands: Sequence[str]) -> Calculation:
    compute, pattern, unit = _OPERATIONS[operation]
    operands = [operand.strip() for operand in operands]
    try:
        with localcontext(prec=100):
            value = compute(*operands)
            result = str(value) if isinstance(value, date) else _written(value)
    except (ArithmeticError, TypeError, ValueError):
        raise Invalid(
            f"These operands don't suit {operation}. Check how many it takes and that no divisor is zero. "
            "Write a number with a decimal point and no thousands separator, and a date as YYYY-MM-DD.",
            es=f"Estos operandos no sirven para {operation}. Comprueba cuántos lleva y que ningún divisor sea cero. "
            "Escribe los números con punto decimal y sin separador de miles, y las fechas como AAAA-MM-DD.",
        ) from None
    formula = pattern.format(*operands) if "{" in pattern else pattern.join(operands)
    if operation == "average":
        formula = f"({formula}) ÷ {len(operands)}"
    if unit is None and operation in ("sum", "difference", "average") and not all(map(_NUMBER.fullmatch, operands)):
        unit = "hour"
    return Calculation(formula=formula, result=result, unit=unit)


def _written(value: Decimal) -> str:
    return f"{value.quantize(_DECIMALS, ROUND_HALF_UP).normalize() + 0:f}"


def untraced_operands(asked: CalculateInput, evidence: Evidence) -> list[str]:
    """An operand must be exact: a sum of rounded figures would pass for the true one."""

    def traces(operand: str) -> bool:
        if not _NUMBER.fullmatch(operand):
            figures = figures_in(operand)
            return bool(figures) and all(evidence.mentions(one, lowered(operand)) for one in figures)
        # Going back 30 days is adding -30.
        value = abs(Decimal(operand)) if asked.operation.startswith("add_") else Decimal(operand)
        return bool(evidence.mentions(Figure(0, 0, [Reading(value, Decimal(1), BARE)]), ""))

    return [operand for operand in asked.operands if not traces(operand.strip())]


def add_calculation(evidence: Evidence, done: Calculation) -> None:
    origin = Origin("calculation", f"{done.formula} = {done.result}{' %' if done.unit == 'percent' else ''}")
    if _NUMBER.fullmatch(done.result):
        evidence.add_value(Decimal(done.result), done.unit or FIELD, Mention(origin))
    else:
        evidence.add_text(done.result, Mention(origin))


async def _run(_: ToolContext, asked: CalculateInput) -> Calculation:
    return calculate(asked.operation, asked.operands)


CALCULATE = Tool(
    name="calculate",
    description="Exact arithmetic on figures and dates. Copy each operand, unrounded, from a result or the person.",
    kind=ToolClass.READ,
    permission=CHAT_USE,
    input=CalculateInput,
    output=Calculation,
    run=_run,
    # They come from results, which the audit never keeps.
    unaudited=frozenset({"operands"}),
)
