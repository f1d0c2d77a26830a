"""Calls the API as its users do: over a real socket."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx2
import websockets

from api.http.server import HttpServer
from relevo.identity.tokens import issue_token


class GraphQLFailure(Exception):
    def __init__(self, errors):
        super().__init__(errors[0]["message"])
        self.code = errors[0].get("extensions", {}).get("code")


@dataclass(frozen=True)
class Event:
    id: int | None
    kind: str
    data: dict


@asynccontextmanager
async def listening(runtime):
    server = HttpServer(runtime, "127.0.0.1", 0)
    server.config.timeout_graceful_shutdown = 1
    with socket.create_server(("127.0.0.1", 0)) as port:
        serving = asyncio.create_task(server.serve([port]))
        try:
            async with httpx2.AsyncClient(base_url=f"http://127.0.0.1:{port.getsockname()[1]}", timeout=90) as http:
                yield http
        finally:
            server.should_exit = True
            await serving


class Api:
    def __init__(self, runtime, http, token=None):
        self._runtime = runtime
        self.http = http
        self.token = token
        self.url = str(http.base_url).rstrip("/")

    async def acting_as(self, actor):
        """The same server as another person, or anonymously for None."""
        async with self._runtime.work() as work:
            return Api(self._runtime, self.http, actor and await issue_token(work, actor))

    def _headers(self, headers=None):
        return ({"authorization": f"Bearer {self.token}"} if self.token else {}) | (headers or {})

    async def get(self, path, headers=None, **options):
        return await self.http.get(path, headers=self._headers(headers), **options)

    async def post(self, path, json=None, headers=None, **options):
        return await self.http.post(path, json=json, headers=self._headers(headers), **options)

    async def graphql(self, query, /, **variables):
        """The operation's data. Raises GraphQLFailure, which has `code`, on an error."""
        body = (await self.post("/graphql", {"query": query, "variables": variables})).json()
        if body.get("errors"):
            raise GraphQLFailure(body["errors"])
        return body["data"]

    async def subscribe(self, query, /, **variables):
        address = f"{self.url.replace('http', 'ws', 1)}/graphql"
        async with websockets.connect(address, subprotocols=["graphql-transport-ws"]) as ws:
            await ws.send(json.dumps({"type": "connection_init", "payload": self._headers()}))
            await ws.recv()
            payload = {"query": query, "variables": variables}
            await ws.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
            while (message := json.loads(await ws.recv()))["type"] != "complete":
                errors = message["payload"] if message["type"] == "error" else message["payload"].get("errors")
                if errors:
                    raise GraphQLFailure(errors)
                yield message["payload"]["data"]

    async def events(self, method, path, json=None, headers=None):
        """Server-sent events."""
        async with self.http.stream(method, path, json=json, headers=self._headers(headers)) as response:
            assert response.status_code == 200, await response.aread()
            fields = {}
            async for line in response.aiter_lines():
                name, _, value = line.partition(": ")
                fields[name] = value
                if not line and "event" in fields:
                    yield _event(fields)
                    fields = {}


def _event(fields):
    return Event(int(fields["id"]) if "id" in fields else None, fields["event"], json.loads(fields["data"]))
