"""What resolvers know about the request."""

from typing import Any

from strawberry.dataloader import DataLoader
from strawberry.fastapi import BaseContext

from infra.errors import Language
from infra.text import preferred_language
from relevo.identity.tokens import bearer_token
from relevo.runtime import Runtime


class Context(BaseContext):
    """Over a WebSocket one context serves many operations, so it never keeps an actor."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self.runtime = runtime
        self.loaders: dict[object, DataLoader[Any, Any]] = {}

    @property
    def token(self) -> str | None:
        return bearer_token(self._header("authorization"))

    @property
    def language(self) -> Language:
        return preferred_language(self._header("accept-language"))

    def _header(self, name: str) -> str | None:
        # A browser can't set a WebSocket's headers, so they may come as connection parameters.
        parameters = self.connection_params if isinstance(self.connection_params, dict) else {}
        given = next((value for key, value in parameters.items() if key.lower() == name), None)
        if isinstance(given, str):
            return given
        return self.request.headers.get(name) if self.request else None
