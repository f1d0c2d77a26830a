"""What each publish check concludes from its numbers, in words that a builder can act on."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from relevo.sqltools.plan import Output


class Verdict(StrEnum):
    """From the worst."""

    FAILED = "failed"
    # It applies, but the source had nothing to try it on.
    UNCHECKED = "unchecked"
    PASSED = "passed"
    NOT_NEEDED = "not_needed"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    en: str
    es: str


def together(found: Sequence[Finding]) -> Finding:
    if not found:
        return Finding(
            Verdict.NOT_NEEDED, "The tool has nothing of this kind.", "La herramienta no tiene nada de esto."
        )
    worst = min((item.verdict for item in found), key=list(Verdict).index)
    said = [item for item in found if worst is not Verdict.FAILED or item.verdict is worst]
    return Finding(worst, " ".join(item.en for item in said), " ".join(item.es for item in said))


def _verdict(passes: bool) -> Verdict:
    return Verdict.PASSED if passes else Verdict.FAILED


_UNSTEADY = (
    " The source gives other rows each time it is read. Look for random values or the clock in its view or query.",
    " La fuente da filas distintas en cada lectura. Busca valores al azar o la hora en su vista o consulta.",
)


def _compared(passes: bool, en: str, es: str) -> Finding:
    advice = ("", "") if passes else _UNSTEADY
    return Finding(_verdict(passes), en + advice[0], es + advice[1])


def ran(rows: int) -> Finding:
    return Finding(Verdict.PASSED, f"It runs, over {rows} rows.", f"Se ejecuta, sobre {rows} filas.")


def no_rows() -> Finding:
    return Finding(
        Verdict.UNCHECKED,
        "Not checked: no row matches. It is checked again each night.",
        "Sin comprobar: no hay ninguna fila. Se vuelve a comprobar cada noche.",
    )


def no_value(name: str) -> Finding:
    return Finding(
        Verdict.UNCHECKED,
        f"{name} was not checked: no row has a value to try.",
        f"{name} queda sin comprobar: ninguna fila tiene un valor con el que probar.",
    )


def shaped(rows: int, fields: int) -> Finding:
    return Finding(
        Verdict.PASSED,
        f"{rows} rows were read, each with its {fields} fields in their declared types.",
        f"Se leyeron {rows} filas, cada una con sus {fields} campos del tipo declarado.",
    )


def unreadable(output: Output, values: int, *, fails: bool) -> Finding:
    if fails:
        return Finding(
            Verdict.FAILED,
            f"{output.name} is declared a number, but JSON can't hold {values} of its values exactly. "
            "Give it as_text: true.",
            f"{output.name} se declara como número, pero {values} de sus valores no caben exactos en JSON. "
            "Ponle as_text: true.",
        )
    return Finding(
        Verdict.PASSED,
        f"{values} values of {output.name} are not valid, and are shown as empty.",
        f"{values} valores de {output.name} no son válidos y se muestran vacíos.",
    )


def filtered(name: str, kept: int, removed: int, rows: int, *, must_keep: bool) -> Finding:
    if must_keep and not kept and removed == rows:
        return Finding(
            Verdict.FAILED,
            f"{name} keeps 0 of {rows} rows when it is given a value from one of them. Filter by another column.",
            f"{name} deja 0 de {rows} filas al darle el valor de una de ellas. Filtra por otra columna.",
        )
    return _compared(
        kept + removed == rows,
        f"{name} keeps {kept} rows and removes {removed}, of {rows}.",
        f"{name} deja {kept} filas y quita {removed}, de {rows}.",
    )


def added_up(total: Output | None, groups: str | None, whole: str | None, same: bool) -> Finding:
    en, es = (total.name, total.name) if total else ("Rows", "Filas")
    return _compared(
        same,
        f"{en}: the groups add up to {groups or 0}, and the total is {whole or 0}.",
        f"{es}: los grupos suman {groups or 0} y el total es {whole or 0}.",
    )


def halved(name: str, ends: Sequence[object], lower: int, upper: int, whole: int, without: int, rows: int) -> Finding:
    low, middle, high = ends
    return _compared(
        lower + upper == whole and whole + without == rows,
        f"{name}: {lower} rows from {low} to {middle} and {upper} from there to {high}; the whole range has {whole}, "
        f"and {without} have no usable value, of {rows}.",
        f"{name}: {lower} filas de {low} a {middle} y {upper} de ahí a {high}; el rango entero tiene {whole} "
        f"y {without} no tienen un valor válido, de {rows}.",
    )


def pasted_joins() -> Finding:
    return Finding(
        Verdict.UNCHECKED,
        "Not checked: Relevo can't tell whether a join inside a pasted query repeats rows.",
        "Sin comprobar: Relevo no puede saber si una unión dentro de una consulta pegada repite filas.",
    )


def counted_once(total: Output) -> Finding:
    return Finding(Verdict.PASSED, f"{total.name} takes each row once.", f"{total.name} toma cada fila una vez.")


def multiplied(total: Output, table: str, through: Sequence[str], rows: int, distinct: int) -> Finding:
    others = ", ".join(through)
    en, es = (
        (f"{distinct} rows of {table} become {rows}", f"{distinct} filas de {table} se convierten en {rows}")
        if rows > distinct
        else (f"a row of {table} can come several times", f"una fila de {table} puede salir varias veces")
    )
    return Finding(
        Verdict.FAILED,
        f"{total.name} would be inflated: joined with {others}, {en}. "
        f"Total a column of {others}, use count_distinct, or remove the join.",
        f"{total.name} saldría inflado: al unir con {others}, {es}. "
        f"Totaliza una columna de {others}, usa count_distinct o quita la unión.",
    )
