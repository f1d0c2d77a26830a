"""Finds or makes the person whom a provider vouches for."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Conflict
from relevo.audit.service import record_for
from relevo.identity.actor import covers
from relevo.identity.authority import end_sessions, held_by, is_last_administrator, lock_rights
from relevo.identity.people import insert_person
from relevo.identity.rights import announce_rights_change
from relevo.identity.sso.rules import Refused, groups_in, name_in, role_for, verified_email
from relevo.identity.tables import Person, Role, SsoIdentity, SsoProvider
from relevo.runtime import Work


async def admit(work: Work, provider_id: str, claims: Mapping[str, Any], organisation_id: int) -> Person:
    """An email finds a person once. From then on only the provider's subject does."""
    await lock_rights(work, organisation_id)
    provider = await work.db.get(SsoProvider, provider_id)
    if not (provider and provider.is_enabled) or (provider.issuer, provider.organisation_id) != (
        claims["iss"],
        organisation_id,
    ):
        raise Refused("unknown_provider")
    email = verified_email(claims, provider.domains, provider.assume_verified)
    identity = {"provider_id": provider.id, "issuer": provider.issuer, "subject": claims["sub"]}
    known = await work.db.get(SsoIdentity, identity)
    person = await work.db.scalar(
        select(Person).where(Person.id == known.person_id if known else Person.email == email)
    )
    if person:
        await _require_reach(work, provider, person)
    # With no groups mapped, the roles of those who exist are Relevo's own business.
    if person is None or provider.group_roles:
        role = await _role(work, provider, claims)
        if person is None:
            person = await _add(work, provider, role, email, name_in(claims, email))
        elif person.role_id != role.id and not await is_last_administrator(work, person):
            await _move(work, provider, person, role)
    if known is None:
        link = insert(SsoIdentity).values(person_id=person.id, **identity).on_conflict_do_nothing()
        if not await work.db.scalar(link.returning(SsoIdentity.person_id)):
            raise Refused("account_conflict", "the person is bound to another account at this provider")
        await _record(work, provider, person, "sso.link", subject=claims["sub"])
    return person


async def _require_reach(work: Work, provider: SsoProvider, person: Person) -> None:
    if person.organisation_id != provider.organisation_id or person.is_operator or person.is_service:
        raise Refused("account_conflict", "this account can't be entered through this provider")
    if not covers(provider.ceiling, await held_by(work, person)):
        raise Refused("account_conflict", "the person holds more than whoever set the provider up")
    if not person.is_active:
        raise Refused("inactive", "the person is deactivated")


async def _role(work: Work, provider: SsoProvider, claims: Mapping[str, Any]) -> Role:
    groups = groups_in(claims, provider.groups_claim) or []
    role_id = role_for(groups, provider.group_roles, provider.default_role_id)
    if role_id is None:
        raise Refused("no_access", f"no role for the groups: {', '.join(groups) or 'none'}")
    role = await work.db.get_one(Role, role_id)
    if not covers(provider.ceiling, role.permissions):
        raise Refused("no_access", f"the role {role.name} now holds more than whoever set the provider up")
    return role


async def _move(work: Work, provider: SsoProvider, person: Person, role: Role) -> None:
    before = await work.db.get_one(Role, person.role_id)
    details: dict[str, Any] = {"role": {"from": before.name, "to": role.name}}
    if not covers(await held_by(work, person), role.permissions):
        # Someone who holds less than the new role may have chosen the password, and be waiting for this promotion.
        details["password_removed"] = person.password_hash is not None
        person.password_hash = None
        await end_sessions(work, person)
    person.role_id = role.id
    await announce_rights_change(work, person.organisation_id)
    await _record(work, provider, person, "person.update", **details)


async def _add(work: Work, provider: SsoProvider, role: Role, email: str, name: str) -> Person:
    try:
        person = await insert_person(work, role, email=email, name=name, password=None)
    except Conflict:
        raise Refused("account_conflict", "the email already has an account") from None
    await _record(work, provider, person, "person.create", role=role.name)
    return person


async def _record(work: Work, provider: SsoProvider, person: Person, action: str, **details: Any) -> None:
    details["provider"] = provider.id
    await record_for(work, person.organisation_id, person.id, person.email, action, person.email, details)
