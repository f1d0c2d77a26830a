"""Model calls that count towards usage and stop at the spending cap."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TypeVar

from pydantic import BaseModel
from sqlalchemy import text

from infra.errors import RateLimited
from infra.models.types import Completion, Message, Usage
from relevo.identity.actor import Actor
from relevo.notices.failures import model_called
from relevo.providers.service import ChosenModel, Purpose, chosen_model
from relevo.runtime import Runtime, Work
from relevo.usage.rules import local_month
from relevo.usage.tally import tally

T = TypeVar("T", bound=BaseModel)

# A call that gave nothing is counted, and costs nothing.
TURNED_AWAY = Usage(0, 0)
_CHARACTERS_PER_TOKEN = 3
_TOKENS_PER_IMAGE = 1500

_SPEND = text("""
    INSERT INTO spending (organisation_id, month, spent) VALUES (:organisation_id, :month, :cost)
    ON CONFLICT (organisation_id) DO UPDATE SET
        spent = excluded.spent + CASE WHEN spending.month >= excluded.month THEN spending.spent ELSE 0 END,
        month = greatest(spending.month, excluded.month)
""")


def cap_reached() -> RateLimited:
    return RateLimited(
        "This month's spending cap has been reached. An administrator can raise it.",
        es="Se alcanzó el tope de gasto de este mes. Un administrador puede subirlo.",
    )


def estimate(messages: Sequence[Message], written: str) -> Usage:
    """For a call whose provider reported nothing, as when it was cut or stopped: it is billed all the same."""
    read = sum(len(m.content) // _CHARACTERS_PER_TOKEN + len(m.images) * _TOKENS_PER_IMAGE for m in messages)
    return Usage(read, len(written) // _CHARACTERS_PER_TOKEN)


async def charge(runtime: Runtime, actor: Actor, model: ChosenModel, channel: str, usage: Usage) -> None:
    cost = model.cost(usage)
    async with runtime.work(atomic=bool(cost) or usage is TURNED_AWAY) as work:
        await tally(work, actor, channel, "model", model.endpoint.model, usage, cost)
        if cost:
            month = local_month(datetime.now(UTC), actor.time_zone)
            await work.db.execute(_SPEND, {"organisation_id": actor.organisation_id, "month": month, "cost": cost})
        await model_called(work, actor.organisation_id, model, answered=usage is not TURNED_AWAY)


async def affordable_model(work: Work, actor: Actor, purpose: Purpose = Purpose.CHAT) -> ChosenModel | None:
    model = await chosen_model(work, actor, purpose)
    if model and model.capped:
        raise cap_reached()
    return model


async def extract(
    runtime: Runtime, actor: Actor, shape: type[T], messages: Sequence[Message], purpose: str
) -> T | None:
    """None if no model is set. `purpose` is the channel in the usage report. Raises RateLimited at the cap."""
    async with runtime.work(atomic=False) as work:
        if (model := await affordable_model(work, actor)) is None:
            return None
    return (await extract_with(runtime, actor, model, shape, messages, purpose))[0]


async def extract_with(
    runtime: Runtime,
    actor: Actor,
    model: ChosenModel,
    shape: type[T],
    messages: Sequence[Message],
    purpose: str,
    max_tokens: int = 2048,
) -> tuple[T, Usage]:
    """For a caller that has vetted an `affordable_model`, and must not reach one that was chosen since."""
    spent: list[Usage] = []

    def count(reply: Completion) -> None:
        spent.append(reply.usage or estimate(messages, reply.text))

    try:
        answer, _ = await runtime.models.extract(model.endpoint, shape, messages, max_tokens=max_tokens, on_reply=count)
        return answer, Usage(sum(usage.input for usage in spent), sum(usage.output for usage in spent))
    finally:
        for usage in spent or [TURNED_AWAY]:
            await charge(runtime, actor, model, purpose, usage)


async def complete(
    runtime: Runtime, actor: Actor, messages: Sequence[Message], purpose: str, vision: bool = False
) -> Completion | None:
    """As `extract`, for free text. With `vision` it takes the vision model, which is chosen apart."""
    async with runtime.work(atomic=False) as work:
        if (model := await affordable_model(work, actor, Purpose.VISION if vision else Purpose.CHAT)) is None:
            return None
    limit = min(4096, model.endpoint.window // 2)
    usage = TURNED_AWAY
    try:
        said = await runtime.models.chat(model.endpoint, messages, max_tokens=limit, on_text=lambda _: None)
        usage = said.usage or estimate(messages, said.text)
        return said
    finally:
        await charge(runtime, actor, model, purpose, usage)
