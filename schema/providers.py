import asyncio
from typing import Any, Self
from uuid import UUID

import strawberry

from infra.models.profiles import PROFILES
from relevo.diagnosis.service import check_model, diagnose
from relevo.identity.actor import Actor
from relevo.providers import administration, service, tables
from relevo.providers.service import SETTINGS_MANAGE, Purpose
from relevo.runtime import Work
from schema.access import SIGNED_IN, mutation, query
from schema.copying import copy

strawberry.enum(Purpose, name="ModelPurpose")


@strawberry.type(description="A kind of provider, with its usual address.")
class ProviderProfile:
    name: str
    label: str
    url: str


@strawberry.type(description="Its key is never returned.")
class Provider:
    id: UUID
    name: str
    profile: str
    url: str
    has_key: bool

    @classmethod
    def of(cls, provider: tables.Provider) -> Self:
        return copy(cls, provider, has_key=provider.sealed_key is not None)


@strawberry.type
class ChosenModel:
    provider_id: UUID | None = strawberry.field(description="Null for the model that the operator set for everyone.")
    model: str
    window: int
    calls_tools: bool


@strawberry.type
class ModelTrial:
    ok: bool
    calls_tools: bool = strawberry.field(
        description="A model that doesn't call tools is given passages, and can't reach SQL tools."
    )
    milliseconds: int
    problem: str | None


@strawberry.type
class ServiceCheck:
    name: str
    ok: bool
    detail: str
    remedy: str


@query(SIGNED_IN)
async def has_model(work: Work, actor: Actor) -> bool:
    """If not, chat answers in direct mode."""
    return await service.chosen_model(work, actor) is not None


@query(SETTINGS_MANAGE)
async def chosen_model(work: Work, actor: Actor, purpose: Purpose = Purpose.CHAT) -> ChosenModel | None:
    chosen = await service.chosen_model(work, actor, purpose)
    return None if chosen is None else copy(ChosenModel, chosen.endpoint, provider_id=chosen.provider_id)


@query(SETTINGS_MANAGE)
async def provider_profiles(work: Work, actor: Actor) -> list[ProviderProfile]:
    return [copy(ProviderProfile, profile, name=name) for name, profile in PROFILES.items()]


@query(SETTINGS_MANAGE)
async def providers(work: Work, actor: Actor) -> list[Provider]:
    return list(map(Provider.of, await administration.list_providers(work, actor)))


@query(SETTINGS_MANAGE)
async def provider_models(work: Work, actor: Actor, provider_id: UUID) -> list[str]:
    """Asks the provider. Not all of them can list their models."""
    return await administration.provider_models(work, actor, provider_id)


@query(SETTINGS_MANAGE)
async def diagnosis(work: Work, actor: Actor) -> list[ServiceCheck]:
    chosen = await service.chosen_model(work, actor)
    await work.release()
    services, model = await asyncio.gather(
        diagnose(work.runtime, actor.language),
        check_model(work.runtime, chosen.endpoint if chosen else None, actor.language),
    )
    return [copy(ServiceCheck, check) for check in (*services, model)]


@mutation(SETTINGS_MANAGE)
async def save_provider(
    work: Work, actor: Actor, name: str, profile: str, url: str, id: UUID | None = None, key: str | None = None
) -> Provider:
    """Creates one when `id` is null. A null `key` keeps the stored one, unless `url` changes, and "" removes it."""
    form = administration.ProviderForm(name, profile, url, key)
    return Provider.of(await administration.save_provider(work, actor, id, form))


@mutation(SETTINGS_MANAGE)
async def delete_provider(work: Work, actor: Actor, id: UUID) -> UUID:
    await administration.delete_provider(work, actor, id)
    return id


@mutation(SETTINGS_MANAGE)
async def test_model(
    work: Work, actor: Actor, provider_id: UUID, model: str, purpose: Purpose = Purpose.CHAT
) -> ModelTrial:
    """Makes one short call, which carries nothing of the organisation's."""
    return copy(ModelTrial, await administration.try_model(work, actor, provider_id, model, purpose))


@mutation(SETTINGS_MANAGE)
async def choose_model(
    work: Work,
    actor: Actor,
    provider_id: UUID,
    model: str,
    window: int = 32_000,
    purpose: Purpose = Purpose.CHAT,
    calls_tools: bool = True,
) -> ChosenModel:
    """Applies from the next message. `window` is the model's context, in tokens.

    A turn tries CHAT, FALLBACK and SECOND_FALLBACK in that order. One without `callsTools` is given passages."""
    await administration.choose_model(work, actor, purpose, provider_id, model, window, calls_tools)
    return ChosenModel(provider_id=provider_id, model=model.strip(), window=window, calls_tools=calls_tools)


@mutation(SETTINGS_MANAGE)
async def clear_model(work: Work, actor: Actor, purpose: Purpose) -> Purpose:
    await administration.clear_model(work, actor, purpose)
    return purpose


FIELDS: dict[str, list[Any]] = {
    "Query": [has_model, chosen_model, provider_profiles, providers, provider_models, diagnosis],
    "Mutation": [save_provider, delete_provider, test_model, choose_model, clear_model],
}
