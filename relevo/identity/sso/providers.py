"""An organisation's identity providers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from infra.errors import Conflict, Invalid, NotFound
from infra.sealing import seal, unseal
from infra.settings import Settings
from infra.text import checked_name, visible
from relevo.audit.service import apply_changes, record
from relevo.identity.actor import Actor
from relevo.identity.authority import begin_change, person_within_reach, require_to_hold, role_within_reach
from relevo.identity.names import clean_slug
from relevo.identity.organisations import leave_for
from relevo.identity.permissions import SSO_MANAGE, USERS_MANAGE
from relevo.identity.sso.client import WELL_KNOWN, connected
from relevo.identity.tables import Person, SsoIdentity, SsoProvider
from relevo.runtime import Work

MAX_PROVIDERS = 10
MAX_RULES = 200


@dataclass(frozen=True)
class Draft:
    name: str
    issuer: str
    client_id: str
    # None keeps the stored one. Empty is a public client.
    client_secret: str | None = None
    scopes: str = "openid email profile"
    groups_claim: str = "groups"
    group_roles: Sequence[tuple[str, int]] = ()
    default_role_id: int | None = None
    domains: Sequence[str] = ()
    assume_verified: bool = False
    is_listed: bool = False
    is_enabled: bool = True


def provider_url(settings: Settings, provider_id: str, step: str) -> str:
    """Each provider has its own callback, so that one can't be handed a code that was meant for another."""
    return f"{settings.public_url.rstrip('/')}/auth/sso/{provider_id}/{step}"


def secret_of(settings: Settings, provider: SsoProvider) -> str | None:
    return unseal(settings, provider.sealed_secret, f"sso {provider.id}").decode() if provider.sealed_secret else None


async def listed_providers(work: Work) -> Sequence[SsoProvider]:
    """Those that the sign-in page shows, to anyone."""
    listed = select(SsoProvider).where(SsoProvider.is_listed, SsoProvider.is_enabled)
    return (await work.db.scalars(listed.order_by(SsoProvider.name))).all()


async def list_providers(work: Work, actor: Actor) -> Sequence[SsoProvider]:
    actor.require(SSO_MANAGE)
    ours = select(SsoProvider).where(SsoProvider.organisation_id == actor.organisation_id)
    return (await work.db.scalars(ours.order_by(SsoProvider.name).execution_options(populate_existing=True))).all()


async def create_provider(work: Work, actor: Actor, provider_id: str, draft: Draft) -> SsoProvider:
    actor.require(SSO_MANAGE)
    provider = SsoProvider(id=clean_slug(provider_id), organisation_id=actor.organisation_id)
    issuer = await _discovered_issuer(work, actor, draft)
    actor = await begin_change(work, actor, SSO_MANAGE)
    if len(await list_providers(work, actor)) >= MAX_PROVIDERS:
        raise Conflict(
            f"An organisation has up to {MAX_PROVIDERS} providers. Remove one first.",
            es=f"Una organización tiene hasta {MAX_PROVIDERS} proveedores. Elimina uno primero.",
        )
    await _fill(work, actor, provider, draft, issuer, "sso.create")
    work.db.add(provider)
    try:
        await work.db.flush()
    except IntegrityError:
        raise Conflict(
            "That id is taken. Choose another.", es="Ese identificador ya está en uso. Elige otro."
        ) from None
    return provider


async def update_provider(work: Work, actor: Actor, provider_id: str, draft: Draft) -> SsoProvider:
    provider = await _within_reach(work, actor, provider_id)
    # A provider that is down can still be switched off.
    unchanged = draft.issuer == provider.issuer and not draft.is_enabled
    issuer = provider.issuer if unchanged else await _discovered_issuer(work, actor, draft)
    actor = await begin_change(work, actor, SSO_MANAGE)
    provider = await _within_reach(work, actor, provider_id)
    if issuer != provider.issuer and provider.sealed_secret and draft.client_secret is None:
        raise Invalid(
            "The stored secret is not sent to another issuer. Enter the secret again.",
            es="El secreto guardado no se envía a otro emisor. Vuelve a escribir el secreto.",
        )
    await _fill(work, actor, provider, draft, issuer, "sso.update")
    return provider


