"""A quick action is a ready question that names its tool call, so it needs no model to choose one."""

from dataclasses import dataclass, field
from typing import Any

from infra.errors import NotFound
from relevo.identity.actor import Actor
from relevo.runtime import Work


@dataclass(frozen=True)
class QuickAction:
    id: str
    label: str
    # Shown and stored as the person's question.
    message: str
    # One of the assistant's tools.
    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)


async def quick_actions(work: Work, actor: Actor, assistant: str) -> list[QuickAction]:
    """What the features offer this person, in the order of the features."""
    offers = [feature.quick_actions for feature in work.runtime.catalogue.features if feature.quick_actions]
    return [action for offer in offers for action in await offer(work, actor, assistant)]


async def get_quick_action(work: Work, actor: Actor, assistant: str, action_id: str) -> QuickAction:
    for action in await quick_actions(work, actor, assistant):
        if action.id == action_id:
            return action
    raise NotFound("That quick action is no longer offered.", es="Esa acción rápida ya no está disponible.")
