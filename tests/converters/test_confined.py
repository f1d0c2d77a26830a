import asyncio
import os
import sys
from pathlib import Path

import pytest

from infra import confined
from infra.errors import Invalid

MODULE = "tests.converters.misbehaving"
LIMITS = confined.Limits(cpu_seconds=20, memory_mb=256)


async def call(function, *arguments, limits=LIMITS):
    return await confined.call(f"{MODULE}:{function}", *arguments, limits=limits)


@pytest.fixture
async def listener():
    connections = asyncio.Queue()
    server = await asyncio.start_server(lambda *streams: connections.put_nowait(streams), "127.0.0.1", 0)
    yield server.sockets[0].getsockname()[1], connections
    server.close()


async def test_each_call_is_a_fresh_low_priority_child_without_secrets(monkeypatch):
    monkeypatch.setenv("RELEVO_MODEL_KEY", "secret")
    first, second = await asyncio.gather(call("facts", "uno"), call("facts", "dos"))
    assert (first["seen"], second["seen"]) == (["uno"], ["dos"])
    assert first["nursery"] == second["nursery"]
    assert first["niceness"] == min(19, os.nice(0) + confined.NICENESS)
    assert "RELEVO_MODEL_KEY" not in first["environment"]


async def test_each_way_of_failing_is_told_apart_and_harms_no_later_call():
    with pytest.raises(Invalid) as refusal:
        await call("refuse")
    assert refusal.value.es == "Que no."
    with pytest.raises(confined.OutOfTime):
        await call("spin", limits=confined.Limits(1, 256))
    with pytest.raises(confined.OutOfMemory):
        await call("swell")
    with pytest.raises(confined.Stopped, match="signal 11"):
        await call("crash")
    assert (await call("facts", "uno"))["seen"] == ["uno"]


async def ends(connections, stop):
    reader, writer = await connections.get()
    await reader.readline()
    stop()
    async with asyncio.timeout(30):
        rest = await reader.read()
    writer.close()
    return rest == b""


async def test_cancelling_kills_the_child_and_what_it_started(listener):
    port, connections = listener
    assert await ends(connections, asyncio.create_task(call("hang", port)).cancel)


async def test_the_child_dies_with_a_caller_that_is_killed(listener):
    port, connections = listener
    code = f"import asyncio; from infra.confined import *; asyncio.run(call('{MODULE}:hang', {port}, limits={LIMITS}))"
    caller = await asyncio.create_subprocess_exec(sys.executable, "-c", code, cwd=Path(__file__).parents[2])
    assert await ends(connections, caller.kill)
    await caller.wait()
