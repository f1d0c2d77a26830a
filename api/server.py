"""The life of a long-running process, API or worker."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from api.schedules import keep_schedules
from api.startup import warm
from api.worker import running
from infra.temporal import Queue
from relevo.runtime import Runtime


@asynccontextmanager
async def serving(runtime: Runtime, queues: Collection[Queue]) -> AsyncIterator[asyncio.Event]:
    """Yields an event that SIGINT or SIGTERM sets."""
    await warm(runtime)
    await keep_schedules(runtime)
    async with running(runtime, queues):
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        # What start-up allocated stays for good, and walking it again would pause turns for 100 ms.
        gc.freeze()
        yield stop
