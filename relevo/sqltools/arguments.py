"""A plan's arguments: their names, their JSON Schema and how a given value is read."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Annotated, Any
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, WithJsonSchema, create_model

from infra.sql.types import Kind
from relevo.sqltools import days
from relevo.sqltools.definition import Op
from relevo.sqltools.plan import TEMPORAL, Condition, Plan, Type
from relevo.sqltools.problems import Mistake

MAX_LIST = 500
MAX_TEXT = 1_000
# A JSON reader keeps this many significant digits of any number.
_SAFE_DIGITS = 15
_TRUTH = {"true": True, "yes": True, "sí": True, "si": True, "1": True, "false": False, "no": False, "0": False}
_SAID = {
    Op.EQUALS: "is",
    Op.NOT_EQUALS: "is empty or is not",
    Op.GREATER_THAN: "is greater than",
    Op.AT_LEAST: "is at least",
    Op.LESS_THAN: "is less than",
    Op.AT_MOST: "is at most",
    Op.IN: "is one of",
    Op.CONTAINS: "contains, in any letter case,",
}


@dataclass(frozen=True, eq=False)
class Comparison:
    """A condition, or one end of a range."""

    name: str
    op: Op
    condition: Condition
    # The value of a fixed condition, as it was typed.
    fixed: Any = None

    @property
    def type(self) -> Type:
        return Type(kind=Kind.BOOLEAN) if self.op is Op.EMPTY else self.condition.term.type

    def read(self, given: Any) -> Any:
        if self.op is not Op.IN:
            return _read(self.type.kind, given)
        items = given if isinstance(given, list) else [given]
        if not 1 <= len(items) <= MAX_LIST:
            raise Mistake(f"Give 1 to {MAX_LIST} values.", f"Indica entre 1 y {MAX_LIST} valores.")
        return [_read(self.type.kind, item) for item in items]


def comparisons(condition: Condition) -> list[Comparison]:
    name, value = condition.name, condition.value
    if condition.op is not Op.BETWEEN:
        return [Comparison(name, condition.op, condition, value)]
    if value is not None and not (isinstance(value, list) and len(value) == 2):
        raise Mistake("between takes two values: [from, to].", "between lleva dos valores: [desde, hasta].")
    low, high = value or (None, None)
    return [
        Comparison(f"{name}_from", Op.AT_LEAST, condition, low),
        Comparison(f"{name}_to", Op.AT_MOST, condition, high),
    ]


def arguments_of(plan: Plan) -> list[Comparison]:
    return [part for condition in plan.conditions if condition.value is None for part in comparisons(condition)]


def input_model(plan: Plan) -> type[BaseModel]:
    # By alias, because an argument may be called `json`, `copy` or `from`.
    fields: dict[str, Any] = {f"argument_{index}": _field(part) for index, part in enumerate(arguments_of(plan))}
    return create_model("Arguments", __config__=ConfigDict(extra="forbid", json_schema_extra=_plain), **fields)


def given_in(arguments: BaseModel) -> dict[str, Any]:
    fields = type(arguments).model_fields
    return {str(fields[name].alias): value for name, value in arguments if value is not None}


def _field(part: Comparison) -> Any:
    required = part.condition.required
    schema = _schema(part.type)
    if part.op is Op.IN:
        schema = {"type": "array", "items": schema, "minItems": 1, "maxItems": MAX_LIST}
    # Models send null for an argument that they mean to leave out.
    reader = PlainValidator(partial(_optional, part, required))
    described = Field(... if required else None, alias=part.name, description=_description(part))
    return Annotated[Any, reader, WithJsonSchema(schema)], described


def _optional(part: Comparison, required: bool, given: Any) -> Any:
    return None if given is None and not required else part.read(given)


def _plain(schema: dict[str, Any]) -> None:
    for described in schema["properties"].values():
        described.pop("title", None)
        described.pop("default", None)


def _schema(type: Type) -> dict[str, Any]:
    if type.kind is Kind.BOOLEAN:
        return {"type": "boolean"}
    if type.number:
        return {"type": "integer" if type.kind is Kind.INTEGER else "number"}
    return {"type": "string"}


def _description(part: Comparison) -> str:
    label, type = part.condition.label, part.type
    if part.op is Op.EMPTY:
        said = f"true keeps the rows where {label} is empty, and false those where it is not."
    else:
        said = f"Keeps the rows where {label} {_SAID[part.op]} this."
    if type.kind in TEMPORAL:
        said += f" Write {days.FORMS}: each counts whole."
    elif type.choices:
        said += f" Its values are: {', '.join(type.choices[:50])}."
    elif type.kind in (Kind.INTEGER, Kind.DECIMAL) and not type.number:
        said += " A number, as text so that no digit is lost."
    return f"{part.condition.description} {said}".strip()


def _read(kind: Kind, given: Any) -> Any:
    if not isinstance(given, str | int | float) or not str(given).strip():
        raise Mistake("Give one value, or leave it out.", "Indica un solo valor, o no lo pongas.")
    text = str(given)
    if len(text) > MAX_TEXT:
        raise Mistake(f"Write at most {MAX_TEXT} characters.", f"Escribe {MAX_TEXT} caracteres como máximo.")
    match kind:
        case Kind.TEXT:
            return text.lower() if isinstance(given, bool) else text
        case Kind.BOOLEAN:
            if (truth := _TRUTH.get(text.strip().lower())) is None:
                raise Mistake("Write true or false.", "Escribe true o false.")
            return truth
        case Kind.UUID:
            try:
                return str(UUID(text.strip()))
            except ValueError:
                raise Mistake("This is not a UUID.", "No es un UUID.") from None
        case _ if kind in TEMPORAL:
            return days.checked(text)
    return _number(kind, given, text.strip())


def _number(kind: Kind, given: Any, text: str) -> int | float | Decimal:
    if not re.fullmatch(r"[+-]?(\d{1,65}(\.\d{0,30})?|\.\d{1,30})([eE][+-]?\d{1,2})?", text, re.ASCII):
        raise Mistake(
            f"“{text[:40]}” is not a number. Write it with a decimal point and no thousands separator: 1234.5.",
            f"«{text[:40]}» no es un número. Escríbelo con punto decimal y sin separar los miles: 1234.5.",
        )
    if kind is Kind.FLOAT:
        return float(text)
    number = Decimal(text)
    if isinstance(given, float) and (len(number.normalize().as_tuple().digits) > _SAFE_DIGITS or abs(given) > 2**53):
        raise Mistake(
            "A number this long may have lost digits. Send it as text.",
            "Un número tan largo puede haber perdido cifras. Envíalo como texto.",
        )
    if kind is Kind.DECIMAL:
        return number
    if number != number.to_integral_value():
        raise Mistake("Write a whole number.", "Escribe un número entero.")
    return int(number)
