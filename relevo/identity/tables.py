from sqlalchemy import ForeignKey, UniqueConstraint, false, true
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Serial, Texts


class Organisation(Base):
    __tablename__ = "organisations"

    id: Mapped[Serial]
    name: Mapped[str]
    language: Mapped[str]
    time_zone: Mapped[str] = mapped_column(server_default="UTC")
    # The operator's leave for the outbound check.
    allowed_hosts: Mapped[Texts]
    allowed_folders: Mapped[Texts]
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

    id: Mapped[Serial]
    organisation_id: Mapped[OrganisationId] = mapped_column(index=True)
    # Lower case, and unique across organisations, because signing in names no organisation.
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str | None]
    role_id: Mapped[int] = mapped_column(ForeignKey("roles.id"))
    extra_permissions: Mapped[Texts]
    language: Mapped[str | None]
    is_operator: Mapped[bool] = mapped_column(server_default=false())
    # An account for a program: it has keys, and never a password.
    is_service: Mapped[bool] = mapped_column(server_default=false())
    is_active: Mapped[bool] = mapped_column(server_default=true())
    # Tokens carry it, so raising it ends them all.
    session_version: Mapped[int] = mapped_column(server_default="0")
    created_at: Mapped[Now]


class SigningKey(Base):
    """The installation's RS256 keys. The newest signs."""

    __tablename__ = "signing_keys"

    id: Mapped[str] = mapped_column(primary_key=True)
    public_pem: Mapped[str]
    sealed_private_pem: Mapped[bytes]
    created_at: Mapped[Now]
