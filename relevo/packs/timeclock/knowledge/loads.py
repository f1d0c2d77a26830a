"""Loading an official text from a file or an address, which the workflow `LoadLaw` does."""

import asyncio
import tempfile
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import delete, func, select, update

from infra.errors import Invalid, Language, RateLimited, TooLarge, Unavailable
from infra.outbound import Leave, host_and_port, http_session
from infra.settings import Settings
from infra.temporal import Queue
from infra.text import checked_name, decoded
from relevo.actions.preview import Words
from relevo.documents.reasons import reason_of
from relevo.identity.actor import Actor
from relevo.identity.organisations import leave_for
from relevo.identity.rights import load_actor
from relevo.jobs.kind import JobKind, Rows, cancelled, job_rows
from relevo.outbox.service import is_lost, request_workflow
from relevo.packs.timeclock.access import MANAGE
from relevo.packs.timeclock.knowledge.articles import BOE_ID, read_law
from relevo.packs.timeclock.knowledge.library import keep_law
from relevo.packs.timeclock.knowledge.tables import LawLoad
from relevo.runtime import Runtime, Work

MAX_BYTES = 20 * 2**20
MAX_WAITING = 100
LISTED = 20
KEPT = timedelta(days=7)
FETCH_SECONDS = 120
RUNNING = LawLoad.outcome.is_(None) & LawLoad.failure.is_(None)
_INTERRUPTED = Unavailable("The load was interrupted. Load it again.", es="La carga se interrumpió. Repítela.")


async def load_file(work: Work, actor: Actor, name: str, content: bytes) -> LawLoad:
    actor.require(MANAGE)
    _check_size(len(content))
    return await _begin(work, actor, name, content=content)


async def load_address(work: Work, actor: Actor, wanted: str) -> LawLoad:
    """A BOE id, the address of a law's page at the BOE, or that of a file anywhere."""
    actor.require(MANAGE)
    wanted = checked_name(wanted, 2_000)
    url = address_of(wanted)
    # The rest of an address may hold a password or a token.
    name = wanted.upper() if BOE_ID.fullmatch(wanted) else url.partition("?")[0].rpartition("/")[2].rpartition("@")[2]
    return await _begin(work, actor, name, url=url)


def address_of(wanted: str) -> str:
    named = BOE_ID.search(wanted)
    if "://" in wanted and not (host_and_port(wanted)[0] in ("boe.es", "www.boe.es") and named):
        return wanted
    if not named:
        raise Invalid(
            "Give a BOE id, such as BOE-A-2015-11430, or an address that starts with https://.",
            es="Indica una referencia del BOE, como BOE-A-2015-11430, o una dirección que empiece por https://.",
        )
    return f"https://www.boe.es/buscar/pdf/{named[1]}/{named[0].upper()}-consolidado.pdf"


async def latest_loads(work: Work, actor: Actor) -> list[LawLoad]:
    actor.require(MANAGE)
    own = select(LawLoad).where(LawLoad.organisation_id == actor.organisation_id)
    return list(await work.db.scalars(own.order_by(LawLoad.created_at.desc()).limit(LISTED)))


async def run_load(runtime: Runtime, id: UUID) -> None:
    """One transaction keeps the text and ends the load, so an attempt that dies leaves nothing half done."""
    running = select(LawLoad.person_id, LawLoad.url, LawLoad.content).where(LawLoad.id == id, RUNNING)
    async with runtime.work() as work:
        if (load := (await work.db.execute(running)).first()) is None:
            return
        actor = await load_actor(work, load.person_id)
        actor.require(MANAGE)
        leave = await leave_for(work, actor)
    content = await _fetch(runtime.settings, leave, load.url) if load.url else load.content
    text = await asyncio.to_thread(read_law, await _markdown(runtime.settings, content))
    async with runtime.work() as work:
        if await work.db.scalar(running.with_for_update()):
            outcome = await keep_law(work, await load_actor(work, actor.id), text)
            await end_load(work, id, outcome={"en": outcome.en, "es": outcome.es})


