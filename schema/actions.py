"""Changes that tools proposed to the caller. Only these mutations apply, discard or undo one."""

from datetime import datetime
from typing import Any, Self
from uuid import UUID

import strawberry

from relevo.actions import deciding, reading, tables
from relevo.actions.preview import Shown, shown
from relevo.identity.actor import Actor
from relevo.runtime import Work
from schema.access import SIGNED_IN, mutation, query
from schema.paging import Connection, connection

ActionStatus = strawberry.enum(tables.ActionStatus)


@strawberry.type(description="With no `before` something is added, and with no `after` removed.")
class ActionDifference:
    label: str
    before: str | None
    after: str | None


@strawberry.type(description="In the caller's language.")
class ActionPreview:
    title: str
    differences: list[ActionDifference]
    notes: list[str]

    @classmethod
    def of(cls, preview: Shown) -> Self:
        differences = [ActionDifference(**line.model_dump()) for line in preview.differences]
        return cls(title=preview.title, differences=differences, notes=preview.notes)


@strawberry.type
class Action:
    id: UUID
    tool: str
    status: tables.ActionStatus
    preview: ActionPreview | None = strawberry.field(
        description="Null once the caller may no longer use the tool, or read what it is about."
    )
    created_at: datetime
    decided_at: datetime | None
    expires_at: datetime | None = strawberry.field(description="Set while it is pending.")
    undo_until: datetime | None = strawberry.field(description="Set while it is applied and there is time to undo it.")
    sends: bool = strawberry.field(description="Applying it sends something to people, which can't be undone.")

    @classmethod
    def of(cls, seen: reading.SeenAction, actor: Actor) -> Self:
        preview = ActionPreview.of(shown(seen.preview, actor.language)) if seen.preview else None
        return cls(**{**vars(seen), "preview": preview})


@query(SIGNED_IN)
async def actions(
    work: Work, actor: Actor, pending: bool | None = None, first: int = 25, after: str | None = None
) -> Connection[Action]:
    """The caller's, newest first. One is kept for 30 days after it was last decided."""
    page = await reading.list_actions(work, actor, pending, first, after)
    return connection(page, lambda seen: Action.of(seen, actor))


@query(SIGNED_IN)
async def action(work: Work, actor: Actor, id: UUID) -> Action:
    return Action.of(await reading.get_action(work, actor, id), actor)


@query(SIGNED_IN)
async def actions_of_turn(work: Work, actor: Actor, turn_id: UUID) -> list[Action]:
    return [Action.of(seen, actor) for seen in await reading.actions_from(work, actor, turn_id)]


@mutation(SIGNED_IN)
async def apply_action(work: Work, actor: Actor, id: UUID) -> Action:
    """Needs the tool's permission, and fails with `conflict` if the preview is stale. A repeat does nothing."""
    return Action.of(await deciding.apply_action(work, actor, id), actor)


@mutation(SIGNED_IN)
async def discard_action(work: Work, actor: Actor, id: UUID) -> Action:
    return Action.of(await deciding.discard_action(work, actor, id), actor)


@mutation(SIGNED_IN)
async def undo_action(work: Work, actor: Actor, id: UUID) -> Action:
    """Needs the tool's permission, and fails with `conflict` rather than overwrite a later edit."""
    return Action.of(await deciding.undo_action(work, actor, id), actor)


FIELDS: dict[str, list[Any]] = {
    "Query": [actions, action, actions_of_turn],
    "Mutation": [apply_action, discard_action, undo_action],
}
