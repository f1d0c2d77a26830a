"""Declares a root field: its permission, its unit of work and how its errors are shown."""

import inspect
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from functools import wraps
from typing import Any, TypeVar

import strawberry
from graphql import GraphQLError
from strawberry.dataloader import DataLoader
from strawberry.schema_directive import Location
from strawberry.utils.str_converters import to_camel_case

from infra.errors import RelevoError, masked
from infra.seats import Seats
from relevo.identity.actor import Actor
from relevo.identity.tokens import authenticate
from relevo.runtime import Work
from schema.context import Context

SIGNED_IN = "signed-in"
ADMINISTRATOR = "administrator"
OPERATOR = "operator"

# By person, across all their WebSockets to this process.
_subscriptions = Seats(in_all=50_000, each=500)

log = logging.getLogger(__name__)

K = TypeVar("K")
V = TypeVar("V")
Resolver = Callable[..., Any]
Info = strawberry.Info[Context, None]


@strawberry.schema_directive(
    locations=[Location.FIELD_DEFINITION],
    description="The permission that the caller needs. Or who: `signed-in`, `administrator` or `operator`.",
)
class Requires:
    permission: str


def query(permission: str) -> Callable[[Resolver], Any]:
    """The resolver takes `(work, actor, ...)`, and the rest are its GraphQL arguments. It must not write."""
    return lambda resolver: _operation(resolver, permission, atomic=False)


def mutation(permission: str) -> Callable[[Resolver], Any]:
    """As `query`, in one transaction that commits when the resolver returns."""
    return lambda resolver: _operation(resolver, permission, atomic=True)


def subscription(permission: str) -> Callable[[Resolver], Any]:
    """The resolver takes `(runtime, actor, ...)`. Its service checks the actor's rights while it stays open."""

    def declare(resolver: Resolver) -> Any:
        async def subscribe(info: Info, **arguments: Any) -> AsyncGenerator[Any, None]:
            with shown_errors(info):
                async with info.context.runtime.work(atomic=False) as work:
                    actor = await _admit(work, info, permission)
                with _subscriptions.taken(actor.id):
                    async with aclosing(resolver(info.context.runtime, actor, **arguments)) as items:
                        async for item in items:
                            yield item

        return strawberry.subscription(_dressed(subscribe, resolver), **_declaration(resolver, permission))

    return declare


@contextmanager
def shown_errors(info: Info) -> Iterator[None]:
    """The one mapping of errors to GraphQL: a message in the reader's language, and `extensions.code`."""
    try:
        yield
    except Exception as failure:
        if not isinstance(failure, RelevoError):
            log.exception("The field %s failed", info.field_name)
        error = masked(failure)
        extensions = {"code": error.code} | ({"retryAfter": error.retry_after} if error.retry_after else {})
        raise GraphQLError(error.message(info.context.language), extensions=extensions) from None


async def load(info: Info, batch: Callable[[Work, list[K]], Awaitable[Mapping[K, V]]], key: K) -> V | None:
    """For a nested field: one call of `batch` fetches the keys of all the objects in a list.

    It checks no permission, so `key` must come from an object that the caller was given.
    """

    async def fetch(keys: list[K]) -> list[V | None]:
        async with info.context.runtime.work(atomic=False) as work:
            found = await batch(work, list(dict.fromkeys(keys)))
        return [found.get(key) for key in keys]

    # No cache: a WebSocket's context outlives any one operation.
    loader: DataLoader[K, V | None] = info.context.loaders.setdefault(batch, DataLoader(fetch, cache=False))
    with shown_errors(info):
        return await loader.load(key)


def _operation(resolver: Resolver, permission: str, *, atomic: bool) -> Any:
    async def resolve(info: Info, **arguments: Any) -> Any:
        with shown_errors(info):
            async with info.context.runtime.work(atomic=atomic) as work:
                return await resolver(work, await _admit(work, info, permission), **arguments)

    return strawberry.field(_dressed(resolve, resolver), **_declaration(resolver, permission))


async def _admit(work: Work, info: Info, permission: str) -> Actor:
    actor = await authenticate(work, info.context.token)
    if permission == OPERATOR:
        actor.require_operator()
    elif permission == ADMINISTRATOR:
        actor.require_administrator()
    elif permission != SIGNED_IN:
        actor.require(permission)
    return actor


def _declaration(resolver: Resolver, permission: str) -> dict[str, Any]:
    # A trailing underscore keeps a resolver from hiding the module of the same name.
    return {
        "name": to_camel_case(resolver.__name__.rstrip("_")),
        "description": inspect.getdoc(resolver),
        "directives": [Requires(permission=permission)],
    }


def _dressed(wrapper: Resolver, resolver: Resolver) -> Resolver:
    """Shows Strawberry the resolver's signature, with `info` in place of its first two parameters."""
    signature = inspect.signature(resolver)
    info = inspect.Parameter("info", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Info)
    dressed: Any = wraps(resolver)(wrapper)
    dressed.__signature__ = signature.replace(parameters=[info, *list(signature.parameters.values())[2:]])
    del dressed.__wrapped__
    return wrapper
