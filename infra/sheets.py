"""The rows of a CSV or Excel file under their header, however the file was saved."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from infra.errors import Invalid, TooLarge
from infra.text import decoded, folded, visible

SEPARATORS = ",;\t|"
# How far down the header may be, under titles and empty rows.
HEADER_WITHIN = 50
MAX_COLUMNS = 200
MAX_SHEETS = 500
# In all its sheets. Empty rows count, since a tiny file can hold millions.
MAX_WORKBOOK_ROWS = 2_200_000
# An honest workbook unpacks to about ten times its size.
MAX_UNPACKING = 20

Grid = Iterator[list[str]]


@dataclass(frozen=True)
class Table:
    # The worksheet's name. None in a CSV file.
    sheet: str | None
    # Empty for a worksheet that has content but no header.
    header: list[str]
    # Numbered as a spreadsheet does, and read as they are asked for. Cells are as saved: see `tidy`.
    rows: Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    # As a spreadsheet numbers it.
    number: int
    # Every known column, by its key. Empty where the file lacks it.
    cells: Mapping[str, str]
    # Set when the cells can't be trusted to lie under their headings.
    problem: Invalid | None = None


@dataclass(frozen=True)
class Sheet:
    rows: Sequence[Row]
    ignored_columns: Sequence[str]


def read_sheet(
    content: bytes,
    headings: Mapping[str, Sequence[str]],
    required: Sequence[Sequence[str]],
    *,
    max_bytes: int,
    max_rows: int,
) -> Sheet:
    """`headings` gives each column's spellings. The header has a column from each group of `required`.

    Cells come as text, with an Excel date in ISO form. It blocks: call it in a thread.
    """
    keys = {bare(spelling): key for key, spellings in headings.items() for spelling in spellings}

    def is_header(cells: list[str]) -> bool:
        columns = {keys.get(bare(cell)) for cell in cells}
        return all(columns.intersection(group) for group in required)

    found = [
        _under(table, [keys.get(bare(cell)) for cell in table.header], headings, max_rows)
        for table in tables(content, is_header, max_bytes=max_bytes)
        if table.header
    ]
    if len(filled := [sheet for sheet in found if sheet.rows]) > 1:
        raise Invalid(
            "Several sheets of this workbook have such a list. Leave one, or save each in its own file.",
            es="Varias hojas de este libro tienen una lista así. Deja una o guarda cada una en su archivo.",
        )
    if not found:
        wanted = ", ".join(" / ".join(headings[group[0]][:2]) for group in required)
        raise Invalid(
            f"No header row was found. Give a CSV or .xlsx file with these columns: {wanted}.",
            es=f"No se encontró la fila de encabezados. Usa un archivo CSV o .xlsx con estas columnas: {wanted}.",
        )
    return (filled or found)[0]


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def tables(content: bytes, is_header: Callable[[list[str]], bool], *, max_bytes: int) -> Iterator[Table]:
    """A CSV file's table, or each visible worksheet's. For files too long, or too varied, for `read_sheet`."""
    if len(content) > max_bytes:
        raise too_large(f"{max_bytes / 1e6:g} MB", f"{max_bytes / 1e6:g} MB")
    for name, grid in _worksheets(content, max_bytes) if is_workbook(content) else _readings(content):
        numbered, has_content = enumerate(grid, 1), False
        for _, cells in islice(numbered, HEADER_WITHIN):
            has_content |= any(cells)
            if is_header(header := [tidy(cell) for cell in cells]):
                yield Table(name, header, numbered)
                if name is None:
                    return
                break
        else:
            if name is not None and has_content:
                yield Table(name, [], numbered)


def _under(table: Table, columns: list[str | None], keys: Collection[str], max_rows: int) -> Sheet:
    header = table.header
    for position, key in enumerate(columns):
        if key and (first := columns.index(key)) != position:
            raise Invalid(
                f"The columns “{header[first]}” and “{header[position]}” mean the same. Remove one.",
                es=f"Las columnas «{header[first]}» y «{header[position]}» significan lo mismo. Quita una.",
            )
    rows: list[Row] = []
    for number, saved in table.rows:
        cells = [tidy(cell) for cell in saved]
        # Exports repeat the header on each page.
        if any(cells) and cells != header:
            known = {key: cell for key, cell in zip(columns, cells, strict=False) if key}
            problem = overflow(table, cells) or damage(known.values())
            rows.append(Row(number, dict.fromkeys(keys, "") | known, problem))
        if len(rows) > max_rows or number > 2**20:
            raise too_large(f"{max_rows:,} rows", f"{max_rows} filas")
    return Sheet(rows, [cell for cell, key in zip(header, columns, strict=True) if cell and not key])


def overflow(table: Table, cells: list[str]) -> Invalid | None:
    # In a workbook a note beside the table shifts nothing.
    if table.sheet is None and any(map(tidy, cells[len(table.header) :])):
        return Invalid(
            "This row has more cells than the header. Put quotes around a value that holds the separator.",
            es="Esta fila tiene más celdas que el encabezado. Pon entre comillas el valor que lleve el separador.",
        )
    return None


def damage(cells: Iterable[str]) -> Invalid | None:
    if any("\ufffd" in cell for cell in cells):
        return Invalid(
            "A letter in this row was damaged when the file was saved. Type it again and save as CSV UTF-8.",
            es="Una letra de esta fila se dañó al guardar el archivo. Escríbela otra vez y guarda como CSV UTF-8.",
        )
    return None


def _readings(content: bytes) -> Iterator[tuple[str | None, Grid]]:
    """The text split by each separator. Only the right one shows the header."""
    text = decoded(content)
    for separator in SEPARATORS:
        yield None, _split(text, separator)


def _split(text: str, separator: str) -> Grid:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            # A quote that is never closed takes the rows after it into its cell.
            if cells and separator in cells[-1].partition("\n")[2] and _is_unclosed(text, cells[-1]):
                raise csv.Error
            yield cells[: MAX_COLUMNS + 1]
    except csv.Error:
        raise Invalid(
            "A quote is opened and never closed, or a cell is far too long. Mend the file and try again.",
            es="Hay unas comillas sin cerrar o una celda demasiado larga. Corrige el archivo y vuelve a intentarlo.",
        ) from None


def _is_unclosed(text: str, cell: str) -> bool:
    return text.endswith(cell.replace('"', '""'))


def _worksheets(content: bytes, max_bytes: int) -> Iterator[tuple[str | None, Grid]]:
    import openpyxl

    with _as_workbook():
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > max_bytes * MAX_UNPACKING:
            unpacked = f"{max_bytes * MAX_UNPACKING / 1e6:g} MB"
            raise too_large(f"{unpacked} unpacked", f"{unpacked} sin comprimir")
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    if len(workbook.worksheets) > MAX_SHEETS:
        raise too_large(f"{MAX_SHEETS} sheets", f"{MAX_SHEETS} hojas")
    counter = count(1)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _cells(sheet, counter)


def _cells(sheet: Any, counter: Iterator[int]) -> Grid:
    with _as_workbook():
        # Some programs write a wrong size, which would cut rows off.
        sheet.reset_dimensions()
        for values in sheet.iter_rows(values_only=True):
            if next(counter) > MAX_WORKBOOK_ROWS:
                raise too_large(f"{MAX_WORKBOOK_ROWS:,} rows", f"{MAX_WORKBOOK_ROWS} filas")
            cells = ["" if value is None else str(value) for value in values[:MAX_COLUMNS]]
            # Each page's header is then the same list, however far its formatting reaches.
            while cells and not cells[-1]:
                cells.pop()
            yield cells


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        yield
    except TooLarge:
        raise
    # A damaged workbook fails with whatever the zip or XML reader raises.
    except Exception:
        raise Invalid(
            "The workbook can't be read. Save it again as .xlsx or CSV.",
            es="No se puede leer el libro. Guárdalo otra vez como .xlsx o CSV.",
        ) from None


def tidy(cell: str) -> str:
    return " ".join(visible(cell).split())


def bare(heading: str) -> str:
    """A heading's letters and digits, without a remark in brackets, as in "Email (required)"."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", folded(heading[:100])) if heading else ""


def too_large(en: str, es: str) -> TooLarge:
    return TooLarge(
        f"The file is over the limit of {en}. Split it.", es=f"El archivo supera el límite de {es}. Divídelo."
    )
