from datetime import date
from typing import Any
from uuid import UUID

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, Now, OrganisationId


class Law(Base):
    __tablename__ = "timeclock_laws"
    __table_args__ = (UniqueConstraint("organisation_id", "boe_id"),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    boe_id: Mapped[str]
    title: Mapped[str]
    consolidated_on: Mapped[date]
    articles: Mapped[int]
    # Of its articles, which tells a second load of the same text.
    digest: Mapped[str]


class LawArticle(Base):
    __tablename__ = "timeclock_law_articles"

    law_id: Mapped[UUID] = mapped_column(ForeignKey("timeclock_laws.id", ondelete="CASCADE"), primary_key=True)
    # In the search and in citations. It outlasts a newer text of the law.
    key: Mapped[str] = mapped_column(primary_key=True)
    heading: Mapped[str]
    text: Mapped[str]


class LawLoad(Base):
    """Its id is its workflow's. It is running while it has neither outcome nor failure."""

    __tablename__ = "timeclock_law_loads"

    id: Mapped[UUID] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId] = mapped_column(index=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id", ondelete="CASCADE"))
    name: Mapped[str]
    # One or the other, until it ends.
    url: Mapped[str | None]
    content: Mapped[bytes | None] = mapped_column(deferred=True)
    # `{en, es}`, and `{code, en, es}`.
    outcome: Mapped[dict[str, Any] | None]
    failure: Mapped[dict[str, Any] | None]
    created_at: Mapped[Now]
