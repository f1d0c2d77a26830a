"""A result's rows as an Excel file."""

from typing import Any, Self

from infra.errors import Language, Unavailable
from infra.sql.session import Stream
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.sqltools.reading import Found
from relevo.sqltools.results import Result


class Attachment:
    def __init__(self, head: dict[str, Any], language: Language) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None: ...

    def write(self, rows: Stream, found: Found) -> None: ...

    async def link(self, work: Work, actor: Actor) -> str | None:
        return None


async def export_result(work: Work, actor: Actor, result: Result) -> str:
    raise Unavailable("Excel files can't be made yet.")
