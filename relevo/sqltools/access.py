"""Who uses a tool: whoever may use its source. Who builds one: the same people, if they also manage tools."""

from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, and_, func, or_, select, true

from infra.errors import NotFound
from infra.sql.reader import Reader
from infra.sql.session import Session
from infra.text import visible
from relevo.identity.actor import EVERYTHING, Actor
from relevo.runtime import Work
from relevo.sources.access import source_permission
from relevo.sqltools.tables import SqlTool, ToolVersion

TOOLS_MANAGE = "tools.manage"

T = TypeVar("T")


def may_use(actor: Actor, source: SQLColumnExpression[str]) -> ColumnElement[bool]:
    return true() if actor.can(EVERYTHING) else func.format(source_permission("%s"), source).in_(actor.permissions)


def managed(actor: Actor) -> Select[SqlTool]:
    """A draft may be moving to another source, and then its builder needs both."""
    actor.require(TOOLS_MANAGE)
    published = and_(ToolVersion.id == SqlTool.published_id, ~may_use(actor, ToolVersion.source))
    return select(SqlTool).where(
        SqlTool.organisation_id == actor.organisation_id,
        may_use(actor, SqlTool.source),
        or_(SqlTool.published_id.is_(None), ~select(ToolVersion.id).where(published).exists()),
    )


async def managed_tool(work: Work, actor: Actor, name: str, *, lock: bool = False) -> SqlTool:
    named = managed(actor).where(SqlTool.name == visible(name)).execution_options(populate_existing=True)
    tool = await work.db.scalar(named.with_for_update() if lock else named)
    if tool is None:
        raise NotFound(
            f"You manage no tool called {visible(name)[:64]}.",
            es=f"No administras ninguna herramienta llamada {visible(name)[:64]}.",
        )
    return tool


async def read_source(work: Work, reader: Reader, read: Callable[[Session], T]) -> T:
    """Call it before writing anything. It hands Relevo's own connection back, so a slow source can't hoard them."""
    await work.release()
    return await reader.read(read)
