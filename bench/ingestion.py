"""Times `relevo docs load` on a PDF and on many small files, and converts the PDF again while its worker is killed."""

import asyncio
import random
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import func, select

from bench.harness import Bench, Product
from relevo.conversions.intake import convert
from relevo.conversions.review import follow_conversions, markdown_of
from relevo.conversions.tables import Stage
from relevo.documents.header import read_markdown
from relevo.documents.library import download, list_documents
from relevo.documents.tables import Document, State

KILLS = 3
_WORDS = [
    "el",
    "la",
    "de",
    "un",
    "con",
    "para",
    "plazo",
    "cliente",
    "pedido",
    "muelle",
    "factura",
    "contrato",
    "días",
    "entrega",
    "almacén",
    "palé",
    "ruta",
    "norma",
    "devolución",
    "precio",
    "calidad",
    "turno",
    "informe",
    "proveedor",
    "revisa",
    "firma",
    "recibe",
    "anota",
    "aprueba",
    "dentro",
    "después",
    "cada",
]


async def measure(bench: Bench, pdf: Path | None = None, files: int = 418, kind: str = "md") -> dict[str, Any]:
    """`kind` is the small files' extension: md, or txt to have each one converted."""
    figures: dict[str, Any] = {}
    if pdf:
        pdf = await asyncio.to_thread(pdf.resolve)
        async with bench.product() as product:
            figures["pdf"] = await _load(product, pdf, 1)
            figures["killed"] = await _convert_with_kills(product, pdf)
    if files:
        async with bench.product() as product:
            figures["small_files"] = await _load(product, _small_files(bench.folder / "small", files, kind), files)
    return figures


def _small_files(folder: Path, count: int, kind: str) -> Path:
    folder.mkdir()
    chance = random.Random(1)
    for number in range(count):
        sentences = (" ".join(chance.choices(_WORDS, k=18)).capitalize() + "." for _ in range(6))
        (folder / f"nota-{number}.{kind}").write_text(f"Nota {number}\n\n{' '.join(sentences)}\n")
    return folder


async def _load(product: Product, path: Path, count: int) -> dict[str, Any]:
    """From the moment the command is started. The processor time is that of the server and its parsers."""
    searchable = select(func.count()).where(Document.state == State.CURRENT)
    began, used = time.perf_counter(), _cpu_seconds(product.pid)
    loading = asyncio.create_task(product.processes.run("docs", "load", path, "--area", "general", "--json"))
    while not loading.done():
        async with product.runtime.work(atomic=False) as work:
            if await work.db.scalar(searchable) == count:
                break
        await asyncio.sleep(0.1)
    by_words, used_for_words = time.perf_counter() - began, _cpu_seconds(product.pid) - used
    report = (await loading).json
    embedded = time.perf_counter() - began
    return {
        "files": report["loaded"],
        "passages": sum(file["passages"] for file in report["files"]),
        "searchable_by_words_s": round(by_words, 1),
        "searchable_by_words_cpu_s": round(used_for_words, 1),
        "wholly_embedded_s": round(embedded, 1),
        "wholly_embedded_cpu_s": round(_cpu_seconds(product.pid) - used, 1),
    }


def _cpu_seconds(pid: int) -> float:
    server = psutil.Process(pid)
    total = 0.0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


async def _convert_with_kills(product: Product, pdf: Path) -> dict[str, Any]:
    """Kills a worker at each quarter of the pages, and compares the text with what was loaded undisturbed."""
    runtime, admin = product.runtime, product.admin
    async with runtime.work() as work:
        (document,) = (await list_documents(work, admin)).items
        _, undisturbed = read_markdown(
            await runtime.storage.get((await download(work, admin, document.code, "md")).key)
        )
    psutil.Process(product.pid).send_signal(signal.SIGKILL)
    id_ = (await convert(runtime, admin, pdf.name, pdf, reviewed=True)).conversion_id
    assert id_
    worker = await product.processes.start("worker", "--queue", "ingestion")
    killed_at: list[int] = []
    async for (conversion,) in follow_conversions(runtime, admin, [id_]):
        due = (conversion.pages or 0) * (len(killed_at) + 1) / (KILLS + 1)
        if len(killed_at) < KILLS and conversion.stage == Stage.CONVERTING and 0 < due <= conversion.pages_done:
            worker.kill()
            await worker.wait()
            killed_at.append(conversion.pages_done)
            worker = await product.processes.start("worker", "--queue", "ingestion")
    async with runtime.work() as work:
        disturbed = (await markdown_of(work, [id_]))[id_] or ""
    return {
        "pages": conversion.pages,
        "killed_at_pages": killed_at,
        "bytes": len(disturbed.encode()),
        "byte_identical": disturbed == undisturbed.lstrip("\n"),
    }
