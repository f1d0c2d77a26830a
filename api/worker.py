"""Runs Temporal workers, and the outbox's sweep, inside a process."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta

from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from activities.interceptor import ActivityRules
from api.composition import queue_work
from infra.temporal import Queue
from relevo.outbox.service import keep_sweeping
from relevo.runtime import Runtime

# Activities at once, per process. A chat's or an agent's step mostly waits for the model; the others use the processor.
SLOTS = {Queue.CHAT: 1000, Queue.INGESTION: 8, Queue.BACKGROUND: 16, Queue.AGENTS: 64}


@asynccontextmanager
async def running(runtime: Runtime, queues: Collection[Queue], *, drain: float = 10) -> AsyncIterator[None]:
    """On leaving, activities have `drain` seconds to finish. Another worker repeats those that don't."""
    runtime.signals.start()
    sweeping = asyncio.create_task(keep_sweeping(runtime))
    async with AsyncExitStack() as stack:
        stack.push_async_callback(asyncio.wait, [sweeping])
        stack.callback(sweeping.cancel)
        for queue in queues:
            await stack.enter_async_context(await _worker(runtime, queue, drain))
        yield


async def _worker(runtime: Runtime, queue: Queue, drain: float) -> Worker:
    work = queue_work()[queue]
    return Worker(
        await runtime.temporal(),
        task_queue=queue.of(runtime.settings),
        workflows=list(work),
        activities=[
            method
            for make in dict.fromkeys(work.values())
            for name, method in inspect.getmembers(make(runtime), inspect.ismethod)
            if not name.startswith("_")
        ],
        interceptors=[ActivityRules()],
        max_concurrent_activities=SLOTS[queue],
        max_concurrent_local_activities=SLOTS[queue],
        # Each open poll of a worker that freezes swallows one task until it times out, so there are few.
        activity_task_poller_behavior=PollerBehaviorSimpleMaximum(1),
        workflow_task_poller_behavior=PollerBehaviorSimpleMaximum(2),
        # The default would beat at 80% of the time-out, which a busy machine can miss.
        max_heartbeat_throttle_interval=timedelta(seconds=2),
        # How long a workflow waits for the worker that has it cached, which may be dead.
        sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
        graceful_shutdown_timeout=timedelta(seconds=drain),
    )
