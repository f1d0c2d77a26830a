from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Texts


class MachineClient(Base):
    __tablename__ = "machine_clients"
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)

    # Unique across organisations, because HTTP Basic names none.
    id: Mapped[str] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    name: Mapped[str]
    secret_digest: Mapped[str]
    created_at: Mapped[Now]


class RunToken(Base):
    __tablename__ = "run_tokens"

    digest: Mapped[str] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    client_id: Mapped[str] = mapped_column(ForeignKey("machine_clients.id", ondelete="CASCADE"), index=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    # The owner's, when it was issued: revoking their sessions ends it.
    session_version: Mapped[int]
    run_id: Mapped[str]
    tools: Mapped[Texts]
    # Revoking it brings this forward.
    expires_at: Mapped[datetime] = mapped_column(index=True)
