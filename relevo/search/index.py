"""An OpenSearch index of some feature's texts. It holds no text to give back, and Postgres can refill it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from opensearchpy import NotFoundError, RequestError

from infra.opensearch import reaching_opensearch, unavailable
from relevo.runtime import Runtime
from relevo.search.analysis import ANALYSIS, TEXT_MAPPING
from relevo.search.entries import Entry, Index
from relevo.search.vectors import VectorField

_OWNER = "owner"


@dataclass
class OpenIndex:
    """`generation` changes when the index is made anew, so a row can record which one holds it."""

    runtime: Runtime
    alias: str
    generation: str
    is_new: bool
    knn: bool
    _mapped: set[str]

    async def write(self, entries: Sequence[Entry], *, without: Collection[str] = ()) -> None:
        """Adds or replaces `entries` and deletes the ids in `without`. Searches see it after `refresh`."""
        if not entries and not without:
            return
        lines: list[Mapping[str, Any]] = [{"delete": {"_id": id_}} for id_ in without]
        for entry in entries:
            fields = {**entry.fields, _OWNER: entry.owner}
            for model, vector in entry.vectors.items():
                field = VectorField(model, self.knn)
                await self._map(field, len(vector))
                fields[field.name] = field.value(vector)
            lines += [{"index": {"_id": entry.id}}, fields]
        with reaching_opensearch():
            # Without `require_alias`, a write to a lost index would make one with a guessed mapping.
            answer = await self.runtime.opensearch.bulk(
                index=self.alias,
                body=b"\n".join(map(orjson.dumps, lines)) + b"\n",
                params={"require_alias": "true", "filter_path": "errors,items.*.error.type"},
            )
        if answer["errors"]:
            raise unavailable(answer["items"][0])

    async def remove(self, owners: Collection[str]) -> None:
        """Removes all their entries. The caller keeps others from writing them meanwhile."""
        # Deleting by query sees only what has been refreshed.
        await self.refresh()
        with reaching_opensearch():
            await self.runtime.opensearch.delete_by_query(
                index=self.alias, body={"query": {"terms": {_OWNER: list(owners)}}}
            )

    async def refresh(self) -> None:
        with reaching_opensearch():
            await self.runtime.opensearch.indices.refresh(index=self.alias)

    async def _map(self, field: VectorField, dimensions: int) -> None:
        """Not done at creation: words must be searchable even if the model, and so its size, can't be had."""
        if field.name not in self._mapped:
            with reaching_opensearch():
                mapping = {"properties": {field.name: field.mapping(dimensions)}}
                await self.runtime.opensearch.indices.put_mapping(index=self.alias, body=mapping)
            self._mapped.add(field.name)


async def open_index(runtime: Runtime, index: Index) -> OpenIndex:
    """Creates it if it is missing."""
    alias, is_new = index.alias(runtime.settings), False
    with reaching_opensearch():
        try:
            found = await runtime.opensearch.indices.get(index=alias)
        except NotFoundError:
            await _create(runtime, index, alias)
            found, is_new = await runtime.opensearch.indices.get(index=alias), True
    (described,) = found.values()
    settings = described["settings"]["index"]
    mapped = set(described["mappings"]["properties"])
    return OpenIndex(runtime, alias, settings["uuid"], is_new, settings.get("knn") == "true", mapped)


async def _create(runtime: Runtime, index: Index, alias: str) -> None:
    plugins = await runtime.opensearch.cat.plugins(params={"format": "json"})
    knn = any(plugin["component"] == "opensearch-knn" for plugin in plugins)
    # Writers refresh when they finish, so the timer has little to do.
    settings = {"number_of_shards": 1, "auto_expand_replicas": "0-1", "refresh_interval": "30s"}
    properties = {
        **dict.fromkeys(index.weights, TEXT_MAPPING),
        **{name: {"type": kind} for name, kind in {**index.filters, _OWNER: "keyword"}.items()},
    }
    body = {
        "settings": {**settings, "analysis": ANALYSIS, **({"knn": True} if knn else {})},
        "mappings": {"dynamic": "strict", "_source": {"enabled": False}, "properties": properties},
        "aliases": {alias: {}},
    }
    try:
        await runtime.opensearch.indices.create(index=f"{alias}-1", body=body)
    except RequestError as error:
        if error.error != "resource_already_exists_exception":
            raise
