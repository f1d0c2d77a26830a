from datetime import datetime
from typing import Any
from uuid import UUID

import strawberry

from relevo.api_keys import service as keys
from relevo.chat.assistant import CHAT_USE
from relevo.identity.actor import Actor
from relevo.mcp import questions
from relevo.runs import machines
from relevo.runtime import Work
from relevo.sqltools.access import TOOLS_MANAGE
from schema.access import ADMINISTRATOR, mutation, query
from schema.copying import copy
from schema.paging import Connection, connection


@strawberry.type(description="A personal key for /v1 and /mcp.")
class ApiKey:
    id: UUID
    name: str
    last_characters: str
    result_kb: int
    created_at: datetime


@strawberry.type(description="A program that gets run tokens for the organisation's people.")
class MachineClient:
    id: str
    name: str
    created_at: datetime


@strawberry.type
class MachineCredentials:
    client_id: str
    secret: str


@strawberry.type(description="What somebody asked an outside client, kept for 90 days. It doesn't say who.")
class OutsideQuestion:
    id: strawberry.ID
    question: str
    client: str
    answered_by: str | None = strawberry.field(description="The tool that was then run, if any was.")
    created_at: datetime


@query(CHAT_USE)
async def api_keys(work: Work, actor: Actor) -> list[ApiKey]:
    return [copy(ApiKey, key) for key in await keys.list_keys(work, actor)]


@mutation(CHAT_USE)
async def create_api_key(work: Work, actor: Actor, name: str, result_kb: int = keys.OUTSIDE_RESULT_KB) -> str:
    """Returns the key, this once. `resultKb` caps its tool results over MCP. Revoking your sessions ends it."""
    return await keys.create_key(work, actor, name, result_kb)


@mutation(CHAT_USE)
async def revoke_api_key(work: Work, actor: Actor, id: UUID) -> UUID:
    await keys.revoke_key(work, actor, id)
    return id


@query(ADMINISTRATOR)
async def machine_clients(work: Work, actor: Actor) -> list[MachineClient]:
    return [copy(MachineClient, machine) for machine in await machines.list_machines(work, actor)]


@mutation(ADMINISTRATOR)
async def create_machine_client(work: Work, actor: Actor, name: str) -> MachineCredentials:
    """Returns the secret, this once."""
    client_id, secret = await machines.create_machine(work, actor, name)
    return MachineCredentials(client_id=client_id, secret=secret)


@mutation(ADMINISTRATOR)
async def delete_machine_client(work: Work, actor: Actor, name: str) -> str:
    return await machines.delete_machine(work, actor, name)


@query(TOOLS_MANAGE)
async def outside_questions(
    work: Work, actor: Actor, unanswered: bool = False, first: int = 25, after: str | None = None
) -> Connection[OutsideQuestion]:
    page = await questions.list_questions(work, actor, unanswered=unanswered, first=first, after=after)
    return connection(page, lambda question: copy(OutsideQuestion, question))


FIELDS: dict[str, list[Any]] = {
    "Query": [api_keys, machine_clients, outside_questions],
    "Mutation": [create_api_key, revoke_api_key, create_machine_client, delete_machine_client],
}
