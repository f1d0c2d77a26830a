"""A person's own actions. A preview is shown only while they may still use its tool and read its subjects."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from sqlalchemy import Select, select

from infra.errors import NotFound
from relevo.actions.preview import Preview
from relevo.actions.tables import Action, ActionStatus
from relevo.chat.transcript import hidden_sources
from relevo.identity.actor import Actor
from relevo.paging import Page, page_of
from relevo.runtime import Work
from relevo.tools.tool import Source, ToolClass

SOURCE_KIND = "action"


@dataclass(frozen=True)
class SeenAction:
    id: UUID
    tool: str
    status: ActionStatus
    preview: Preview | None
    created_at: datetime
    decided_at: datetime | None
    expires_at: datetime | None
    undo_until: datetime | None
    sends: bool


def own_actions(actor: Actor) -> Select[Action]:
    return select(Action).where(Action.person_id == actor.id)


def no_such_action() -> NotFound:
    return NotFound(
        "That change is not one of yours, or is no longer kept.", es="Ese cambio no es tuyo, o ya no se conserva."
    )


async def see(work: Work, actor: Actor, actions: Sequence[Action]) -> list[SeenAction]:
    tools, now = work.runtime.catalogue.tools, datetime.now(UTC)
    previews = {
        action.id: Preview.model_validate(action.preview)
        for action in actions
        if action.tool in tools and actor.can(tools[action.tool].permission)
    }
    subjects = [Source(subject.kind, subject.id, "") for preview in previews.values() for subject in preview.subjects]
    hidden = await hidden_sources(work, actor, subjects)
    readable = {id: one for id, one in previews.items() if hidden.isdisjoint(subject.id for subject in one.subjects)}
    sending = {name for name, tool in tools.items() if tool.kind is ToolClass.NOTIFY}
    return [_seen(action, readable.get(action.id), now, action.tool in sending) for action in actions]


def _seen(action: Action, preview: Preview | None, now: datetime, sends: bool) -> SeenAction:
    status = action.status_at(now)
    return SeenAction(
        id=action.id,
        tool=action.tool,
        status=status,
        preview=preview,
        created_at=action.created_at,
        decided_at=action.decided_at,
        expires_at=action.deadline if status is ActionStatus.PENDING else None,
        undo_until=action.deadline if status is ActionStatus.APPLIED and now < action.deadline and not sends else None,
        sends=sends,
    )


async def list_actions(
    work: Work, actor: Actor, pending: bool | None, first: int, after: str | None
) -> Page[SeenAction]:
    """Newest first: those that wait, those that don't, or with None all."""
    rows = own_actions(actor)
    if pending is not None:
        waits = Action.waits_at(datetime.now(UTC))
        rows = rows.where(waits if pending else ~waits)
    page = await page_of(work, rows, [Action.created_at, Action.id], first, after, descending=True)
    return Page(await see(work, actor, page.items), page.cursors, page.has_more)


async def actions_from(work: Work, actor: Actor, origin_id: UUID) -> list[SeenAction]:
    """Those that one turn or run proposed, in order."""
    rows = own_actions(actor).where(Action.origin_id == origin_id).order_by(Action.created_at, Action.id)
    return await see(work, actor, (await work.db.scalars(rows)).all())


async def find_actions(work: Work, actor: Actor, ids: Collection[UUID]) -> list[SeenAction]:
    rows = own_actions(actor).where(Action.id.in_(ids)).order_by(Action.created_at, Action.id)
    return await see(work, actor, (await work.db.scalars(rows)).all())


async def get_action(work: Work, actor: Actor, id: UUID) -> SeenAction:
    for action in await find_actions(work, actor, [id]):
        return action
    raise no_such_action()


async def readable_actions(work: Work, actor: Actor, ids: Collection[str]) -> set[str]:
    return {str(action.id) for action in await find_actions(work, actor, list(map(UUID, ids))) if action.preview}
