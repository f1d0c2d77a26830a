"""A client that never gives up: after a failure it sends the same request again, to the other API."""

import asyncio
import json
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, TypeVar

import aiohttp

from bench.faults.verdict import Wrong

T = TypeVar("T")
_PASSING = ("unavailable", "rate_limited", "internal")
TIMEOUT = aiohttp.ClientTimeout(sock_connect=5, sock_read=60)


class Event(NamedTuple):
    number: int
    kind: str
    data: dict[str, Any]


class _Passing(Exception):
    """The API asked for another try."""


@dataclass
class Client:
    """One job's. `retries` counts the failures of all, by cause."""

    http: aiohttp.ClientSession
    urls: list[str]
    bearer: str
    retries: Counter[str]
    # Which API it speaks to next.
    turn: int
    # It takes the first answer to each of its writes as lost on the way, and breaks off its stream.
    is_unlucky: bool
    request_id: str | None
    events: list[Event] = field(default_factory=list)

    async def query(self, query: str, /, **variables: Any) -> Any:
        """The operation's one field."""

        async def ask(url: str) -> Any:
            async with self._request("POST", f"{url}/graphql", json={"query": query, "variables": variables}) as answer:
                body = await _body(answer)
            if errors := body.get("errors"):
                raise _refusal(errors[0].get("extensions", {}).get("code", ""), errors[0]["message"])
            return next(iter(body["data"].values()))

        return await self._insist(ask, writes=query.startswith("mutation"))

    async def until(self, has_ended: Callable[[Any], object], query: str, /, **variables: Any) -> Any:
        pause = 1.0
        while True:
            await asyncio.sleep(pause)
            if has_ended(found := await self.query(query, **variables)):
                return found
            pause = min(4, pause * 1.5)

    async def upload(self, path: str, part: str, name: str, content: bytes, **fields: str | None) -> Any:
        async def send(url: str) -> Any:
            form = aiohttp.FormData({key: value for key, value in fields.items() if value})
            form.add_field(part, content, filename=name)
            async with self._request("POST", url + path, data=form) as answer:
                return (await _body(answer))["data"]

        return await self._insist(send, writes=True)

    async def download(self, path: str) -> bytes:
        async def fetch(url: str) -> bytes:
            async with self._request("GET", url + path) as answer:
                await _require_success(answer)
                return bytes(await answer.read())

        return await self._insist(fetch, writes=False)

    async def chat(self, message: str) -> Event:
        """Gathers the turn's `events`, over as many connections as that takes, and returns the last."""

        async def begin(url: str) -> None:
            self.events.clear()
            body = {"message": message, "request_id": self.request_id}
            await self._read(self._request("POST", f"{url}/chat/stream", json=body))

        async def resume(url: str) -> None:
            path = f"/chat/turns/{self.events[0].data['turn_id']}/stream"
            await self._read(self._request("GET", url + path, {"last-event-id": str(self.events[-1].number)}))

        await self._insist(begin, writes=True)
        while self.events[-1].kind not in ("done", "error"):
            self.turn += 1
            await self._insist(resume, writes=False)
        return self.events[-1]

    async def _read(self, request: Any) -> None:
        """It has succeeded if it brought any event."""
        known, fields = len(self.events), {}
        try:
            async with request as answer:
                await _require_success(answer)
                async for line in answer.content:
                    name, _, value = line.decode().rstrip("\n").partition(": ")
                    fields[name] = value
                    if line != b"\n" or "event" not in fields:
                        continue
                    data = json.loads(fields["data"])
                    if "id" not in fields:
                        raise _refusal(data["error"], data["message"])
                    self.events.append(Event(int(fields["id"]), fields["event"], data))
                    fields = {}
                    if self.is_unlucky and len(self.events) == known + 2:
                        return
        except (aiohttp.ClientError, TimeoutError, _Passing):
            if len(self.events) == known:
                raise
            self.retries["stream broken"] += 1
        if len(self.events) == known:
            raise _Passing("stream empty")

    def _request(self, method: str, url: str, headers: dict[str, str] | None = None, **options: Any) -> Any:
        headers = {"authorization": f"Bearer {self.bearer}", "accept-language": "en", **(headers or {})}
        return self.http.request(method, url, headers=headers, **options)

    async def _insist(self, attempt: Callable[[str], Awaitable[T]], *, writes: bool) -> T:
        loses_answer, failures = writes and self.is_unlucky, count()
        while True:
            try:
                answer = await attempt(self.urls[self.turn % len(self.urls)])
                if not loses_answer:
                    return answer
                loses_answer, cause = False, "answer dropped"
            except _Passing as passing:
                cause = str(passing)
            except (aiohttp.ClientError, TimeoutError):
                cause = "no connection"
            self.retries[cause] += 1
            self.turn += 1
            await asyncio.sleep(min(2, 0.3 * next(failures)))


def _refusal(code: str, message: str) -> Exception:
    return _Passing(code) if code in _PASSING else Wrong(f"was refused with {code}: {message}")


async def _require_success(answer: aiohttp.ClientResponse) -> None:
    if not answer.ok:
        body = await answer.json()
        raise _refusal(body["error"], body["message"])


async def _body(answer: aiohttp.ClientResponse) -> Any:
    await _require_success(answer)
    return await answer.json()
