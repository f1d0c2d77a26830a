from datetime import datetime
from uuid import UUID

from sqlalchemy import text
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, OrganisationId


class WorkflowRequest(Base):
    """Lives from the commit that asked for a workflow until Temporal is known to have it."""

    __tablename__ = "outbox"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    workflow: Mapped[str]
    queue: Mapped[str]
    subject: Mapped[str]
    # The trace that asked, so that a workflow which the sweep starts still belongs to it.
    trace: Mapped[str | None]
    # Until then, starting it is left to the process that asked.
    sweep_at: Mapped[datetime] = mapped_column(server_default=text("now() + interval '2 seconds'"))
