"""An administrator's side: naming providers, choosing their models and trying them."""

from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit
from uuid import UUID, uuid4

from sqlalchemy import delete, select

from infra.errors import Conflict, Invalid, NotFound
from infra.models.profiles import profile_of
from infra.models.types import Endpoint
from infra.outbound import check_url
from infra.sealing import seal
from infra.text import checked_name
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.identity.organisations import leave_for
from relevo.identity.tables import Organisation
from relevo.providers.service import SETTINGS_MANAGE, Purpose, key_purpose, open_key
from relevo.providers.tables import ModelChoice, Provider
from relevo.providers.trials import Trial, try_chat, try_transcription
from relevo.runtime import Work
from relevo.usage.budget import require_prices

MAX_PROVIDERS = 50
WINDOWS = range(2_000, 10_000_001)


@dataclass(frozen=True)
class ProviderForm:
    name: str
    profile: str
    url: str
    # None keeps the stored key, and "" removes it.
    key: str | None = field(default=None, repr=False)


async def list_providers(work: Work, actor: Actor) -> list[Provider]:
    actor.require(SETTINGS_MANAGE)
    own = select(Provider).where(Provider.organisation_id == actor.organisation_id)
    return list(await work.db.scalars(own.order_by(Provider.name)))


async def save_provider(work: Work, actor: Actor, provider_id: UUID | None, form: ProviderForm) -> Provider:
    await work.db.get(Organisation, actor.organisation_id, with_for_update={"key_share": True})
    providers, name, url = await list_providers(work, actor), checked_name(form.name), checked_name(form.url, 500)
    provider = (
        _find(providers, provider_id) if provider_id else Provider(id=uuid4(), organisation_id=actor.organisation_id)
    )
    if any(other.name.lower() == name.lower() and other is not provider for other in providers):
        raise Conflict(f"There is already a provider called {name}.", es=f"Ya hay un proveedor llamado {name}.")
    if provider_id is None and len(providers) >= MAX_PROVIDERS:
        raise Conflict(
            f"There can be {MAX_PROVIDERS} providers at most.",
            es=f"Puede haber {MAX_PROVIDERS} proveedores como máximo.",
        )
    profile_of(Endpoint(url, "", profile=form.profile))
    if url != provider.url:
        await _move(work, actor, provider, url, keeps_key=form.key is None)
    if form.key is not None:
        key = form.key.strip() and checked_name(form.key, 4000)
        provider.sealed_key = seal(work.runtime.settings, key.encode(), key_purpose(provider.id)) if key else None
    provider.name, provider.profile = name, form.profile.strip().lower() or "generic"
    work.db.add(provider)
    await record(work, actor, "provider.save", name, {"url": url, "key_changed": form.key is not None})
    return provider


async def _move(work: Work, actor: Actor, provider: Provider, url: str, *, keeps_key: bool) -> None:
    await check_url(work.runtime.settings, await leave_for(work, actor), url)
    if "@" in urlsplit(url).netloc:
        raise Invalid(
            "Take the credentials out of the address, and give the key in its own field.",
            es="Quita las credenciales de la dirección y escribe la clave en su campo.",
        )
    # Otherwise anyone who may edit a provider could read its key, by pointing it at a server of their own.
    if keeps_key and provider.sealed_key:
        raise Invalid(
            "A new address needs the key again.", es="Con una dirección nueva hay que escribir la clave otra vez."
        )
    provider.url, provider.by_operator = url, actor.is_operator


async def delete_provider(work: Work, actor: Actor, provider_id: UUID) -> None:
    provider = _find(await list_providers(work, actor), provider_id)
    await work.db.execute(delete(Provider).where(Provider.id == provider.id))
    await require_prices(work, actor)
    await record(work, actor, "provider.delete", provider.name)


async def choose_model(
    work: Work, actor: Actor, purpose: Purpose, provider_id: UUID, model: str, window: int, calls_tools: bool
) -> None:
    provider, model = _find(await list_providers(work, actor), provider_id), checked_name(model)
    if window not in WINDOWS:
        raise Invalid(
            f"A window has {WINDOWS[0]} to {WINDOWS[-1]} tokens.",
            es=f"Una ventana tiene entre {WINDOWS[0]} y {WINDOWS[-1]} tokens.",
        )
    place = {"organisation_id": actor.organisation_id, "purpose": purpose.value}
    await work.db.merge(
        ModelChoice(**place, provider_id=provider.id, model=model, window=window, calls_tools=calls_tools)
    )
    await work.db.flush()
    await require_prices(work, actor)
    await record(work, actor, "model.choose", model, {"provider": provider.name, "purpose": purpose})


async def clear_model(work: Work, actor: Actor, purpose: Purpose) -> None:
    actor.require(SETTINGS_MANAGE)
    own = ModelChoice.organisation_id == actor.organisation_id
    await work.db.execute(delete(ModelChoice).where(own, ModelChoice.purpose == purpose.value))
    await require_prices(work, actor)
    await record(work, actor, "model.clear", purpose)


async def provider_models(work: Work, actor: Actor, provider_id: UUID) -> list[str]:
    return await work.runtime.models.list_models(await _endpoint(work, actor, provider_id, ""))


async def try_model(work: Work, actor: Actor, provider_id: UUID, model: str, purpose: Purpose = Purpose.CHAT) -> Trial:
    trial = try_transcription if purpose is Purpose.TRANSCRIPTION else try_chat
    return await trial(work.runtime, await _endpoint(work, actor, provider_id, checked_name(model)), actor.language)


async def _endpoint(work: Work, actor: Actor, provider_id: UUID, model: str) -> Endpoint:
    settings = work.runtime.settings
    provider = _find(await list_providers(work, actor), provider_id)
    leave = replace(await leave_for(work, actor), private=provider.by_operator)
    await work.release()
    key = open_key(settings, provider.id, provider.sealed_key)
    return Endpoint(provider.url, model, key, provider.profile, timeout=settings.model_timeout, leave=leave)


def _find(providers: list[Provider], provider_id: UUID) -> Provider:
    for provider in providers:
        if provider.id == provider_id:
            return provider
    raise NotFound("There is no such provider.", es="No existe ese proveedor.")
