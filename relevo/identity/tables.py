from datetime import datetime
from typing import Annotated, Any

from sqlalchemy import Computed, ForeignKey, Index, UniqueConstraint, false, true
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Serial, Texts

PersonId = Annotated[int, mapped_column(ForeignKey("people.id", ondelete="CASCADE"))]
ProviderId = Annotated[str, mapped_column(ForeignKey("sso_providers.id", ondelete="CASCADE"))]


class Organisation(Base):
    __tablename__ = "organisations"

    id: Mapped[Serial]
    name: Mapped[str]
    language: Mapped[str]
    time_zone: Mapped[str] = mapped_column(server_default="UTC")
    # The operator's leave for the outbound check.
    allowed_hosts: Mapped[Texts]
    allowed_folders: Mapped[Texts]
    # Whether each pack that was ever switched on is on now.
    packs: Mapped[dict[str, Any]] = mapped_column(server_default="{}")
    created_at: Mapped[Now]


class CreatedPermission(Base):
    """A permission that an organisation made, such as an area's. The built-in ones live in code."""

    __tablename__ = "permissions"

    organisation_id: Mapped[OrganisationId] = mapped_column(primary_key=True)
    code: Mapped[str] = mapped_column(primary_key=True)
    description: Mapped[str]


class Role(Base):
    __tablename__ = "roles"
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)

    id: Mapped[Serial]
    organisation_id: Mapped[OrganisationId]
    name: Mapped[str]
    permissions: Mapped[Texts]


class Person(Base):
    __tablename__ = "people"
    __table_args__ = (Index(None, "organisation_id", "plain_name", "id"),)

    id: Mapped[Serial]
    organisation_id: Mapped[OrganisationId] = mapped_column(index=True)
    # Lower case, and unique across organisations, because signing in names no organisation.
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    # Without case or accents, to sort and search by.
    plain_name: Mapped[str] = mapped_column(
        Computed(
            r"lower(regexp_replace(NORMALIZE(name, NFKD), '[\u0300-\u036f]'::text, ''::text, 'g'::text))",
            persisted=True,
        )
    )
    password_hash: Mapped[str | None]
    role_id: Mapped[int] = mapped_column(ForeignKey("roles.id"), index=True)
    extra_permissions: Mapped[Texts]
    language: Mapped[str | None]
    is_operator: Mapped[bool] = mapped_column(server_default=false())
    # An account for a program: it has keys, and never a password.
    is_service: Mapped[bool] = mapped_column(server_default=false())
    is_active: Mapped[bool] = mapped_column(server_default=true())
    # Tokens carry it, so raising it ends them all.
    session_version: Mapped[int] = mapped_column(server_default="0")
    signed_in_at: Mapped[datetime | None]
    created_at: Mapped[Now]


class SigningKey(Base):
    """The installation's RS256 keys. The newest signs."""

    __tablename__ = "signing_keys"

    id: Mapped[str] = mapped_column(primary_key=True)
    public_pem: Mapped[str]
    sealed_private_pem: Mapped[bytes]
    created_at: Mapped[Now]
    # Set when a newer key takes over: the moment after which nothing that this one signed is accepted.
    expires_at: Mapped[datetime | None]


class ServiceKey(Base):
    __tablename__ = "service_keys"

    id: Mapped[Serial]
    person_id: Mapped[PersonId] = mapped_column(index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    # The key's last characters, to tell it from the others.
    ending: Mapped[str]
    created_at: Mapped[Now]


class Tally(Base):
    """How often something has happened lately: failures of an account or an address, or uses of a token."""

    __tablename__ = "tallies"

    key: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]
    expires_at: Mapped[datetime] = mapped_column(index=True)


class TrustedSystem(Base):
    """A program that vouches for the organisation's people with tokens that it signs."""

    __tablename__ = "trusted_systems"

    # The `iss` of its tokens.
    id: Mapped[str] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId] = mapped_column(index=True)
    algorithm: Mapped[str]
    sealed_key: Mapped[bytes]
    # The permissions of whoever declared it. It signs in nobody who holds more.
    ceiling: Mapped[Texts]
    created_at: Mapped[Now]


class SsoProvider(Base):
    __tablename__ = "sso_providers"

    id: Mapped[str] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId] = mapped_column(index=True)
    name: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    sealed_secret: Mapped[bytes | None]
    scopes: Mapped[str]
    groups_claim: Mapped[str]
    # [{"group": ..., "role_id": ...}]. The first that matches wins.
    group_roles: Mapped[list[dict[str, Any]]]
    default_role_id: Mapped[int | None] = mapped_column(ForeignKey("roles.id"))
    domains: Mapped[Texts]
    assume_verified: Mapped[bool]
    is_listed: Mapped[bool]
    is_enabled: Mapped[bool]
    # The permissions of whoever saved it last. It signs in nobody who holds more.
    ceiling: Mapped[Texts]
    saved_by_operator: Mapped[bool]


class SsoIdentity(Base):
    __tablename__ = "sso_identities"
    __table_args__ = (UniqueConstraint("person_id", "provider_id", "issuer"),)

    provider_id: Mapped[ProviderId] = mapped_column(primary_key=True)
    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    person_id: Mapped[PersonId]


class SsoAttempt(Base):
    """A browser on its way through a provider. The digest is first of the state, then of the one-time code."""

    __tablename__ = "sso_attempts"

    digest: Mapped[str] = mapped_column(primary_key=True)
    provider_id: Mapped[ProviderId]
    browser_digest: Mapped[str]
    destination: Mapped[str]
    # Set once the provider has vouched for someone.
    person_id: Mapped[int | None] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    expires_at: Mapped[datetime] = mapped_column(index=True)
