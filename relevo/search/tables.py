from enum import StrEnum
from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base


class Use(StrEnum):
    SERVING = "serving"
    NEXT = "next"


class ModelInUse(Base):
    """The installation's embedding model, and during a change the one that will take over."""

    __tablename__ = "embedding_models"

    use: Mapped[str] = mapped_column(primary_key=True)
    # What its vectors are filed under.
    label: Mapped[str]
    name: Mapped[str]
    # An endpoint's address and key, sealed. Kept here because a model goes on serving after the settings change.
    endpoint: Mapped[bytes | None]
    # The workflow that is making the change, and what is holding it up.
    rebuild_id: Mapped[UUID | None]
    problem: Mapped[str | None]
    problem_es: Mapped[str | None]


class NextVector(Base):
    """A passage's vector by another model than its document's. It replaces the passage's own after the switch."""

    __tablename__ = "next_vectors"

    model: Mapped[str] = mapped_column(primary_key=True)
    passage_id: Mapped[str] = mapped_column(ForeignKey("passages.id", ondelete="CASCADE"), primary_key=True, index=True)
    vector: Mapped[bytes]
