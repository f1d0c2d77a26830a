"""Who gets the link to a notice's workbook. The link opens with no login, so having it is having the rows."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass

from sqlalchemy import select

from relevo.actions.preview import Words
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.sqltools.tables import SqlTool, ToolVersion

_SQL_RESULTS = "tool"
_MAY_NOT_USE = Words(
    en="No Excel link: they may not use the tool that it comes from.",
    es="Sin enlace al Excel: no puede usar la herramienta de la que procede.",
)
_PERSONAL = Words(
    en="No Excel link: the tool shows each person their own rows, and these are the sender's.",
    es="Sin enlace al Excel: la herramienta muestra a cada persona sus propias filas, y estas son las del remitente.",
)


@dataclass(frozen=True)
class Detail:
    """A workbook of what the tool named `tool` returned to the sender.

    `url` is the result's `excel_url` or, when it has none, what `relevo.sqltools.excel.export_result` makes of it.
    It opens for 7 days. `result_id` is the result's `id`: with it, the version that really ran is judged, rather
    than the one that is published now.

    A recipient gets the link if they may use the tool. If its rows depend on who calls, or it is no published SQL
    tool, only the sender does.
    """

    tool: str
    url: str
    result_id: str | None = None


@dataclass(frozen=True)
class Access:
    granted: bool = False
    source: str | None = None
    reason: Words | None = None


async def readers_of(
    work: Work, organisation_id: int, detail: Detail | None, sender: Actor | None
) -> Callable[[Actor], Awaitable[Access]]:
    version = None
    if detail:
        published = (SqlTool.name == detail.tool) & (ToolVersion.id == SqlTool.published_id)
        version = await work.db.scalar(
            select(ToolVersion)
            .join(SqlTool, SqlTool.id == ToolVersion.tool_id)
            .where(SqlTool.organisation_id == organisation_id)
            .where(ToolVersion.id == detail.result_id if detail.result_id else published)
        )

    async def access_of(person: Actor) -> Access:
        is_sender = sender is not None and sender.id == person.id
        if detail is None:
            return Access()
        if version is None:
            return Access(granted=True) if is_sender else Access(reason=_PERSONAL)
        if not await readable_sources(work, person, [version.id]):
            return Access(reason=_MAY_NOT_USE)
        if version.definition.get("scope") and not is_sender:
            return Access(reason=_PERSONAL)
        return Access(granted=True, source=version.id)

    return access_of


async def readable_sources(work: Work, person: Actor, sources: Collection[str]) -> set[str]:
    return await work.runtime.catalogue.source_checks[_SQL_RESULTS](work, person, sources) if sources else set()
