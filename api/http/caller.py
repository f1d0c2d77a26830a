"""How a route learns who is calling."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import HTTPConnection

from relevo.identity.actor import Actor
from relevo.identity.tokens import authenticate, bearer_token
from relevo.runtime import Runtime, Work


def runtime_of(request: HTTPConnection) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


@asynccontextmanager
async def acting(request: HTTPConnection, *, atomic: bool = True) -> AsyncIterator[tuple[Work, Actor]]:
    """A unit of work, and the signed-in caller with the rights that they have now."""
    async with runtime_of(request).work(atomic=atomic) as work:
        yield work, await authenticate(work, bearer_token(request.headers.get("authorization")))
