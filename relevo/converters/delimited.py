"""CSV and TSV. Every value stays as it was typed."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from infra.errors import Invalid
from relevo.converters.grids import is_figure, tables

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'\A"?sep=(.)"?[^\S\n]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 200


def convert(text: str) -> str:
    csv.field_size_limit(len(text) + 1)
    declared = _DECLARED.match(text)
    body = "\n" + text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator(body)
    reader = csv.reader(io.StringIO(_trimmed(body, separator)), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    line = 1
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num + 1
    except csv.Error:
        raise Invalid(
            f'The quotes in line {line} don\'t match. Close each quote, and write one inside a value twice ("").',
            es=f'Las comillas de la línea {line} no cuadran. Ciérralas, y escribe dobles ("") las que lleve un valor.',
        ) from None
    _check_widths(rows, separator)
    return tables(rows)


def _trimmed(text: str, separator: str) -> str:
    """The strict reader would refuse a space after a closing quote."""
    return re.sub(rf'" ++(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)


def _separator(text: str) -> str:
    """The one that gives most rows the same number of cells. Commas that may be decimal lose a tie."""
    sample = text[:200_000]

    def fit(separator: str) -> tuple[int, int]:
        rows = islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), _SAMPLE_ROWS)
        widths = [len(row) for row in rows if any(row)]
        counts = Counter(width for width in widths if width > 1)
        if not counts or (separator == "," and widths[0] == 1 and not re.search(r"\D,|,\D", sample)):
            return 0, 0
        most = max(counts.values())
        # In a list of one column, a few values may well hold a comma.
        return (
            (most, -_SEPARATORS.index(separator)) if widths[0] > 1 or most * 2 >= len(widths[-most * 2 :]) else (0, 0)
        )

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[0] else "\x1f"


def _check_widths(rows: list[list[str]], separator: str) -> None:
    """A row with more values than the head has names would put figures under the wrong column."""
    widths = Counter(len(row) for row in rows if len(row) > 1 and any(row))
    if not widths:
        return
    usual = widths.most_common(1)[0][0]
    start = next(at for at, row in enumerate(rows) if any(row) and len(row) > max(1, usual // 2))
    # What follows a title is a head, which has no figures.
    is_head = any(map(is_figure, next((row for row in rows[start + 1 :] if any(row)), [])))
    width = len(rows[start]) if is_head else max(len(rows[start]), usual)
    for at, row in enumerate(rows[start:], start + 1):
        if any(cell.strip() for cell in row[width:]):
            raise Invalid(
                f"Row {at} has more values than the table has columns. "
                f"Put quotes around each value that contains {separator!r}.",
                es=f"La fila {at} tiene más valores que columnas la tabla. "
                f"Pon entre comillas cada valor que contenga {separator!r}.",
            )
