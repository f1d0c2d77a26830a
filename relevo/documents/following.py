"""Watching work that goes on in a worker."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from relevo.identity.actor import Actor
from relevo.identity.rights import refresh_actor, rights_topic
from relevo.runtime import Runtime, Work

T = TypeVar("T")

QUIET_SECONDS = 3


async def follow(
    runtime: Runtime,
    actor: Actor,
    topic: str,
    read: Callable[[Work, Actor], Awaitable[list[T]]],
    is_open: Callable[[T], bool],
) -> AsyncGenerator[list[T], None]:
    """Yields the items whenever they may have changed, and every few seconds, until all have ended."""
    with runtime.signals.watch(topic, rights_topic(actor.organisation_id)) as inbox:
        while True:
            began = time.monotonic()
            async with runtime.work(atomic=False) as work:
                items = await read(work, await refresh_actor(work, actor))
            reading = time.monotonic() - began
            yield items
            if not any(map(is_open, items)):
                return
            # Thousands of items take a while to read, and watching them must not slow them down.
            await asyncio.sleep(min(QUIET_SECONDS, 4 * reading))
            with suppress(TimeoutError):
                await asyncio.wait_for(inbox.get(), QUIET_SECONDS)
            while not inbox.empty():
                inbox.get_nowait()
