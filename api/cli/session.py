"""Runs a command's body against the installation's services."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from relevo.identity.actor import Actor
    from relevo.runtime import Runtime, Work

T = TypeVar("T")


def with_runtime(body: "Callable[[Runtime], Awaitable[T]]") -> T:
    # Imported here, like all that is heavy in a command, so that --help answers at once.
    import uvloop

    from api.composition import make_runtime
    from infra.settings import load_settings

    async def run() -> T:
        runtime = make_runtime(load_settings())
        try:
            return await body(runtime)
        finally:
            await runtime.close()

    return uvloop.run(run())


def with_actor(email: str | None, body: "Callable[[Work, Actor], Awaitable[T]]") -> T:
    """One unit of work, as the person with `email` or else as the first administrator."""
    from relevo.identity.rights import local_actor

    async def run(runtime: "Runtime") -> T:
        async with runtime.work() as work:
            return await body(work, await local_actor(work, email))

    return with_runtime(run)
