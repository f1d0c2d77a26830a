"""Reads clockings as time clocks and people export them. A row that can't be read refuses the whole, by its number."""

from relevo.packs.timeclock.reading.clockings import MAX_BYTES, MAX_ROWS, Clockings, DateOrder, Employee, Note
from relevo.packs.timeclock.reading.rows import read_file, read_rows

__all__ = ["MAX_BYTES", "MAX_ROWS", "Clockings", "DateOrder", "Employee", "Note", "read_file", "read_rows"]
