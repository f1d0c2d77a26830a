from datetime import datetime
from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Texts


class OAuthClient(Base):
    """Belongs to no organisation: a client registers before anybody has signed in."""

    __tablename__ = "oauth_clients"

    # Random, or the URL of the client's metadata document.
    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    redirect_uris: Mapped[Texts]
    # None for a public client.
    secret_digest: Mapped[str | None]
    # When its metadata document was last read, if it has one.
    fetched_at: Mapped[datetime | None]
    # It also stays for as long as it has a connection.
    expires_at: Mapped[datetime] = mapped_column(index=True)


class OAuthConnection(Base):
    """One consent, from its code to its last refresh token. Whatever changes its tokens locks this row first."""

    __tablename__ = "oauth_connections"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"), index=True)
    # The person's, when they consented: revoking their sessions ends it.
    session_version: Mapped[int]
    client_id: Mapped[str] = mapped_column(ForeignKey("oauth_clients.id", ondelete="CASCADE"), index=True)
    # As the person saw them when they consented.
    name: Mapped[str]
    host: Mapped[str]
    redirect_uri: Mapped[str]
    # The audience of its tokens.
    resource: Mapped[str]
    code_digest: Mapped[str] = mapped_column(unique=True)
    code_challenge: Mapped[str]
    result_kb: Mapped[int]
    created_at: Mapped[Now]
    # When it last got tokens. None until its code is exchanged.
    renewed_at: Mapped[datetime | None]
    # Its code's expiry, and then its newest refresh token's.
    expires_at: Mapped[datetime] = mapped_column(index=True)


class OAuthToken(Base):
    __tablename__ = "oauth_tokens"

    # Of the whole token, whose prefix says whether it is for access or for refreshing.
    digest: Mapped[str] = mapped_column(primary_key=True)
    connection_id: Mapped[UUID] = mapped_column(ForeignKey("oauth_connections.id", ondelete="CASCADE"), index=True)
    # A used refresh token is kept until it expires, so that a replay is recognised.
    rotated_at: Mapped[datetime | None]
    expires_at: Mapped[datetime] = mapped_column(index=True)
