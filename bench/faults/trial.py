"""One run: start, send jobs between faults, let things settle, and judge."""

import asyncio
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import aiohttp

from api.composition import make_runtime
from api.startup import prepare
from bench.faults.breaking import Breaker
from bench.faults.client import TIMEOUT, Client
from bench.faults.cluster import APIS, START_SECONDS, WORKERS, Cluster
from bench.faults.evidence import gather_evidence, unfinished
from bench.faults.jobs import KINDS, Errand
from bench.faults.model import Script
from bench.faults.plan import Fault, Job
from bench.faults.seeding import Cast, seed
from bench.faults.verdict import Account, Failed, Wrong, judge
from infra.stack.running import SERVICES

AT_ONCE = 120
SECONDS_BETWEEN_FAULTS = 2
# How long nothing may end before the run stops sending, and how long the rest has after the last fault.
SETTLE_SECONDS = 180
UNLUCKY_ONE_IN = 8
NAMED = 50


async def start(cluster: Cluster, jobs: Sequence[Job]) -> Cast:
    await _bring_up(cluster, SERVICES)
    runtime = make_runtime(cluster.settings)
    try:
        await prepare(runtime)
        await _bring_up(cluster, (*APIS, *WORKERS))
        async with asyncio.timeout(START_SECONDS):
            return await seed(runtime, jobs)
    finally:
        await runtime.close()


async def _bring_up(cluster: Cluster, names: Iterable[str]) -> None:
    nodes = [cluster.nodes[name] for name in names]
    for node in nodes:
        node.start()
    for node in nodes:
        await node.ready()


class Trial:
    def __init__(self, cluster: Cluster, script: Script, cast: Cast, *, request_ids: bool) -> None:
        self._cluster, self._script, self._cast, self._request_ids = cluster, script, cast, request_ids
        self._http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=TIMEOUT)
        self._errands: dict[asyncio.Task[None], Errand] = {}
        self._room = asyncio.Semaphore(AT_ONCE)
        self._is_calm = asyncio.Event()
        self._retries: Counter[str] = Counter()
        self._in_flight = 0
        self._struck: list[tuple[Fault, int]] = []
        self._stuck: list[str] = []
        self._began = time.monotonic()

    async def run(self, jobs: Sequence[Job], faults: Sequence[Fault]) -> dict[str, Any]:
        async with self._http:
            try:
                try:
                    await self._storm(jobs, faults)
                except* TimeoutError:
                    self._stuck.append("the run was cut short: no job ended, or a process did not come back")
                await self._settle()
            finally:
                for task in self._errands:
                    task.cancel()
                await asyncio.wait(self._errands)
        for task in self._errands:
            if not task.cancelled():
                task.result()
        return await self._report()

    async def _storm(self, jobs: Sequence[Job], faults: Sequence[Fault]) -> None:
        """Each fault follows its share of the jobs, so that it finds them at every stage."""
        rounds = max(1, len(faults))
        async with asyncio.TaskGroup() as tasks:
            breaker = Breaker(self._cluster, self._script, tasks)
            for place, fault in enumerate(faults or [None]):
                await breaker.recovered(fault)
                share = jobs[len(jobs) * place // rounds : len(jobs) * (place + 1) // rounds]
                for job in share:
                    await asyncio.sleep(SECONDS_BETWEEN_FAULTS / len(share))
                    await asyncio.wait_for(self._room.acquire(), SETTLE_SECONDS)
                    self._send(job)
                if fault:
                    self._say(f"{fault.verb} {fault.target}")
                    self._struck.append((fault, self._in_flight))
                    breaker.strike(fault)

    def _send(self, job: Job) -> None:
        client = Client(
            self._http,
            self._cluster.urls,
            self._cast.bearers[job.token],
            self._retries,
            turn=job.number // UNLUCKY_ONE_IN + job.number,
            is_unlucky=job.number % UNLUCKY_ONE_IN == 0,
            request_id=job.token if self._request_ids else None,
        )
        errand = Errand(Account(job), client, self._cast, self._await_calm)
        self._in_flight += 1
        self._errands[asyncio.create_task(self._do(errand))] = errand

    async def _do(self, errand: Errand) -> None:
        account = errand.account
        try:
            await KINDS[account.job.kind](errand)
        except Failed as failure:
            account.failure = str(failure)
        except Wrong as wrong:
            account.wrong = str(wrong)
        finally:
            self._leave()
        account.has_ended = True
        if trouble := account.failure or account.wrong:
            self._say(f"{account.name}: {trouble}")

    def _leave(self) -> None:
        self._in_flight -= 1
        self._room.release()

    async def _await_calm(self) -> None:
        self._leave()
        await self._is_calm.wait()
        self._in_flight += 1

    async def _settle(self) -> None:
        self._say("settling")
        self._is_calm.set()
        deadline = time.monotonic() + SETTLE_SECONDS
        await asyncio.wait(self._errands, timeout=SETTLE_SECONDS)
        while still_open := await unfinished(self._cluster.settings):
            if time.monotonic() > deadline:
                break
            await asyncio.sleep(1)
        self._stuck += still_open
        for errand in self._errands.values():
            await _check_file(errand)

    async def _report(self) -> dict[str, Any]:
        self._say("checking")
        for name, node in self._cluster.nodes.items():
            node.revive()
            self._stuck += [f"{name} {how}" for how in node.exits]
        accounts = [errand.account for errand in self._errands.values()]
        offenders = judge(accounts, await gather_evidence(self._cluster.settings, self._stuck))
        return {
            "jobs": len(accounts),
            "faults": len(self._struck),
            **{verdict: len(named) for verdict, named in offenders.items()},
            "offenders": {verdict: named[:NAMED] for verdict, named in offenders.items() if named},
            "jobs_by_kind": dict(Counter(account.job.kind for account in accounts)),
            "faults_by_kind": dict(Counter(fault.kind for fault, _ in self._struck)),
            "median_jobs_in_flight_at_a_fault": statistics.median_low([jobs for _, jobs in self._struck] or [0]),
            "client_retries": dict(self._retries),
            "seconds": round(time.monotonic() - self._began),
        }

    def _say(self, what: str) -> None:
        elapsed = time.monotonic() - self._began
        print(f"{elapsed:4.0f} s  {len(self._errands)} jobs, {self._in_flight} in flight: {what}", file=sys.stderr)


async def _check_file(errand: Errand) -> None:
    """What the store confirmed must have outlived its restarts."""
    if errand.account.file:
        path, content = errand.account.file
        with suppress(Wrong, TimeoutError):
            if await asyncio.wait_for(errand.client.download(path), 20) == content:
                return
        errand.account.wrong = "no longer has the file that was sent"
