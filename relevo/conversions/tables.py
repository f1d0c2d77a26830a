from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from sqlalchemy import ForeignKey, Identity, Index
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId

FILES = "conversions/"


class Stage(StrEnum):
    WAITING = "waiting"
    CONVERTING = "converting"
    REVIEW = "review"
    PUBLISHED = "published"
    FAILED = "failed"


UNDER_WAY = (Stage.WAITING, Stage.CONVERTING)


class Conversion(Base):
    """Its workflow has the same id, and starts only when its turn has come."""

    __tablename__ = "conversions"
    __table_args__ = (Index(None, "person_id", "stage", "sequence"), Index(None, "origin"), Index(None, "expires_at"))

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    sequence: Mapped[int] = mapped_column(Identity())
    stage: Mapped[str]
    name: Mapped[str]
    kind: Mapped[str]
    digest: Mapped[str]
    # Whether it waits for its person before it is published.
    reviewed: Mapped[bool]
    area: Mapped[str | None]
    # The code that was asked for, and once it is published the one that it got.
    code: Mapped[str | None]
    # See `Draft.origin`. None for an upload.
    origin: Mapped[str | None]
    title: Mapped[str | None]
    pages: Mapped[int | None]
    pages_done: Mapped[int] = mapped_column(server_default="0")
    markdown: Mapped[str | None] = mapped_column(deferred=True)
    header: Mapped[dict[str, Any] | None]
    # Each is `{en, es, pages}`.
    warnings: Mapped[list[dict[str, Any]]] = mapped_column(server_default="[]")
    # `{code, en, es}`.
    failure: Mapped[dict[str, Any] | None]
    # What it became was already loaded.
    unchanged: Mapped[bool] = mapped_column(server_default="false")
    document_id: Mapped[UUID | None]
    job_id: Mapped[UUID | None]
    created_at: Mapped[Now]
    expires_at: Mapped[datetime | None]

    @property
    def key(self) -> str:
        return f"{FILES}{self.id}"


class ConversionPage(Base):
    """A page that has been read, and is never read again."""

    __tablename__ = "conversion_pages"

    conversion_id: Mapped[UUID] = mapped_column(ForeignKey("conversions.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    content: Mapped[bytes]
    # Why the vision model did not read it, as `{code, en, es}`.
    fallback: Mapped[dict[str, Any] | None]
