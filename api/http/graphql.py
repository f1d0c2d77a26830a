from starlette.requests import HTTPConnection
from strawberry.fastapi import GraphQLRouter
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL

from api.http.caller import runtime_of
from schema.context import Context
from schema.root import schema


async def _context(connection: HTTPConnection) -> Context:
    return Context(runtime_of(connection))


# GraphiQL is off because it loads its scripts from another site.
router = GraphQLRouter[Context, None](
    schema,
    path="/graphql",
    context_getter=_context,
    graphql_ide=None,
    allow_queries_via_get=False,
    subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
)
