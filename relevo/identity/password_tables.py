from datetime import datetime
from uuid import UUID

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Texts
from relevo.identity.tables import PersonId


class PasswordLink(Base):
    __tablename__ = "password_links"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[PersonId] = mapped_column(index=True)
    is_invitation: Mapped[bool]
    # The administrator who sent it, if one did.
    sender_id: Mapped[int | None] = mapped_column(ForeignKey("people.id", ondelete="SET NULL"))
    # A new password, a new email or a deactivation raises the person's, and so ends the link.
    session_version: Mapped[int]
    # Of its secrets: one for each attempt to mail it.
    digests: Mapped[Texts]
    is_sent: Mapped[bool] = mapped_column(server_default=false())
    created_at: Mapped[Now]
    expires_at: Mapped[datetime]
