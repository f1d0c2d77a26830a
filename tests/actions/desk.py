"""Proposes changes through the gate, and decides them through GraphQL."""

import json

import pytest

from relevo.tools.gate import Call, call_tool
from tests.support.client import GraphQLFailure

FIELDS = "id status expiresAt undoUntil preview { title notes differences { label before after } }"


class Desk:
    def __init__(self, runtime, admin):
        self._runtime = runtime
        self._admin = admin

    async def call(self, tool, arguments, actor=None, **options):
        async with self._runtime.work() as work:
            call = Call(tool, json.dumps(arguments), "test", **options)
            return (await call_tool(work, actor or self._admin, call)).result

    async def retire(self, document, actor=None):
        return (await self.call("retire_document", {"document": document}, actor))["id"]


async def decide(client, verb, id):
    return (await client.graphql(f"mutation($id: UUID!) {{ it: {verb}Action(id: $id) {{ {FIELDS} }} }}", id=id))["it"]


async def refusal(client, verb, id):
    with pytest.raises(GraphQLFailure) as failure:
        await decide(client, verb, id)
    return f"{failure.value.code}: {failure.value}"


async def listed(client, pending=None):
    query = f"query($pending: Boolean) {{ actions(pending: $pending, first: 100) {{ nodes {{ {FIELDS} }} }} }}"
    return (await client.graphql(query, pending=pending))["actions"]["nodes"]
