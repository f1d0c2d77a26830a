"""The security headers of every response. A route that sets one of them itself keeps its own."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ALWAYS = {
    b"content-security-policy": b"default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    b"x-content-type-options": b"nosniff",
    b"x-frame-options": b"DENY",
    b"referrer-policy": b"no-referrer",
    b"cross-origin-resource-policy": b"same-origin",
    b"permissions-policy": b"camera=(), geolocation=(self), microphone=(self)",
    b"cache-control": b"no-store",
}
# Without includeSubDomains, which would bind sites that are not Relevo's.
_UNDER_HTTPS = _ALWAYS | {b"strict-transport-security": b"max-age=31536000"}


class SecurityHeaders:
    def __init__(self, app: ASGIApp, public_url: str) -> None:
        self._app = app
        self._is_https = public_url.startswith("https:")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        wanted = _UNDER_HTTPS if self._is_https or scope.get("scheme") in ("https", "wss") else _ALWAYS

        async def with_headers(message: Message) -> None:
            if message["type"].endswith("http.response.start"):
                own = list(message.get("headers", ()))
                names = {name.lower() for name, _ in own}
                message["headers"] = own + [header for header in wanted.items() if header[0] not in names]
            await send(message)

        await self._app(scope, receive, with_headers)
