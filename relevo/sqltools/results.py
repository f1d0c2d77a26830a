"""What a SQL tool returns, and its JSON Schema."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field, WithJsonSchema, create_model
from typing_extensions import TypedDict

from infra.sql.types import Kind
from infra.sql.values import json_type
from relevo.sqltools.plan import Output, Plan

_PYTHON: dict[str, Any] = {"integer": int, "number": float, "string": str, "boolean": bool, "array": list[Any]}
_TEXT = {"type": "string"}
_HEADINGS = WithJsonSchema(
    {"type": "array", "items": {"type": "object", "properties": dict.fromkeys(("name", "label", "kind", "by"), _TEXT)}}
)


class Result(BaseModel):
    """It describes its own columns, so a stored result can be shown whatever becomes of its tool."""

    id: str = Field(description="What to cite this result by.")
    title: str
    time_zone: str = Field(description="The source's, in which its days begin and end.")
    notes: list[str] = Field([], description="What the reader must be told about this result.")
    row_count: int = Field(description="How many rows match, also when fewer are listed.")
    totals: dict[str, Any]
    excel_url: str | None = Field(None, description="When the rows were cut: a link to all of them, for 7 days.")
    columns: Annotated[list[dict[str, str]], _HEADINGS]
    total_columns: Annotated[list[dict[str, str]], _HEADINGS]
    rows: list[dict[str, Any]]
    cut: dict[str, dict[str, int]] = Field({}, description="For each list that was cut: `shown` and `of`.")


def output_model(plan: Plan) -> type[Result]:
    # Written out in place, because some readers of a schema follow no reference.
    rows = WithJsonSchema({"type": "array", "items": _schema(plan.fields)})
    totals = WithJsonSchema(_schema(plan.totals) | {"description": "Over all the rows that match, listed or not."})
    row: Any = _shape(plan.fields)
    sums: Any = _shape(plan.totals)
    return create_model(
        "Result",
        __base__=Result,
        rows=(Annotated[list[row], rows], ...),
        totals=(Annotated[sums, totals], ...),
    )


def headings(outputs: Sequence[Output]) -> list[dict[str, str]]:
    return [
        {"name": output.name, "label": output.label, "kind": output.type.column("").kind.value}
        | ({"by": output.period.value} if output.period else {})
        for output in outputs
    ]


def _shape(outputs: Sequence[Output]) -> Any:
    fields = {output.name: _PYTHON[json_type(output.type.column(""))] | None for output in outputs}
    return TypedDict("Fields", fields)  # type: ignore[operator]


def _schema(outputs: Sequence[Output]) -> dict[str, Any]:
    properties = {
        output.name: {"type": [json_type(output.type.column("")), "null"], "description": _description(output)}
        for output in outputs
    }
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _description(output: Output) -> str:
    type, parts = output.type, [output.label]
    if output.period:
        parts.append({"day": "", "week": "the week's Monday"}.get(output.period, f"the {output.period}'s first day"))
    if type.rounded:
        parts.append(f"rounded to {type.scale} decimal places")
    if type.kind in (Kind.INTEGER, Kind.DECIMAL) and not type.number:
        parts.append("an exact number, as text")
    return "; ".join(filter(None, parts))
