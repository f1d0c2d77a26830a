"""The meaning leg in OpenSearch: HNSW with the k-NN plugin, else an exact scan of int8 vectors."""

import base64
import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from infra.embeddings.embedder import Vector
from relevo.search.rules import to_int8

Clause = dict[str, Any]

# A stored value is the vector's bytes, then its length in two more. The query comes as one string,
# because a script reads characters far faster than a list of numbers.
_COSINE = """
BytesRef stored = doc[params.field].value;
byte[] bytes = stored.bytes;
int at = stored.offset;
String query = params.query;
int size = query.length();
int dot = 0;
for (int i = 0; i < size; i++) { dot += bytes[at + i] * ((int) query.charAt(i) - 384); }
int length = ((bytes[at + size] & 255) << 8) | (bytes[at + size + 1] & 255);
return 2.0 + dot / (length * (double) params.length);
"""


@dataclass(frozen=True)
class VectorField:
    """Each model has a field of its own, so vectors of two models are never compared."""

    model: str
    knn: bool

    @property
    def name(self) -> str:
        return f"vector_{hashlib.sha256(self.model.encode()).hexdigest()[:8]}"

    def mapping(self, dimensions: int) -> Clause:
        if not self.knn:
            return {"type": "binary", "doc_values": True}
        method = {"name": "hnsw", "engine": "lucene", "space_type": "cosinesimil"}
        return {"type": "knn_vector", "dimension": dimensions, "method": method}

    def value(self, vector: Vector) -> str | list[float]:
        if self.knn:
            return list(map(float, vector))
        packed = to_int8(vector)
        return base64.b64encode(packed.tobytes() + round(float(np.linalg.norm(packed))).to_bytes(2)).decode()

    def nearest(self, vector: Vector, allowed: list[Clause], depth: int) -> Clause:
        if self.knn:
            # Inside the clause, the filter applies before the nearest are chosen, not after.
            query = {"vector": self.value(vector), "k": depth, "filter": {"bool": {"filter": allowed}}}
            return {"knn": {self.name: query}}
        packed = to_int8(vector)
        params = {
            "field": self.name,
            "query": "".join(chr(value + 384) for value in packed.tolist()),
            "length": float(np.linalg.norm(packed)),
        }
        return {
            "script_score": {
                "query": {"bool": {"filter": [*allowed, {"exists": {"field": self.name}}]}},
                "script": {"source": _COSINE, "params": params},
            }
        }
