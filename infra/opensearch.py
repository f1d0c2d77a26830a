"""The OpenSearch client."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

from opensearchpy import AsyncOpenSearch, TransportError

from infra.errors import Invalid, Unavailable
from infra.settings import Settings

log = logging.getLogger(__name__)
# The client logs an expected "not found" as a warning, and a failed request with its body.
logging.getLogger("opensearch").setLevel(logging.ERROR)


def connect(settings: Settings) -> AsyncOpenSearch:
    """Close it with `await client.close()`."""
    if settings.opensearch_url is None:
        raise Invalid("No search service is set. Run `relevo up`, or set RELEVO_OPENSEARCH_URL.")
    url = urlsplit(settings.opensearch_url.get_secret_value())
    # Credentials stay out of the address, which the client logs.
    return AsyncOpenSearch(
        url._replace(netloc=url.netloc.rpartition("@")[2]).geturl(),
        http_auth=(unquote(url.username), unquote(url.password or "")) if url.username else None,
        ca_certs=settings.opensearch_ca_file and str(settings.opensearch_ca_file),
        timeout=60,
        max_retries=1,
        maxsize=32,
    )


def unavailable(cause: object) -> Unavailable:
    log.warning("OpenSearch failed: %s", cause)
    return Unavailable(
        "The search service did not answer. Try again; `relevo doctor` shows what is wrong.",
        es="El servicio de búsqueda no respondió. Inténtalo de nuevo; `relevo doctor` indica qué falla.",
    )


@contextmanager
def reaching_opensearch() -> Iterator[None]:
    try:
        yield
    except TransportError as error:
        raise unavailable(error) from error
