"""Many agents fall due in one minute, each with a SQL call and a mail, while one person chats without a pause."""

import asyncio
import statistics
import time
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from typing import Any

import psutil
from sqlalchemy import func, select

from bench.harness import Bench, Product
from bench.turn import one_passage, scripted_model, timed_turn
from relevo.agents import service
from relevo.agents.tables import AgentRun, RunStatus
from relevo.identity.people import create_person
from relevo.identity.rights import load_actor
from tests.agents.desk import demo_agent
from tests.support.mail import Mailbox
from tests.support.sql import drop_local_demo

# Below the limit of notices that one person gets in an hour.
PER_OWNER = 20
STEPS = [
    {"call": "late_deliveries", "arguments": {"promised_from": "today-30"}},
    {"only_if": "row_count > 0", "notify": "{row_count} late deliveries", "message": "{rows}"},
]


async def measure(bench: Bench, agents: int = 500, pause: float = 0.25) -> dict[str, Any]:
    with scripted_model() as url:
        async with (
            Mailbox() as mailbox,
            bench.product(model="scripted", model_url=url, **mailbox.settings) as product,
            AsyncExitStack() as stack,
        ):
            stack.callback(drop_local_demo, product.runtime.settings)
            passage = await one_passage(bench, product)
            await demo_agent(product.runtime, product.admin)
            alone = [(await timed_turn(product, passage))[0] for _ in range(30)][10:]
            due = await _schedule(product, agents)
            await asyncio.sleep((due - datetime.now(UTC)).total_seconds())
            server, began, firsts = psutil.Process(product.pid), time.perf_counter(), []
            cpu_before = sum(server.cpu_times()[:2])
            async with asyncio.timeout(300 + 3 * agents):
                while sum((ended := await _ended(product)).values()) < agents:
                    firsts.append((await timed_turn(product, passage))[0])
                    await asyncio.sleep(pause)
            elapsed, cpu = time.perf_counter() - began, sum(server.cpu_times()[:2]) - cpu_before
            mails = await mailbox.wait_for(ended.get(RunStatus.DELIVERED, 0))
    return {
        "runs": ended,
        "mails": len(mails),
        "seconds": round(elapsed),
        "turns": len(firsts),
        "first_text_alone_ms": round(statistics.median(alone) * 1000),
        "first_text_ms": round(statistics.median(firsts) * 1000),
        "first_text_p95_ms": round(statistics.quantiles(firsts, n=20)[-1] * 1000),
        "server_cpu_share": round(cpu / elapsed, 2),
    }


async def _schedule(product: Product, count: int) -> datetime:
    """Returns the minute in which all are due."""
    runtime = product.runtime
    due = (datetime.now(UTC) + timedelta(seconds=70 + count / 5)).replace(second=0, microsecond=0)
    for first in range(0, count, PER_OWNER):
        async with runtime.work() as work:
            email = f"owner{first}@example.com"
            person = await create_person(work, product.admin, email=email, name="Owner", password=None, role="admin")
            timing = {"schedule": f"daily {due:%H:%M}", "time_zone": "UTC"}
            given = [{"name": f"a{n}", "steps": STEPS, **timing} for n in range(first, min(count, first + PER_OWNER))]
            await service.apply(work, await load_actor(work, person.id), given)
        await runtime.settled()
    if datetime.now(UTC) > due:
        raise RuntimeError("The machine was too slow to create the schedules before they fell due.")
    return due


async def _ended(product: Product) -> dict[str, int]:
    counts = select(AgentRun.status, func.count()).where(AgentRun.status != RunStatus.RUNNING).group_by(AgentRun.status)
    async with product.runtime.work(atomic=False) as work:
        return dict((await work.db.execute(counts)).all())