async def delete_provider(work: Work, actor: Actor, provider_id: str) -> None:
    actor = await begin_change(work, actor, SSO_MANAGE)
    await work.db.delete(await _within_reach(work, actor, provider_id))
    await record(work, actor, "sso.delete", provider_id)


async def unlink_person(work: Work, actor: Actor, person_id: int) -> Person:
    """For someone whose account at the provider was made again, and so has another subject."""
    actor = await begin_change(work, actor, USERS_MANAGE)
    person = await person_within_reach(work, actor, person_id)
    await work.db.execute(delete(SsoIdentity).where(SsoIdentity.person_id == person.id))
    await record(work, actor, "sso.unlink", person.email)
    return person


async def linked_people(work: Work, person_ids: list[int]) -> dict[int, bool]:
    linked = await work.db.scalars(select(SsoIdentity.person_id).where(SsoIdentity.person_id.in_(person_ids)))
    return dict.fromkeys(linked, True)


async def _within_reach(work: Work, actor: Actor, provider_id: str) -> SsoProvider:
    provider = next((each for each in await list_providers(work, actor) if each.id == provider_id), None)
    if provider is None:
        raise NotFound("There is no such provider.", es="No existe ese proveedor.")
    require_to_hold(actor, provider.ceiling)
    return provider


async def _discovered_issuer(work: Work, actor: Actor, draft: Draft) -> str:
    async with connected(work.runtime.settings, await leave_for(work, actor)) as client:
        return str((await client.discover(_text(draft.issuer).removesuffix(WELL_KNOWN)))["issuer"])


async def _fill(work: Work, actor: Actor, provider: SsoProvider, draft: Draft, issuer: str, action: str) -> None:
    if max(len(draft.group_roles), len(draft.domains)) > MAX_RULES:
        raise Invalid(
            f"A provider has up to {MAX_RULES} groups and as many domains.",
            es=f"Un proveedor tiene hasta {MAX_RULES} grupos y otros tantos dominios.",
        )
    domains = sorted({_domain(domain) for domain in draft.domains if domain.strip()})
    if not domains and (draft.default_role_id is not None or draft.assume_verified):
        raise Invalid(
            "Name your email domains. Without them, anyone with an account at the provider could get in.",
            es="Indica tus dominios de correo. Sin ellos podría entrar cualquiera que tenga cuenta en el proveedor.",
        )
    for role_id in {draft.default_role_id, *(role_id for _, role_id in draft.group_roles)}:
        if role_id is not None:
            await role_within_reach(work, actor, role_id)
    changes = apply_changes(
        provider,
        name=checked_name(draft.name),
        issuer=issuer,
        client_id=_text(draft.client_id),
        scopes=" ".join(dict.fromkeys(["openid", *_text(draft.scopes or "email").replace(",", " ").split()])),
        groups_claim=_text(draft.groups_claim or "groups"),
        group_roles=[{"group": _text(group), "role_id": role_id} for group, role_id in draft.group_roles],
        domains=domains,
        assume_verified=draft.assume_verified,
        is_listed=draft.is_listed,
        is_enabled=draft.is_enabled,
    )
    if provider.default_role_id != draft.default_role_id:
        changes["default_role_id"] = {"from": provider.default_role_id, "to": draft.default_role_id}
    provider.default_role_id = draft.default_role_id
    provider.ceiling, provider.saved_by_operator = sorted(actor.permissions), actor.is_operator
    if draft.client_secret is not None:
        secret = draft.client_secret and _text(draft.client_secret)
        provider.sealed_secret = seal(work.runtime.settings, secret.encode(), f"sso {provider.id}") if secret else None
        changes["secret_replaced"] = True
    await record(work, actor, action, provider.id, changes)


def _text(given: str) -> str:
    if not 0 < len(text := visible(given).strip()) <= 1_000:
        raise Invalid(
            "The issuer, the client's id and each group need 1 to 1,000 characters. Fill them in.",
            es="El emisor, el identificador de cliente y cada grupo necesitan entre 1 y 1000 caracteres. Rellénalos.",
        )
    return text


def _domain(given: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,253}", domain := given.strip().lower().removeprefix("@")):
        raise Invalid(
            f"{given[:80]} is not a domain. Write it like example.com.",
            es=f"{given[:80]} no es un dominio. Escríbelo como example.com.",
        )
    return domain
