"""The openai SDK, pointed at one endpoint and sending through aiohttp.

The SDK's own pool scans every connection on each request, and its headers draw on OPENAI_* variables.
"""

from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import SimpleNamespace
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2
import openai

from infra.errors import Invalid, RelevoError
from infra.models import failures
from infra.models.profiles import PROFILES, profile_of
from infra.models.types import Endpoint
from infra.outbound import Leave, host_and_port, http_session, is_loopback
from infra.settings import Settings

# Each field of a multipart body: its file name, if it is a file, and its content.
Form = dict[str, tuple[str | None, bytes]]

MAX_REPLY_BYTES = 32 * 2**20
# The caller times the silence between events, which a socket's time-out can't tell from keep-alives.
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=10)


def new_pool(settings: Settings, leave: Leave | None) -> aiohttp.ClientSession:
    async def note_reuse(_session: object, context: SimpleNamespace, _details: object) -> None:
        context.trace_request_ctx.reused = True

    trace = aiohttp.TraceConfig()
    trace.on_connection_reuseconn.append(note_reuse)
    return http_session(settings, leave, trace)


class Connection:
    """Holds no sockets, which belong to `session`, so it needs no closing."""

    def __init__(self, session: aiohttp.ClientSession, endpoint: Endpoint) -> None:
        host_and_port(endpoint.url)
        self.profile = profile_of(endpoint)
        url = urlsplit(endpoint.url.strip())
        path = url.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
        if not path and self.profile is not PROFILES["generic"]:
            path = "/v1"
        self._base = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{path}"
        self._query = f"?{url.query}" if url.query else ""
        http = httpx2.AsyncClient(transport=_Transport(session, endpoint), trust_env=False)
        try:
            self._sdk = openai.AsyncOpenAI(
                base_url=self._base, api_key="set by the transport", max_retries=0, http_client=http
            )
        except httpx2.InvalidURL:
            raise failures.not_a_model() from None

    @asynccontextmanager
    async def open(self, path: str, body: bytes | Form | None = None) -> AsyncIterator[httpx2.Response]:
        """POSTs `body`, or GETs. The SDK's low-level calls skip its costly models and transforms."""
        url = f"{self._base}{path}{self._query}"
        try:
            if body is None:
                response = await self._sdk.get(url, cast_to=httpx2.Response)
            else:
                sent: dict[str, Any] = {"content": body}
                if isinstance(body, dict):
                    sent = {"files": body, "options": {"headers": {"Content-Type": "multipart/form-data"}}}
                # With `cast_to` a Response, the SDK hands it over unread, which its types do not say.
                streamed: Any = self._sdk.post(url, cast_to=httpx2.Response, stream=True, **sent)
                response = await streamed
        except openai.APIStatusError as error:
            answer = error.response
            raise failures.from_status(answer.status_code, answer.text, answer.headers.get("retry-after")) from None
        except openai.APIConnectionError as error:
            cause = error.__cause__
            raise cause if isinstance(cause, RelevoError) else failures.unreachable() from None
        try:
            yield response
        finally:
            await response.aclose()


class _Transport(httpx2.AsyncBaseTransport):
    def __init__(self, session: aiohttp.ClientSession, endpoint: Endpoint) -> None:
        self._session = session
        self._headers = {"User-Agent": "relevo"} | _credentials(endpoint)
        self._proxy = _proxy(endpoint)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            response = await self._send(request)
        except aiohttp.ClientConnectorCertificateError:
            raise failures.untrusted() from None
        except aiohttp.InvalidURL:
            raise failures.not_a_model() from None
        except (aiohttp.ClientError, OSError):
            raise failures.unreachable() from None
        # Location stays behind, so the SDK has no redirect to follow.
        kept = [pair for pair in response.raw_headers if pair[0].lower() in (b"content-type", b"retry-after")]
        return httpx2.Response(response.status, headers=kept, stream=_Body(response))

    async def _send(self, request: httpx2.Request, resends: int = 3) -> aiohttp.ClientResponse:
        attempt = SimpleNamespace(reused=False)
        try:
            return await self._session.request(
                request.method,
                str(request.url),
                data=await request.aread() or None,
                headers=self._headers | {"Content-Type": request.headers.get("content-type", "application/json")},
                proxy=self._proxy,
                allow_redirects=False,
                timeout=_TIMEOUT,
                trace_request_ctx=attempt,
            )
        except aiohttp.ClientConnectionError:
            # llama.cpp closes a connection just after a stream that offered to keep it.
            if attempt.reused and resends:
                return await self._send(request, resends - 1)
            raise


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        try:
            while data := await self._response.content.readany():
                if (size := size + len(data)) > MAX_REPLY_BYTES:
                    raise failures.too_large()
                yield data
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError):
            raise failures.interrupted() from None

    async def aclose(self) -> None:
        # An unfinished response closes its socket, which is what makes the provider stop writing.
        self._response.release()


def _credentials(endpoint: Endpoint) -> dict[str, str]:
    if key := (endpoint.key or "").strip():
        if not (key.isascii() and key.isprintable()):
            raise Invalid(
                "The model's key has a line break or another stray character. Paste it again.",
                es="La clave del modelo tiene un salto de línea u otro carácter extraño. Vuelve a pegarla.",
            )
        return {"Authorization": f"Bearer {key}"}
    if login := urlsplit(endpoint.url).netloc.rpartition("@")[0]:
        return {"Authorization": f"Basic {b64encode(unquote(login).encode()).decode()}"}
    return {}


def _proxy(endpoint: Endpoint) -> str | None:
    """Only for the operator's own address: a proxy would look a vetted name up again."""
    host, _ = host_and_port(endpoint.url)
    if endpoint.leave or is_loopback(host) or proxy_bypass(host):
        return None
    return getproxies().get(urlsplit(endpoint.url).scheme)
