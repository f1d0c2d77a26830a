from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId


class Sync(Base):
    __tablename__ = "syncs"
    __table_args__ = (UniqueConstraint("organisation_id", "location", "endpoint"),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    owner_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    # An absolute path, or s3://bucket/prefix/.
    location: Mapped[str]
    # Empty for a folder.
    endpoint: Mapped[str]
    region: Mapped[str]
    access_key: Mapped[str | None]
    sealed_secret: Mapped[bytes | None]
    area: Mapped[str]
    every_minutes: Mapped[int]
    next_run_at: Mapped[Now]
    # The workflow that is running now.
    run_id: Mapped[UUID | None]
    # The rest is of the latest run. `failure` is `{code, en, es}`.
    ran_at: Mapped[datetime | None]
    loaded: Mapped[int] = mapped_column(server_default="0")
    retired: Mapped[int] = mapped_column(server_default="0")
    failure: Mapped[dict[str, Any] | None]
    created_at: Mapped[Now]


class FileState(StrEnum):
    CHANGED = "changed"
    LOADING = "loading"
    LOADED = "loaded"
    FAILED = "failed"


class SyncFile(Base):
    """A file that was there at the last look."""

    __tablename__ = "sync_files"
    __table_args__ = (Index(None, "sync_id", "state"), Index(None, "document_id"))

    sync_id: Mapped[UUID] = mapped_column(ForeignKey("syncs.id", ondelete="CASCADE"), primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True)
    # The PDF that lies beside a Markdown file.
    pdf: Mapped[str | None]
    # Changes when the file does. Emptied to have it loaded again.
    stamp: Mapped[str]
    state: Mapped[str]
    conversion_id: Mapped[UUID | None]
    job_id: Mapped[UUID | None]
    # The version on its way. `document_id` stays the last good one until that is searchable.
    coming_id: Mapped[UUID | None]
    document_id: Mapped[UUID | None]
    # Why it failed, or its warnings, as `{en, es}`.
    note: Mapped[dict[str, Any] | None] = mapped_column(JSONB(none_as_null=True))


class SyncDocument(Base):
    """A version that a sync loaded, and retires once no file stands for it."""

    __tablename__ = "sync_documents"

    sync_id: Mapped[UUID] = mapped_column(ForeignKey("syncs.id", ondelete="CASCADE"), primary_key=True)
    document_id: Mapped[UUID] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True)
