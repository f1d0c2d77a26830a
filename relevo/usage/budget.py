"""Prices, and the monthly spending cap that rests on them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

from sqlalchemy import delete, select

from infra.errors import Conflict
from infra.text import checked_name
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.providers.service import SETTINGS_MANAGE, Purpose, chosen_model
from relevo.providers.tables import Price
from relevo.runtime import Work
from relevo.usage.rules import checked_amount, local_month
from relevo.usage.tables import Spending


@dataclass(frozen=True)
class Budget:
    monthly_cap: Decimal | None
    spent: Decimal


async def budget_of(work: Work, actor: Actor) -> Budget:
    """Checks no permission: both those who set the cap and those who read usage see it."""
    row = await work.db.get(Spending, actor.organisation_id)
    if row is None:
        return Budget(None, Decimal(0))
    current = row.month is not None and row.month >= local_month(datetime.now(UTC), actor.time_zone)
    return Budget(row.monthly_cap, row.spent if current else Decimal(0))


async def set_cap(work: Work, actor: Actor, amount: Decimal | None) -> Budget:
    actor.require(SETTINGS_MANAGE)
    cap = None if amount is None else checked_amount(amount)
    await work.db.merge(Spending(organisation_id=actor.organisation_id, monthly_cap=cap))
    await work.db.flush()
    await require_prices(work, actor)
    await record(work, actor, "spending.cap", details={"amount": cap})
    return await budget_of(work, actor)


async def list_prices(work: Work, actor: Actor) -> list[Price]:
    actor.require(SETTINGS_MANAGE)
    return list(
        await work.db.scalars(select(Price).where(Price.organisation_id == actor.organisation_id).order_by("model"))
    )


async def set_price(work: Work, actor: Actor, model: str, input: Decimal, output: Decimal) -> Price:
    """It applies to later calls. What was already counted keeps its cost."""
    actor.require(SETTINGS_MANAGE)
    amounts = {"input": checked_amount(input), "output": checked_amount(output)}
    price = await work.db.merge(Price(organisation_id=actor.organisation_id, model=checked_name(model), **amounts))
    await record(work, actor, "price.set", price.model, amounts)
    return price


async def delete_price(work: Work, actor: Actor, model: str) -> None:
    actor.require(SETTINGS_MANAGE)
    model = checked_name(model)
    await work.db.execute(delete(Price).where(Price.organisation_id == actor.organisation_id, Price.model == model))
    await require_prices(work, actor)
    await record(work, actor, "price.delete", model)


async def require_prices(work: Work, actor: Actor) -> None:
    """Call it after a change: a model with no price would spend past the cap unseen."""
    if (await budget_of(work, actor)).monthly_cap is None:
        return
    for purpose in Purpose:
        model = await chosen_model(work, actor, purpose)
        if model and model.prices is None:
            name = model.endpoint.model
            raise Conflict(
                f"The spending cap needs a price for {name}. Give it one first, or 0 if it is free.",
                es=f"El tope de gasto necesita el precio de {name}. Indícalo primero, o 0 si es gratuito.",
            )
