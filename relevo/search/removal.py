"""What concerns every index at once."""

from infra.opensearch import reaching_opensearch
from relevo.documents.access import PASSAGES
from relevo.runtime import Runtime
from relevo.search.entries import Index


def all_indexes(runtime: Runtime) -> list[Index]:
    return [PASSAGES, *(corpus.index for corpus in runtime.catalogue.corpora.values())]


async def remove_organisation(runtime: Runtime, organisation_id: int) -> None:
    aliases = ",".join(index.alias(runtime.settings) for index in all_indexes(runtime))
    lenient = {"ignore_unavailable": "true"}
    with reaching_opensearch():
        # Deleting by query sees only what has been refreshed.
        await runtime.opensearch.indices.refresh(index=aliases, params=dict(lenient))
        await runtime.opensearch.delete_by_query(
            index=aliases,
            body={"query": {"term": {"organisation": str(organisation_id)}}},
            params={**lenient, "refresh": "true"},
        )
