"""A result as an Excel file: its rows, its totals on a second sheet, and what must be known about them."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Any

from infra.errors import Language, TooLarge, Unavailable
from infra.sql.types import Column, Kind
from relevo.exports.service import Workbook, publish
from relevo.identity.actor import Actor
from relevo.runtime import Runtime, Work
from relevo.sqltools.results import Result

log = logging.getLogger(__name__)

_TOTALS: dict[Language, str] = {"en": "Totals", "es": "Totales"}


class Attachment(ExitStack):
    """The file of a result that may turn out to be cut. Until `fill` is called, it costs nothing."""

    _book: Workbook | None = None

    def __init__(self, zone: str, language: Language) -> None:
        super().__init__()
        self._zone, self._language = zone, language

    def fill(self, result: Result, columns: Sequence[Column], rows: Iterable[Sequence[Any]]) -> None:
        """Blocks while it reads `rows`."""
        book = self.enter_context(Workbook(self._zone, self._language, result.notes))
        book.add(result.title, columns, rows, [heading["label"] for heading in result.columns])
        if headings := result.total_columns:
            totals = [result.totals[heading["name"]] for heading in headings]
            book.add(_TOTALS[self._language], _columns(headings), [totals], [heading["label"] for heading in headings])
        self._book, self._title = book, result.title

    async def link(self, runtime: Runtime) -> str:
        assert self._book
        return (await publish(runtime, self._book, self._title)).url

    async def link_if_possible(self, runtime: Runtime) -> str | None:
        """Exact totals and the first rows are still worth having when the file can't be made."""
        try:
            return await self.link(runtime) if self._book else None
        except (Unavailable, TooLarge) as error:
            log.warning("An Excel file could not be stored: %s", error)
            return None


async def export_result(work: Work, actor: Actor, result: Result) -> str:
    """A link to the rows that `result` holds."""
    rows = [[row[heading["name"]] for heading in result.columns] for row in result.rows]
    with Attachment(result.time_zone, actor.language) as attachment:
        attachment.fill(result, _columns(result.columns), rows)
        return await attachment.link(work.runtime)


def _columns(headings: Sequence[dict[str, str]]) -> list[Column]:
    return [Column(heading["name"], Kind(heading["kind"])) for heading in headings]