async def end_load(work: Work, id: UUID, **how: dict[str, Any]) -> None:
    await work.db.execute(update(LawLoad).where(LawLoad.id == id, RUNNING).values(url=None, content=None, **how))


async def expire_loads(work: Work, now: datetime) -> int:
    await work.db.execute(delete(LawLoad).where(LawLoad.created_at < now - KEPT))
    lost = [id for id in (await work.db.scalars(select(LawLoad.id).where(RUNNING))).all() if await is_lost(work, id)]
    for id in lost:
        await end_load(work, id, failure=reason_of(_INTERRUPTED))
    return len(lost)


async def _begin(work: Work, actor: Actor, name: str, **source: str | bytes) -> LawLoad:
    own = LawLoad.organisation_id == actor.organisation_id
    if (await work.db.scalars(select(func.count()).where(own, RUNNING))).one() >= MAX_WAITING:
        raise RateLimited(
            f"{MAX_WAITING} texts are being loaded. Wait for them to finish.",
            es=f"Se están cargando {MAX_WAITING} textos. Espera a que terminen.",
        )
    name = checked_name(name[-200:].strip() or "—")
    load = LawLoad(id=uuid4(), organisation_id=actor.organisation_id, person_id=actor.id, name=name, **source)
    work.db.add(load)
    await request_workflow(work, actor.organisation_id, "LoadLaw", Queue.INGESTION, str(load.id), id=load.id)
    await work.db.flush()
    await work.db.refresh(load)
    return load


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge(
            f"The file is over {MAX_BYTES >> 20} MB. Load one law in each file.",
            es=f"El archivo supera los {MAX_BYTES >> 20} MB. Carga una norma en cada archivo.",
        )


async def _fetch(settings: Settings, leave: Leave, url: str) -> bytes:
    import aiohttp

    content, host = bytearray(), host_and_port(url)[0]
    try:
        async with asyncio.timeout(FETCH_SECONDS), http_session(settings, leave) as session, session.get(url) as got:
            got.raise_for_status()
            async for piece in got.content.iter_any():
                content += piece
                _check_size(len(content))
    # Not Unavailable, which would be retried for a quarter of an hour while someone waits.
    except (aiohttp.ClientError, TimeoutError, Unavailable) as error:
        status = f" (HTTP {error.status})" if isinstance(error, aiohttp.ClientResponseError) else ""
        raise Invalid(
            f"{host} did not give the text{status}. Check the id or address, or download the PDF and upload it.",
            es=f"{host} no entregó el texto{status}. Revisa la referencia o la dirección, o descarga el PDF y súbelo.",
        ) from None
    return bytes(content)


async def _markdown(settings: Settings, content: bytes) -> str:
    from relevo.converters.service import convert_whole

    if not content.startswith(b"%PDF"):
        return await asyncio.to_thread(decoded, content)
    with tempfile.NamedTemporaryFile(prefix="relevo-law-") as file:
        await asyncio.to_thread(Path(file.name).write_bytes, content)
        return (await convert_whole(settings, Path(file.name), "law.pdf")).markdown


def _jobs(organisation_id: int, language: Language) -> Rows:
    return job_rows(
        id=LawLoad.id,
        at=LawLoad.created_at,
        failed=LawLoad.failure.is_not(None),
        reason=LawLoad.failure[language].astext,
        person_id=LawLoad.person_id,
        name=LawLoad.name,
    ).where(LawLoad.organisation_id == organisation_id, LawLoad.outcome.is_(None))


async def _cancel(work: Work, _: Actor, id: str) -> None:
    await end_load(work, UUID(id), failure=reason_of(cancelled()))


LAW_LOADS = JobKind("timeclock_law", Words(en="Loading a law", es="Carga de una norma"), _jobs, _cancel)
