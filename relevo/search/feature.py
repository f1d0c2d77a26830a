from contextlib import suppress

from infra.errors import Unavailable
from relevo.feature import Feature
from relevo.runtime import Runtime
from relevo.search.service import readable_passages
from relevo.search.tools import FETCH, PASSAGE, SEARCH


async def _warm(runtime: Runtime) -> None:
    from relevo.documents.access import PASSAGES
    from relevo.search.hybrid import IndexLost, rank

    # Without the model Relevo still starts, and searches by words.
    with suppress(Unavailable):
        await runtime.embedder.prepare()
    with suppress(Unavailable, IndexLost):
        await rank(runtime, PASSAGES, "hola", [])


SEARCHING = Feature(tools=(SEARCH, FETCH), source_checks={PASSAGE: readable_passages}, warm=_warm)
