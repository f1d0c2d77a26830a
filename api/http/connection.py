"""Uvicorn's fast HTTP parser keeps headers of any length, and waits for them for ever. This one does neither."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from api.http.limits import MAX_HEAD_BYTES, SILENCE_SECONDS


class BoundedConnection(HttpToolsProtocol):
    # Since the parser last handed anything over, so the trailers of a chunked body count too.
    _held = 0
    _patience: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_headers()

    def connection_lost(self, exc: Exception | None) -> None:
        self._progressed()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._held += len(data)
        super().data_received(data)
        # Twice the limit, so that a request a little over it gets the application's explanation.
        if self._held > 2 * MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The headers are too long.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._await_headers()

    def on_headers_complete(self) -> None:
        self._progressed()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._progressed()
        super().on_body(body)

    def _await_headers(self) -> None:
        self._patience = self._patience or self.loop.call_later(SILENCE_SECONDS, self.transport.close)

    def _progressed(self) -> None:
        if self._patience:
            self._patience.cancel()
        self._held, self._patience = 0, None
