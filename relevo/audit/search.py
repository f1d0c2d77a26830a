"""Reads the audit log and the record of tool calls, newest first."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import TypeVar
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Select, cast, func, select
from sqlalchemy.dialects.postgresql import TSQUERY

from infra.text import storable, words_of
from relevo.audit.tables import AuditEntry
from relevo.identity.actor import Actor
from relevo.paging import Page, page_of
from relevo.runtime import Work
from relevo.tools.tables import ToolCallRecord

AUDIT_READ = "audit.read"

T = TypeVar("T")


@dataclass(frozen=True)
class Scope:
    """Both days count whole, in the organisation's time zone."""

    person_id: int | None = None
    since: date | None = None
    until: date | None = None


async def search_log(
    work: Work, actor: Actor, scope: Scope, first: int, after: str | None, *, text: str = "", action: str | None = None
) -> Page[AuditEntry]:
    """Each word of `text` must begin a word of the entry."""
    actor.require(AUDIT_READ)
    rows = _within(select(AuditEntry).where(_readable(actor)), AuditEntry, actor, scope)
    if action:
        rows = rows.where(AuditEntry.action == storable(action))
    if words := words_of(text[:200]):
        rows = rows.where(AuditEntry.words.bool_op("@@")(cast(" & ".join(f"'{word}':*" for word in words), TSQUERY)))
    return await page_of(work, rows, [AuditEntry.created_at, AuditEntry.id], first, after, descending=True)


async def logged_actions(work: Work, actor: Actor) -> list[str]:
    """Hops along the index from one action to the next, where DISTINCT would read every entry."""
    actor.require(AUDIT_READ)
    least = select(func.min(AuditEntry.action).label("action")).where(
        AuditEntry.organisation_id == actor.organisation_id
    )
    hops = least.cte(recursive=True)
    following = least.where(AuditEntry.action > hops.c.action).correlate(hops).scalar_subquery()
    hops = hops.union_all(select(following).where(hops.c.action.is_not(None)))
    return list(await work.db.scalars(select(hops.c.action).where(hops.c.action.is_not(None))))


async def search_tool_calls(
    work: Work, actor: Actor, scope: Scope, first: int, after: str | None, *, tool: str = "", failed: bool = False
) -> Page[ToolCallRecord]:
    actor.require(AUDIT_READ)
    rows = select(ToolCallRecord).where(ToolCallRecord.organisation_id == actor.organisation_id)
    if tool := storable(tool[:200]).strip():
        rows = rows.where(ToolCallRecord.tool.icontains(tool, autoescape=True))
    if failed:
        rows = rows.where(ToolCallRecord.outcome != "ok")
    keys = [ToolCallRecord.created_at, ToolCallRecord.id]
    return await page_of(work, _within(rows, ToolCallRecord, actor, scope), keys, first, after, descending=True)


def _readable(actor: Actor) -> ColumnElement[bool]:
    ours = AuditEntry.organisation_id == actor.organisation_id
    return ours | AuditEntry.organisation_id.is_(None) if actor.is_operator else ours


def _within(rows: Select[T], table: type[AuditEntry | ToolCallRecord], actor: Actor, scope: Scope) -> Select[T]:
    zone = ZoneInfo(actor.time_zone)
    if scope.person_id is not None:
        rows = rows.where(table.person_id == scope.person_id)
    if scope.since:
        rows = rows.where(table.created_at >= datetime.combine(scope.since, time.min, zone))
    if scope.until:
        rows = rows.where(table.created_at <= datetime.combine(scope.until, time.max, zone))
    return rows
