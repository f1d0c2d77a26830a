"""A cross-encoder, which reads a question together with each passage. It runs off the event loop."""

import asyncio
import logging
from collections.abc import Sequence

from infra.embeddings.local_model import ModelFiles, loaded, loaded_if_here
from infra.embeddings.threads import CORES, threads
from infra.errors import Unavailable
from infra.settings import Settings

# Searches at once in a process. The last of them waits about a second.
MAX_WAITING = 4 * CORES

log = logging.getLogger(__name__)

_threads = threads("rerank", yields=3)
_waiting = 0


def reranker_files(settings: Settings) -> ModelFiles:
    return ModelFiles("reranker", settings.rerank_model, settings.cache)


async def prepare_reranker(settings: Settings) -> None:
    """Download and export the model if this machine lacks it, and load it. Raises Unavailable."""
    await loaded(reranker_files(settings))


async def relevance(settings: Settings, question: str, texts: Sequence[str]) -> list[float] | None:
    """The log-odds that each text answers the question. None under overload, or when the model can't be had."""
    global _waiting
    try:
        model = await loaded_if_here(reranker_files(settings))
    except Unavailable as error:
        log.info("Not reranking: %s", error)
        return None
    if _waiting >= MAX_WAITING:
        log.info("Not reranking: %d searches are waiting for it", _waiting)
        return None
    _waiting += 1
    try:
        loop = asyncio.get_running_loop()
        scores = await asyncio.gather(*(loop.run_in_executor(_threads, model.run, text, question) for text in texts))
    finally:
        _waiting -= 1
    return [float(score[0]) for score in scores]
