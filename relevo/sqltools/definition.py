"""A tool as its builder writes it. Nothing here knows the source: `resolution` holds it against the catalogue."""

import re
import unicodedata
from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from infra.text import visible
from relevo.sqltools.problems import BadDefinition, Mistake, Problem, unknown

MAX_TOP = 100_000

T = TypeVar("T")
P = TypeVar("P", bound="Part")


class Op(StrEnum):
    EQUALS = "equals"
    NOT_EQUALS = "not_equals"
    GREATER_THAN = "greater_than"
    AT_LEAST = "at_least"
    LESS_THAN = "less_than"
    AT_MOST = "at_most"
    BETWEEN = "between"
    IN = "in"
    CONTAINS = "contains"
    EMPTY = "empty"


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


class Function(StrEnum):
    COUNT = "count"
    COUNT_DISTINCT = "count_distinct"
    SUM = "sum"
    AVG = "avg"
    MIN = "min"
    MAX = "max"


class Caller(StrEnum):
    EMAIL = "email"
    ID = "id"


_SPELLINGS = {
    **dict.fromkeys(["=", "==", "eq", "is"], "equals"),
    **dict.fromkeys(["!=", "<>", "ne"], "not_equals"),
    **dict.fromkeys([">", "gt"], "greater_than"),
    **dict.fromkeys([">=", "gte"], "at_least"),
    **dict.fromkeys(["<", "lt"], "less_than"),
    **dict.fromkeys(["<=", "lte"], "at_most"),
    **dict.fromkeys(["average", "mean"], "avg"),
    "distinct_count": "count_distinct",
}


def _word(value: Any) -> Any:
    return re.sub(r"[\s-]+", "_", visible(value).strip().lower()) if isinstance(value, str) else value


def _choice(value: Any) -> Any:
    return _SPELLINGS.get(_word(value), _word(value)) if isinstance(value, str) else value


def _trimmed(value: Any) -> Any:
    return visible(value).replace("\xa0", " ").strip() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    """One item needs no brackets, and an item left blank is none."""
    return [item for item in value if item is not None] if isinstance(value, list | tuple) else [value]


def _exact(value: Any) -> Any:
    """An editor that reads JSON would round a longer number, and save another one."""
    return str(value) if isinstance(value, int) and abs(value) >= 2**53 else value


