"""Turns rows into each employee's events."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from infra.errors import Invalid
from infra.sheets import read_sheet
from relevo.packs.timeclock.engine import KINDS
from relevo.packs.timeclock.reading.clockings import MAX_BYTES, MAX_ROWS, Clockings, DateOrder, Employee


def read_file(content: bytes, zone: ZoneInfo, *, date_order: DateOrder | None = None) -> Clockings:
    """A CSV or XLSX file, told apart by its content. Times without an offset are in `zone`. It blocks."""
    keys = ("employee", "time", "type")
    sheet = read_sheet(content, {k: [k] for k in keys}, [[k] for k in keys], max_bytes=MAX_BYTES, max_rows=MAX_ROWS)
    return read_rows(keys, ([row.cells[k] for k in keys] for row in sheet.rows), zone, date_order=date_order)


def read_rows(
    header: Sequence[str], rows: Iterable[Sequence[object]], zone: ZoneInfo, *, date_order: DateOrder | None = None
) -> Clockings:
    """A query's result, whose cells may be text, numbers, dates, times or None. Rows are numbered from 1."""
    found: dict[str, Employee] = {}
    number = 0
    for number, row in enumerate(rows, 1):
        cells = dict(zip(header, map(str, row), strict=True))
        try:
            moment = datetime.fromisoformat(cells["time"])
            event = int(moment.replace(tzinfo=moment.tzinfo or zone).timestamp()), KINDS[KINDS.index(cells["type"])]
        except (KeyError, ValueError):
            raise Invalid(f"Row {number} can't be read.", es=f"No se puede leer la fila {number}.") from None
        found.setdefault(cells["employee"], Employee(cells["employee"], row=number)).events.append(event)
    return Clockings(list(found.values()), number, [])
