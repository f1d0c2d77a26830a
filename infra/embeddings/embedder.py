"""Text to unit vectors, off the event loop. Queries and bulk work have threads of their own."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from infra.embeddings.local_model import LocalModel, ModelFiles, load
from infra.errors import Unavailable
from infra.settings import Settings

Vector = NDArray[np.float32]


def _yield_to_queries() -> None:
    # Only Linux gives each thread its own priority.
    if sys.platform == "linux":
        thread = threading.get_native_id()
        os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + 5)


_THREADS = min(os.cpu_count() or 1, 8)
_queries = ThreadPoolExecutor(_THREADS, "embed-query")
_bulk = ThreadPoolExecutor(_THREADS, "embed-bulk", initializer=_yield_to_queries)


@dataclass(frozen=True)
class Window:
    """How much text the model reads: `size` tokens, as `count` counts them."""

    size: int
    count: Callable[[str], int]


class Embedder:
    """Every method raises Unavailable when the model can't be had."""

    def __init__(self, settings: Settings) -> None:
        self.name = settings.embedding_model
        self._files = ModelFiles("embedder", self.name, settings.cache)

    async def prepare(self) -> None:
        """Download and export the model if this machine lacks it, and load it."""
        await self._model()

    async def window(self) -> Window:
        model = await self._model()
        reserved = model.special_tokens + model.count_tokens(model.card.passage_prompt)
        return Window(model.card.window - reserved, model.count_tokens)

    async def embed_query(self, text: str) -> Vector:
        """Never waits for a download: a person is waiting for the answer."""
        if not load(self._files).done() and not self._files.folder.exists():
            raise Unavailable(
                "The embedding model is still being prepared. Try again in a minute.",
                es="El modelo de vectores aún se está preparando. Inténtalo de nuevo en un minuto.",
            )
        model = await self._model()
        return await _embed(_queries, model, model.card.query_prompt + text)

    async def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        model = await self._model()
        return await asyncio.gather(*(_embed(_bulk, model, model.card.passage_prompt + text) for text in texts))

    async def _model(self) -> LocalModel:
        loading = load(self._files)
        return loading.result() if loading.done() else await asyncio.wrap_future(loading)


async def _embed(threads: ThreadPoolExecutor, model: LocalModel, text: str) -> Vector:
    vector = await asyncio.get_running_loop().run_in_executor(threads, model.run, text)
    return vector / np.float32(np.linalg.norm(vector) or 1)
