"""The audit log, and the record of tool calls."""

from datetime import date, datetime

import strawberry
from strawberry.scalars import JSON

from relevo.audit import search
from relevo.audit.search import AUDIT_READ, Scope
from relevo.identity.actor import Actor
from relevo.identity.people import people_by_id
from relevo.runtime import Work
from schema.access import query
from schema.copying import copy
from schema.ids import optional_number
from schema.paging import Connection, connection


@strawberry.type
class AuditEntry:
    id: strawberry.ID
    created_at: datetime
    person_id: strawberry.ID | None
    email: str = strawberry.field(description="Of whoever acted or tried to sign in, as it was then.")
    action: str
    target: str
    details: JSON
    address: str


@strawberry.type
class AuditedToolCall:
    id: strawberry.ID
    created_at: datetime
    person_id: strawberry.ID
    email: str
    channel: str
    via: str = strawberry.field(description="The outside client or the run that called, if one did.")
    tool: str
    arguments: JSON
    outcome: str = strawberry.field(description="`ok`, or the error's code.")
    duration_ms: int


@query(AUDIT_READ)
async def audit_log(
    work: Work,
    actor: Actor,
    text: str = "",
    person_id: strawberry.ID | None = None,
    action: str | None = None,
    since: date | None = None,
    until: date | None = None,
    first: int = 25,
    after: str | None = None,
) -> Connection[AuditEntry]:
    """Newest first. Both days count whole, in the organisation's time zone."""
    scope = Scope(optional_number(person_id), since, until)
    return connection(
        await search.search_log(work, actor, scope, first, after, text=text, action=action),
        lambda row: copy(AuditEntry, row),
    )


@query(AUDIT_READ)
async def audit_actions(work: Work, actor: Actor) -> list[str]:
    """The actions that occur in the organisation's log."""
    return await search.logged_actions(work, actor)


@query(AUDIT_READ)
async def audited_tool_calls(
    work: Work,
    actor: Actor,
    tool: str = "",
    person_id: strawberry.ID | None = None,
    failed: bool = False,
    since: date | None = None,
    until: date | None = None,
    first: int = 25,
    after: str | None = None,
) -> Connection[AuditedToolCall]:
    """Newest first. `tool` is part of a tool's name. Results are never kept."""
    scope = Scope(optional_number(person_id), since, until)
    page = await search.search_tool_calls(work, actor, scope, first, after, tool=tool, failed=failed)
    callers = await people_by_id(work, [row.person_id for row in page.items])
    return connection(page, lambda row: copy(AuditedToolCall, row, email=callers[row.person_id].email))


FIELDS = {"Query": [audit_log, audit_actions, audited_tool_calls]}
