from datetime import datetime
from typing import Any
from uuid import UUID

import strawberry

from relevo.chat.assistant import CHAT_USE
from relevo.identity.actor import Actor
from relevo.oauth import connections, consent
from relevo.oauth.discovery import issuer_of
from relevo.oauth.rules import address_of
from relevo.runtime import Work
from schema.access import SIGNED_IN, mutation, query
from schema.copying import copy


@strawberry.type(description="An MCP client that a person has allowed to use their tools.")
class ConnectedClient:
    id: UUID
    name: str = strawberry.field(description="The client's own claim.")
    host: str = strawberry.field(description="Where its access was sent.")
    result_kb: int
    created_at: datetime
    renewed_at: datetime = strawberry.field(description="When it last got a token, which lasts an hour.")


@strawberry.type(description="What the consent page shows.")
class ConsentRequest:
    name: str = strawberry.field(description="The client's own claim.")
    host: str = strawberry.field(description="Where access would be sent.")
    is_local: bool = strawberry.field(description="Whether that is the person's own machine.")
    publisher: str | None = strawberry.field(description="The host of the client's metadata document, if it has one.")
    problem: str | None = strawberry.field(description="Why it can't be allowed, if it can't.")


@query(SIGNED_IN)
async def public_url(work: Work, actor: Actor) -> str:
    """The address that outside clients are given, before `/mcp` or `/v1`."""
    return issuer_of(work.runtime.settings)


@query(CHAT_USE)
async def consent_request(work: Work, actor: Actor, request: str) -> ConsentRequest:
    """`request` is the query string that /oauth/authorize passed on."""
    asking = await consent.read_request(work, request)
    document = address_of(asking.client.id)
    problem = asking.problem.message(actor.language) if asking.problem else None
    return copy(ConsentRequest, asking, name=asking.client.name, publisher=document and document.host, problem=problem)


@mutation(CHAT_USE)
async def answer_consent_request(work: Work, actor: Actor, request: str, allow: bool) -> str:
    """Returns the client's address, with a code or an error, for the browser to go to."""
    return await consent.answer_request(work, actor, request, allow=allow)


@query(SIGNED_IN)
async def connected_clients(work: Work, actor: Actor) -> list[ConnectedClient]:
    return [copy(ConnectedClient, each) for each in await connections.list_connections(work, actor)]


@mutation(SIGNED_IN)
async def set_client_result_size(work: Work, actor: Actor, id: UUID, result_kb: int) -> int:
    """Caps the tool results that this client gets."""
    return (await connections.resize_results(work, actor, id, result_kb)).result_kb


@mutation(SIGNED_IN)
async def disconnect_client(work: Work, actor: Actor, id: UUID) -> UUID:
    await connections.disconnect(work, actor, id)
    return id


FIELDS: dict[str, list[Any]] = {
    "Query": [public_url, consent_request, connected_clients],
    "Mutation": [answer_consent_request, set_client_result_size, disconnect_client],
}
