"""Talks to the memoir's assistant as a client does, and calls its tools as a turn does."""

import json
from uuid import UUID

from sqlalchemy import select

from relevo.actions import deciding
from relevo.packs.memoir.tables import Entry, Period
from relevo.tools.gate import Call, call_tool

SEND = """mutation($message: String!, $id: UUID, $scope: String, $quick: String) {
    sendMessage(message: $message, conversationId: $id, assistant: "memoir", scope: $scope, quickAction: $quick) {
        id conversationId } }"""
EVENTS = "subscription($id: UUID!) { turnEvents(turnId: $id) { kind data } }"
TURN = """query($id: UUID!) {
    turn(id: $id) { id status answer reply direct toolsUsed sources { kind id number } }
    actionsOfTurn(turnId: $id) { id status preview { title notes differences { label before after } } } }"""


class Chat:
    def __init__(self, api):
        self.api, self.id = api, None

    async def ask(self, message, **options):
        """The ended turn, with its `actions`."""
        sent = (await self.api.graphql(SEND, message=message, id=self.id, **options))["sendMessage"]
        self.id = sent["conversationId"]
        await self.events(sent)
        turn = await self.read(sent)
        assert turn["status"] == "DONE", turn
        return turn

    async def events(self, turn):
        return [data["turnEvents"] async for data in self.api.subscribe(EVENTS, id=turn["id"])]

    async def read(self, turn):
        data = await self.api.graphql(TURN, id=turn["id"])
        return data["turn"] | {"actions": data["actionsOfTurn"]}

    async def decide(self, verb, action):
        decided = await self.api.graphql(f"mutation($id: UUID!) {{ {verb}(id: $id) {{ status }} }}", id=action["id"])
        return decided[verb]["status"]


async def use(library, actor, tool, scope=None, provider=None, **arguments):
    call = Call(tool, json.dumps(arguments, default=str), "chat", scope=scope, provider=provider)
    return (await library.do(call_tool, actor, call)).result


async def apply(library, actor, proposed):
    return await library.do(deciding.apply_action, actor, UUID(proposed["id"]))


async def undo(library, actor, proposed):
    return await library.do(deciding.undo_action, actor, UUID(proposed["id"]))


async def stored(library):
    """Every column of every entry and period, but for an entry's version, which only ever rises."""
    async with library.runtime.work() as work:
        rows = [*await work.db.execute(select(Entry.__table__)), *await work.db.execute(select(Period.__table__))]
    return {row.id: {name: value for name, value in row._mapping.items() if name != "version"} for row in rows}