def _identifier(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", value):
        raise Mistake(
            f"Use up to 64 unaccented letters, digits, hyphens or underscores, a letter first: {identifier(value)}.",
            f"Usa hasta 64 letras sin tilde, cifras o guiones, con una letra al principio: {identifier(value)}.",
        )
    return value


def identifier(text: str) -> str:
    """The nearest name that every model provider and MCP client accepts."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = re.sub(r"[^A-Za-z0-9]+", "_", plain).strip("_")[:56]
    return name if name[:1].isalpha() else f"field_{name}".rstrip("_")


Identifier = Annotated[str, BeforeValidator(_trimmed), AfterValidator(_identifier)]
Line = Annotated[str, Field(min_length=1, max_length=300), BeforeValidator(_trimmed)]
Code = Annotated[Line, AfterValidator(str.lower)]
Prose = Annotated[str, Field(min_length=1, max_length=2_000), BeforeValidator(_trimmed)]
Several = Annotated[list[T], Field(max_length=300), BeforeValidator(_listed)]
Few = Annotated[list[T], Field(max_length=30), BeforeValidator(_listed)]
Choice = Annotated[T, BeforeValidator(_choice)]
Scalar = Annotated[bool | int | float | str, AfterValidator(_exact)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)
    # The field that a bare text stands for.
    short: ClassVar[str | None] = None

    @classmethod
    def expanded(cls, given: Any) -> Any:
        return {cls.short: given} if cls.short and isinstance(given, str) else given

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        """Keys in any letter case and with spaces, and a key left blank, are what people type."""
        if isinstance(given, Mapping):
            keys = [_word(key) for key in given]
            if twice := next((key for key in keys if keys.count(key) > 1), None):
                raise Mistake(f"{twice} is given twice. Keep one.", f"{twice} aparece dos veces. Deja solo uno.")
            given = dict(zip(keys, given.values(), strict=True))
        given = cls.expanded(given)
        if not isinstance(given, Mapping):
            return given
        for key in given.keys() - cls.model_fields.keys():
            raise unknown(f"There is no setting {key}.", f"No existe el ajuste {key}.", str(key), cls.model_fields)
        # A blank `value` or `scope` must not quietly widen what the tool returns.
        for key in {"value", "scope"} & {key for key, value in given.items() if value is None}:
            raise Mistake(f"{key} is blank. Fill it in or remove it.", f"{key} está en blanco. Rellénalo o quítalo.")
        return {key: value for key, value in given.items() if value not in (None, "") or key in ("value", "scope")}


class Join(Part):
    short = "table"
    table: Line
    # What columns call it. Needed to join one table twice.
    name: Identifier | None = None
    # The table, already in the tool, that it hangs from, and the foreign key's columns. Needed only to choose.
    to: Line | None = None
    via: Few[Line] = []


class Column(Part):
    short = "column"
    # A column, as `column` or `table.column`, or arithmetic on columns.
    column: Line
    name: Line | None = None
    label: Line | None = None
    as_text: bool = False


class Group(Column):
    by: Choice[Period] | None = None


class Total(Part):
    function: Choice[Function]
    column: Line | None = None
    name: Line | None = None
    label: Line | None = None
    as_text: bool = False

    @classmethod
    def expanded(cls, given: Any) -> Any:
        """`count`, `sum(amount)` and `{sum: amount}` say the same as `function` with `column`."""
        if isinstance(given, str):
            call = re.fullmatch(r"([^(]+)\((.*)\)", given.strip())
            return {"function": call[1], "column": call[2].strip(" *")} if call else {"function": given}
        if isinstance(given, Mapping) and not given.keys() & {"function", "column"}:
            for key in given:
                if _choice(key) in list(Function):
                    rest = {other: value for other, value in given.items() if other != key}
                    return {"function": key, "column": None if given[key] == "*" else given[key], **rest}
        return given

    @model_validator(mode="after")
    def _has_column(self) -> Self:
        if self.column is None and self.function is not Function.COUNT:
            raise Mistake(f"{self.function} needs a column.", f"{self.function} necesita una columna.")
        return self


class Filter(Part):
    short = "column"
    column: Line
    op: Choice[Op] = Op.EQUALS
    # The argument's name. A range has two: NAME_from and NAME_to.
    name: Identifier | None = None
    label: Line | None = None
    description: Prose | None = None
    required: bool = False
    # Makes the filter fixed: it always applies, and is no argument.
    value: Scalar | list[Scalar] | None = None


class Order(Part):
    by: Line
    descending: bool = False

    @classmethod
    def expanded(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        if said := re.fullmatch(r"(.+)\s(asc|desc)(ending)?", given.strip(), re.IGNORECASE):
            return {"by": said[1], "descending": said[2].lower() == "desc"}
        return {"by": given.strip().removeprefix("-"), "descending": given.strip().startswith("-")}


class Meaning(Part):
    short = "definition"
    definition: Prose | None = None
    grain: Prose | None = None
    synonyms: Few[Line] = []
    caveats: Few[Prose] = []


class Scope(Part):
    column: Line
    caller: Choice[Caller] = Caller.EMAIL
    short = "column"


class QuickAction(Part):
    short = "label"
    label: Line
    arguments: dict[str, Scalar | list[Scalar]] = {}


class Definition(Part):
    name: Identifier
    title: Line | None = None
    description: Prose
    source: Code
    table: Line | None = None
    query: Annotated[str, Field(max_length=20_000)] | None = None
    joins: Few[Join] = []
    columns: Several[Column] = []
    filters: Few[Filter] = []
    group_by: Few[Group] = []
    totals: Few[Total] = []
    order_by: Few[Order] = []
    top: Annotated[int, Field(ge=1, le=MAX_TOP)] | None = None
    meaning: Meaning = Meaning()
    scope: Scope | None = None
    quick_actions: Few[QuickAction] = []

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if (self.table is None) == (self.query is None):
            raise Mistake("Give either a table or a query.", "Indica una tabla (table) o una consulta (query).")
        if self.query and self.joins:
            raise Mistake(
                "A pasted query has no foreign keys to follow. Write its joins in the query.",
                "Una consulta pegada no tiene claves ajenas que seguir. Escribe sus uniones en la consulta.",
            )
        if self.columns and self.group_by:
            raise Mistake(
                "A grouped tool lists its groups and totals, not columns. Move the columns to group_by.",
                "Una herramienta agrupada lista sus grupos y totales, no columnas. Pasa las columnas a group_by.",
            )
        if self.top and not self.order_by:
            raise Mistake(
                "top needs order_by, to say which rows come first.",
                "top necesita order_by, para saber qué filas van primero.",
            )
        return self

    @property
    def heading(self) -> str:
        return self.title or readable(self.name)

    def written(self) -> dict[str, Any]:
        """In the long form, without what is left at its default."""
        return self.model_dump(mode="json", exclude_defaults=True)


def readable(name: str) -> str:
    """`unit_price` and `UnitPrice` as `Unit price`."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", name).split()).capitalize() or name


