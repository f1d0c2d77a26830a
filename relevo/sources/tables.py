from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId


class Source(Base):
    __tablename__ = "sources"
    __table_args__ = (UniqueConstraint("organisation_id", "code"),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    code: Mapped[str]
    name: Mapped[str]
    engine: Mapped[str]
    host: Mapped[str]
    port: Mapped[int]
    database: Mapped[str]
    username: Mapped[str]
    sealed_password: Mapped[bytes]
    tls: Mapped[str]
    authority: Mapped[str]
    time_zone: Mapped[str]
    # The operator gave this address, so it may be a private one.
    by_operator: Mapped[bool]
    # Rises whenever the source is replaced, which tells every process to renew its pool.
    revision: Mapped[int]
    # What the last test found wrong, as `{en, es}`.
    problem: Mapped[dict[str, Any] | None]
    tested_at: Mapped[datetime]
    created_at: Mapped[Now]
