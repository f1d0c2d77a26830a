from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId, Serial


class ToolCallRecord(Base):
    """Who called what, when, with which arguments and how it ended. Never the result."""

    __tablename__ = "tool_calls"
    __table_args__ = (Index(None, "organisation_id", "created_at"),)

    id: Mapped[Serial]
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    channel: Mapped[str]
    # The outside client or the run that called, if one did.
    via: Mapped[str] = mapped_column(server_default="")
    tool: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    # "ok", or the error's code.
    outcome: Mapped[str]
    duration_ms: Mapped[int]
    created_at: Mapped[Now]
