"""What a feature declares to make its texts searchable."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, true

from relevo.search.entries import Index


@dataclass(frozen=True, eq=False)
class Corpus:
    """List it in the feature's `corpora`."""

    name: str
    # The fields that a query can be limited by, and their OpenSearch types. The organisation always is one.
    filters: Mapping[str, str] = field(default_factory=dict)
    # Given a remote embedding endpoint's address, which `CorpusPassage` rows may be sent there.
    sendable: Callable[[str], ColumnElement[bool]] = lambda _: true()

    @property
    def topic(self) -> str:
        """Signalled whenever indexing has moved on."""
        return f"corpus:{self.name}"

    @cached_property
    def index(self) -> Index:
        return Index(self.name, {"text": 1, "heading": 0.5}, {**self.filters, "organisation": "keyword"})


@dataclass(frozen=True)
class Item:
    # Unique within the organisation's corpus, such as its row's id.
    key: str
    title: str
    # Markdown.
    text: str
    # JSON values, by the names in the corpus's `filters`.
    filters: Mapping[str, Any] = field(default_factory=dict)
