"""How a feature describes what it makes searchable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from infra.settings import Settings

if TYPE_CHECKING:
    from infra.embeddings.embedder import Vector


@dataclass(frozen=True, eq=False)
class Index:
    name: str
    # The text fields, and how much a word found in each counts.
    weights: Mapping[str, float]
    # The fields that a query can be limited by, and their OpenSearch types.
    filters: Mapping[str, str]

    def alias(self, settings: Settings) -> str:
        return f"{settings.installation}-{self.name}"


@dataclass(frozen=True)
class Entry:
    id: str
    # The id of the row that it was cut from. An owner's entries are removed together.
    owner: str
    fields: Mapping[str, Any]
    # By the label of the model that made each. There are two while the model is being changed.
    vectors: "Mapping[str, Vector]" = field(default_factory=dict)