class Draft(Part):
    """All that an unfinished definition must have."""

    name: Identifier
    source: Code

    @classmethod
    def expanded(cls, given: Any) -> Any:
        return {key: given[key] for key in given.keys() & cls.model_fields} if isinstance(given, Mapping) else given


def read_definition(given: Any) -> Definition:
    return read_part(Definition, given)


def read_draft(given: Any) -> Draft:
    return read_part(Draft, given)


def read_part(shape: type[P], given: Any) -> P:
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        raise BadDefinition(list(dict.fromkeys(map(_problem, error.errors())))) from None


def _problem(error: ErrorDetails) -> Problem:
    place = [str(step) for step in error["loc"]]
    # Past these, pydantic names the members of a union, which mean nothing to a builder.
    ends = [index + 1 for index, step in enumerate(place) if step in ("value", "arguments")]
    path, context = ".".join(place[: min(ends, default=None)]), error.get("ctx", {})
    if isinstance(mistake := context.get("error"), Mistake):
        return Problem(path, mistake.en, mistake.es)
    if ends:
        return Problem(path, "Give a value or a list of values.", "Indica un valor o una lista de valores.")
    match error["type"]:
        case "missing" | "string_too_short":
            return Problem(path, "This is required.", "Es obligatorio.")
        case "enum":
            choices = context["expected"].replace(" or ", ", ").replace("'", "")
            return Problem(path, f"Choose from: {choices}.", f"Elige entre: {choices}.")
        case "string_too_long" | "too_long":
            most = context["max_length"]
            return Problem(path, f"This is too long: the limit is {most}.", f"Es demasiado largo: el límite es {most}.")
        case "string_type":
            return Problem(path, "Write one text here.", "Escribe aquí un solo texto.")
        case "bool_parsing" | "bool_type":
            return Problem(path, "Write true or false.", "Escribe true o false.")
        case "model_type" | "dict_type":
            return Problem(path, "Write settings here, as `key: value`.", "Escribe aquí ajustes, como `clave: valor`.")
        case "greater_than_equal" | "less_than_equal" if path != "top":
            en, es, limit = ("least", "mínimo", context["ge"]) if "ge" in context else ("most", "máximo", context["le"])
            return Problem(path, f"Write at {en} {limit}.", f"Escribe {limit} como {es}.")
        case _ if path == "top":
            return Problem(path, f"Write a whole number from 1 to {MAX_TOP}.", f"Escribe un entero de 1 a {MAX_TOP}.")
    return Problem(path, f"{error['msg']}.", "El valor no es válido.")
