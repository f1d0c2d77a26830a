from typing import Any
from uuid import UUID

import sqlalchemy
from sqlalchemy import ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from infra.database import Base, OrganisationId


class CorpusPassage(Base):
    """Whoever writes a passage to the index holds its row's lock, so the index never gets an older state."""

    __tablename__ = "corpus_passages"
    __table_args__ = (
        Index(None, "organisation_id", "corpus", "key"),
        Index(None, "batch", "key", "id", postgresql_where=sqlalchemy.text("batch IS NOT NULL")),
        Index("corpus_passages_urgent_ix", "organisation_id", "corpus", postgresql_where=sqlalchemy.text("urgent")),
    )

    # A digest of its item and its words, so a passage that reads the same after an edit keeps its vectors.
    id: Mapped[str] = mapped_column(primary_key=True)
    organisation_id: Mapped[OrganisationId]
    corpus: Mapped[str]
    key: Mapped[str]
    heading: Mapped[str]
    text: Mapped[str]
    filters: Mapped[dict[str, Any]]
    # Emptied, and kept only until the index has dropped it too.
    gone: Mapped[bool] = mapped_column(server_default=false())
    # The generation of the index that holds it as it is now.
    indexed_in: Mapped[str | None]
    # The next search writes it to the index, unless a worker gets there first.
    urgent: Mapped[bool] = mapped_column(server_default=false())
    # The workflow that still has something to do for it.
    batch: Mapped[UUID | None]


# Also the order of work, so that whole items become searchable one after another.
LOCK_ORDER = (CorpusPassage.key, CorpusPassage.id)


class CorpusVector(Base):
    __tablename__ = "corpus_vectors"

    passage_id: Mapped[str] = mapped_column(ForeignKey("corpus_passages.id", ondelete="CASCADE"), primary_key=True)
    model: Mapped[str] = mapped_column(primary_key=True)
    vector: Mapped[bytes]
