"""A one-tool turn through /chat/stream: a model with no latency calls `fetch`, then streams 100 tokens."""

import asyncio
import multiprocessing
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import orjson
import psutil

from bench.harness import Bench, Product
from relevo.search.service import search
from tests.support.processes import free_port
from tests.support.scripted_model import ScriptedModel, call, say

TOKENS = [f"word{number} " for number in range(100)]


async def measure(bench: Bench, turns: int = 100, users: int = 30, seconds: float = 10) -> dict[str, Any]:
    with scripted_model() as url:
        async with bench.product(model="scripted", model_url=url) as product:
            passage = await one_passage(bench, product)
            alone = [await timed_turn(product, passage) for _ in range(turns + 20)][20:]
            server = psutil.Process(product.pid)
            cpu_before, began = sum(server.cpu_times()[:2]), time.perf_counter()
            per_user = await asyncio.gather(*(_user(product, passage, began + seconds) for _ in range(users)))
            elapsed, cpu = time.perf_counter() - began, sum(server.cpu_times()[:2]) - cpu_before
    loaded = [timing for timings in per_user for timing in timings if timing]
    return {
        "first_text_ms": _median(alone, 0),
        "first_text_p95_ms": round(statistics.quantiles([first for first, _ in alone], n=20)[-1] * 1000, 1),
        "done_ms": _median(alone, 1),
        "users": users,
        "turns_per_second": round(len(loaded) / elapsed, 1),
        "failed": sum(map(len, per_user)) - len(loaded),
        "first_text_under_load_ms": _median(loaded, 0),
        "server_cpu_ms_per_turn": round(cpu / len(loaded) * 1000, 1),
    }


def _median(timings: list[tuple[float, float]], which: int) -> float:
    return round(statistics.median(timing[which] for timing in timings) * 1000, 1)


async def one_passage(bench: Bench, product: Product) -> str:
    document = bench.folder / "returns.md"
    document.write_text("# Returns\n\nA customer can return goods for 45 days.")
    await product.processes.run("docs", "load", document, "--area", "general")
    async with product.runtime.work() as work:
        return (await search(work, product.admin, "returns"))[0].id


async def _user(product: Product, passage: str, deadline: float) -> list[tuple[float, float] | None]:
    timings: list[tuple[float, float] | None] = []
    while time.perf_counter() < deadline:
        try:
            timings.append(await timed_turn(product, passage))
        except Exception:
            timings.append(None)
    return timings


async def timed_turn(product: Product, passage: str) -> tuple[float, float]:
    """Seconds to the first text and to the end. Each turn is a new conversation, and its answer is checked."""
    began, first, text, kind = time.perf_counter(), 0.0, "", b""
    async with product.http.post("/chat/stream", json={"message": passage}, raise_for_status=True) as response:
        async for line in response.content:
            if line.startswith(b"event: "):
                kind = line[7:].strip()
            elif line.startswith(b"data: ") and kind == b"delta":
                first = first or time.perf_counter() - began
                text += orjson.loads(line[6:])["content"]
    if kind != b"done" or not text.startswith("".join(TOKENS)) or not text.endswith("Returns"):
        raise RuntimeError(f"The turn ended with {kind!r} and the text {text!r}")
    return first, time.perf_counter() - began


@contextmanager
def scripted_model() -> Iterator[str]:
    port = free_port()
    process = multiprocessing.get_context("spawn").Process(target=_serve_model, args=(port,), daemon=True)
    process.start()
    try:
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()


def _serve_model(port: int) -> None:
    answer = say(*TOKENS)

    def respond(request: dict[str, Any]) -> Any:
        last = request["messages"][-1]
        return answer if last["role"] == "tool" else call("fetch", id=last["content"])

    with ScriptedModel(port=port, record=False) as model:
        model.respond = respond
        time.sleep(3600)
