"""Other ways to sign in: OpenID Connect providers and trusted systems. No secret is ever read back."""

from datetime import datetime

import strawberry

from relevo.identity import systems, tables
from relevo.identity.actor import Actor, covers
from relevo.identity.permissions import SSO_MANAGE
from relevo.identity.roles import roles_of
from relevo.identity.sso import providers
from relevo.runtime import Work
from schema.access import mutation, query
from schema.copying import copy
from schema.ids import id_of, number_of, optional_number
from schema.roles import Role, role_of


@strawberry.type
class GroupRole:
    group: str
    role_id: strawberry.ID


@strawberry.type
class SsoProvider:
    id: strawberry.ID
    name: str
    issuer: str
    client_id: str
    has_secret: bool
    scopes: str
    groups_claim: str
    group_roles: list[GroupRole]
    default_role_id: strawberry.ID | None
    domains: list[str]
    assume_verified: bool
    is_listed: bool
    is_enabled: bool
    is_within_reach: bool
    sign_in_url: str
    redirect_uri: str


@strawberry.type
class TrustedSystem:
    id: strawberry.ID
    algorithm: str
    created_at: datetime


@strawberry.type
class SignOn:
    providers: list[SsoProvider]
    systems: list[TrustedSystem]
    roles: list[Role]
    redirect_uri_pattern: str = strawberry.field(description="With `{id}` where a provider's id goes.")
    system_audience: str = strawberry.field(description="The `aud` of a trusted system's tokens.")


@strawberry.input
class GroupRoleInput:
    group: str
    role_id: strawberry.ID


@strawberry.input
class SsoProviderInput:
    name: str
    issuer: str
    client_id: str
    client_secret: str | None = strawberry.field(default=None, description="Null keeps the stored one.")
    scopes: str = providers.Draft.scopes
    groups_claim: str = providers.Draft.groups_claim
    group_roles: list[GroupRoleInput] = strawberry.field(default_factory=list, description="The first match wins.")
    default_role_id: strawberry.ID | None = None
    domains: list[str] = strawberry.field(default_factory=list)
    assume_verified: bool = strawberry.field(default=False, description="For a provider that omits `email_verified`.")
    is_listed: bool = strawberry.field(default=False, description="Whether the public sign-in page shows it.")
    is_enabled: bool = True


def _draft(given: SsoProviderInput) -> providers.Draft:
    return copy(
        providers.Draft,
        given,
        group_roles=[(rule.group, number_of(rule.role_id)) for rule in given.group_roles],
        default_role_id=optional_number(given.default_role_id),
    )


def _provider(work: Work, actor: Actor, row: tables.SsoProvider) -> SsoProvider:
    return copy(
        SsoProvider,
        row,
        has_secret=row.sealed_secret is not None,
        group_roles=[GroupRole(group=rule["group"], role_id=id_of(rule["role_id"])) for rule in row.group_roles],
        default_role_id=None if row.default_role_id is None else id_of(row.default_role_id),
        is_within_reach=covers(actor.permissions, row.ceiling),
        sign_in_url=providers.provider_url(work.runtime.settings, row.id, "start"),
        redirect_uri=providers.provider_url(work.runtime.settings, row.id, "callback"),
    )


@query(SSO_MANAGE)
async def sign_on(work: Work, actor: Actor) -> SignOn:
    return SignOn(
        providers=[_provider(work, actor, row) for row in await providers.list_providers(work, actor)],
        systems=[copy(TrustedSystem, row) for row in await systems.list_systems(work, actor)],
        roles=[role_of(role, actor) for role in await roles_of(work, actor.organisation_id)],
        redirect_uri_pattern=providers.provider_url(work.runtime.settings, "{id}", "callback"),
        system_audience=work.runtime.settings.issuer,
    )


@mutation(SSO_MANAGE)
async def create_sso_provider(work: Work, actor: Actor, id: strawberry.ID, provider: SsoProviderInput) -> SsoProvider:
    """The caller chooses `id`, since the provider asks for the redirect URI first. The issuer must answer."""
    return _provider(work, actor, await providers.create_provider(work, actor, id, _draft(provider)))


@mutation(SSO_MANAGE)
async def update_sso_provider(work: Work, actor: Actor, id: strawberry.ID, provider: SsoProviderInput) -> SsoProvider:
    return _provider(work, actor, await providers.update_provider(work, actor, id, _draft(provider)))


@mutation(SSO_MANAGE)
async def delete_sso_provider(work: Work, actor: Actor, id: strawberry.ID) -> bool:
    await providers.delete_provider(work, actor, id)
    return True


@mutation(SSO_MANAGE)
async def create_trusted_system(
    work: Work, actor: Actor, id: strawberry.ID, public_key: str | None = None
) -> str | None:
    """With an RSA public key the system signs with RS256. Without, this returns its HS256 secret, once."""
    return await systems.declare_system(work, actor, id, public_key)


@mutation(SSO_MANAGE)
async def delete_trusted_system(work: Work, actor: Actor, id: strawberry.ID) -> bool:
    await systems.remove_system(work, actor, id)
    return True


FIELDS = {
    "Query": [sign_on],
    "Mutation": [
        create_sso_provider,
        update_sso_provider,
        delete_sso_provider,
        create_trusted_system,
        delete_trusted_system,
    ],
}
