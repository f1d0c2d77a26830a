import asyncio
from contextlib import suppress
from datetime import datetime

from infra.errors import Unavailable
from relevo.feature import Feature
from relevo.runtime import Runtime, Work
from relevo.search.models import serving_embedder
from relevo.search.service import readable_passages
from relevo.search.tools import FETCH, PASSAGE, SEARCH

# Each of these imports what it needs, so that commands that never search don't load numpy and OpenSearch's client.


async def _prepare(runtime: Runtime) -> None:
    from relevo.search.corpora.upkeep import refill_indexes
    from relevo.search.rebuild import adopt_settings

    await adopt_settings(runtime)
    await refill_indexes(runtime)


async def _warm(runtime: Runtime) -> None:
    from infra.embeddings.reranker import prepare_reranker
    from relevo.documents.access import PASSAGES
    from relevo.search.hybrid import IndexLost, rank

    async with runtime.work(atomic=False) as work:
        serving = await serving_embedder(work)
    # A model that is yet to take over must not hold up the start.
    runtime.embedder.start_loading()
    # Without its models Relevo still starts, and searches by words.
    await asyncio.gather(serving.prepare(), prepare_reranker(runtime.settings), return_exceptions=True)
    with suppress(Unavailable, IndexLost):
        async with runtime.work(atomic=False) as work:
            await rank(work, PASSAGES, "hola", [])


async def _resume_embedding(work: Work, _: datetime) -> int:
    from relevo.documents.repair import resume_embedding
    from relevo.search.corpora.upkeep import resume_batches

    await resume_embedding(work.runtime)
    await resume_batches(work)
    return 0


SEARCHING = Feature(
    tools=(SEARCH, FETCH),
    source_checks={PASSAGE: readable_passages},
    expiries={"missing vectors": _resume_embedding},
    prepare=_prepare,
    warm=_warm,
)
