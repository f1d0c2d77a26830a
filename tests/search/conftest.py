from contextlib import suppress

import pytest

from infra.embeddings.reranker import prepare_reranker
from infra.errors import Unavailable
from tests.documents.shelf import Shelf


@pytest.fixture
async def shelf(runtime, admin):
    # A search never waits for a download, so on a new machine the first tests would go unreranked.
    with suppress(Unavailable):
        await prepare_reranker(runtime.settings)
    return Shelf(runtime, admin)
