"""The steps of one run. All progress is in Postgres, so each can be repeated."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from sqlalchemy import Text, any_, delete, func, literal, select
from sqlalchemy.dialects.postgresql import ARRAY, insert

from infra.errors import Forbidden, Invalid, RelevoError, TooLarge, Unauthenticated, Unavailable
from relevo.conversions.tables import UNDER_WAY, Conversion
from relevo.documents.access import DOCS_MANAGE, check_area
from relevo.documents.folders import BATCH_BYTES, BATCH_FILES, Claims, Found, load_files
from relevo.documents.reasons import reason_of
from relevo.documents.submission import Submitted
from relevo.documents.tables import Document, DocumentJob, Status
from relevo.identity.actor import Actor
from relevo.identity.permissions import known_areas
from relevo.identity.rights import load_actor
from relevo.notices.failures import sync_ended
from relevo.runtime import Runtime, Work
from relevo.syncs.places import Place
from relevo.syncs.retirement import hold, retire_orphans
from relevo.syncs.rules import compare
from relevo.syncs.service import announce, no_such_sync, place_of
from relevo.syncs.tables import FileState, Sync, SyncFile

_CANCELLED = RelevoError("Its conversion was cancelled.", es="Su conversión se canceló.")


async def look(runtime: Runtime, id: UUID) -> None:
    """Notes which files have changed, and forgets those that are gone."""
    _, opening = await _open(runtime, id)
    async with opening as place:
        listing = await place.list()
    async with runtime.work() as work:
        await _lock(work, id)
        own = SyncFile.sync_id == id
        rows = (await work.db.execute(select(SyncFile.path, SyncFile.stamp, SyncFile.document_id).where(own))).all()
        known, loaded = {row.path: row.stamp for row in rows}, [row.path for row in rows if row.document_id]
        changed, gone = await asyncio.to_thread(compare, known, listing, loaded)
        await work.db.execute(delete(SyncFile).where(own, SyncFile.path == any_(literal(gone, ARRAY(Text)))))
        news = [{**vars(file), "state": FileState.CHANGED, "note": None} for file in changed] + [
            {"path": path, "pdf": None, "stamp": "", "state": FileState.FAILED, "note": reason_of(error)}
            for path, error in listing.problems.items()
        ]
        if news:
            adding = insert(SyncFile)
            renewed = {name: adding.excluded[name] for name in ("pdf", "stamp", "state", "note")}
            upsert = adding.on_conflict_do_update(index_elements=["sync_id", "path"], set_=renewed)
            await work.db.execute(upsert, [{**row, "sync_id": id} for row in news])
        await announce(work, id)


async def load_some(runtime: Runtime, id: UUID) -> bool:
    """Hands in a batch of the changed files, and says whether there were any."""
    (sync, owner), opening = await _open(runtime, id)
    async with runtime.work(atomic=False) as work:
        changed = select(SyncFile).where(SyncFile.sync_id == id, SyncFile.state == FileState.CHANGED)
        files = (await work.db.scalars(changed.order_by(SyncFile.path).limit(BATCH_FILES))).all()
        if not files:
            return False
        claims = await _claims(work, id)
    async with opening as place:
        found, outcomes = await _fetch(place, files)
        outcomes |= await load_files(runtime, owner, found, sync.area, claims)
    async with runtime.work() as work:
        await _lock(work, id)
        for file in files:
            if outcome := outcomes.get(Path(file.path)):
                work.db.add(file)
                file.state, file.coming_id = FileState.LOADING, outcome.document_id
                file.conversion_id, file.job_id = outcome.conversion_id, outcome.job_id
                if outcome.error:
                    _fail(file, reason_of(outcome.error), again=not isinstance(outcome.error, TooLarge))
    await settle(runtime, id)
    return True


async def settle(runtime: Runtime, id: UUID) -> bool:
    """Records what became of the files handed in, and says whether any are not searchable yet."""
    async with runtime.work() as work:
        sync = await _lock(work, id)
        rows = await work.db.execute(
            select(SyncFile, Conversion, DocumentJob)
            .outerjoin(Conversion, Conversion.id == SyncFile.conversion_id)
            .outerjoin(DocumentJob, DocumentJob.id == func.coalesce(SyncFile.job_id, Conversion.job_id))
            .where(
                SyncFile.sync_id == id,
                SyncFile.state == FileState.LOADING,
                func.coalesce(Conversion.stage, "").not_in(UNDER_WAY),
            )
        )
        held = []
        for file, conversion, job in rows.all():
            if document_id := (conversion.document_id if conversion else file.coming_id):
                held.append(document_id)
            if conversion and conversion.failure:
                _fail(file, conversion.failure, again=conversion.failure["code"] not in (Invalid.code, TooLarge.code))
            elif document_id is None:
                _fail(file, reason_of(_CANCELLED), again=True)
            elif job and job.status == Status.FAILED:
                _fail(file, {"en": job.reason, "es": job.reason_es}, again=True)
            elif not job or job.status != Status.QUEUED:
                file.state, file.document_id, file.note = FileState.LOADED, document_id, _warnings(conversion)
                sync.loaded += job is not None
        await hold(work, id, held)
        await announce(work, id)
        loading = select(SyncFile.path).where(SyncFile.sync_id == id, SyncFile.state == FileState.LOADING)
        return bool(await work.db.scalar(select(loading.exists())))


async def retire_some(runtime: Runtime, id: UUID) -> bool:
    async with runtime.work() as work:
        sync = await _lock(work, id)
        retired = await retire_orphans(work, await _owner(work, sync), sync)
        sync.retired += retired
        return bool(retired)


async def end(work: Work, id: UUID, failure: dict[str, Any] | None) -> None:
    if sync := await work.db.get(Sync, id, with_for_update=True):
        sync.run_id, sync.ran_at, sync.failure = None, datetime.now(UTC), failure
        await sync_ended(work, sync, failure)
        await announce(work, id)


async def _lock(work: Work, id: UUID) -> Sync:
    if (sync := await work.db.get(Sync, id, with_for_update=True)) is None:
        raise no_such_sync()
    return sync


async def _open(runtime: Runtime, id: UUID) -> tuple[tuple[Sync, Actor], AbstractAsyncContextManager[Place]]:
    async with runtime.work() as work:
        sync = await _lock(work, id)
        owner = await _owner(work, sync)
        return (sync, owner), await place_of(work, owner, sync)


async def _owner(work: Work, sync: Sync) -> Actor:
    try:
        owner = await load_actor(work, sync.owner_id)
        owner.require(DOCS_MANAGE)
        check_area(owner, sync.area, await known_areas(work, sync.organisation_id))
    except (Unauthenticated, Forbidden):
        raise Forbidden(
            f"Its owner can no longer manage the documents of {sync.area}. Remove the sync and add it again.",
            es=f"Su responsable ya no puede gestionar los documentos de {sync.area}. Elimínala y vuelve a añadirla.",
        ) from None
    return owner


async def _claims(work: Work, id: UUID) -> Claims:
    """The codes that the sync's other files have in their headers."""
    rows = await work.db.execute(
        select(Document.family, Document.number, SyncFile.path)
        .join(SyncFile, Document.id == func.coalesce(SyncFile.coming_id, SyncFile.document_id))
        .where(SyncFile.sync_id == id, SyncFile.state != FileState.CHANGED, Document.origin.is_(None))
    )
    return {(family, number): Path(path) for family, number, path in rows}


async def _fetch(place: Place, files: Sequence[SyncFile]) -> tuple[list[Found], dict[Path, Submitted]]:
    """As many as make a batch."""
    found, failed, size = [], {}, 0
    for file in files:
        try:
            path, pdf = await place.fetch(file.path), await place.fetch(file.pdf) if file.pdf else None
        except Unavailable:
            raise
        except RelevoError as error:
            failed[Path(file.path)] = Submitted("", error=error)
            continue
        found.append(Found(Path(file.path), path, place.folder_of(file.path), pdf))
        if (size := size + sum(part.stat().st_size for part in (path, pdf) if part and part.exists())) >= BATCH_BYTES:
            break
    return found, failed


def _fail(file: SyncFile, note: dict[str, Any], *, again: bool) -> None:
    """Its last good version goes on serving. With `again`, the next run tries it even if it has not changed."""
    file.state, file.note, file.coming_id = FileState.FAILED, note, None
    file.stamp = "" if again else file.stamp


def _warnings(conversion: Conversion | None) -> dict[str, str] | None:
    if not conversion or not conversion.warnings:
        return None
    return {language: " ".join(warning[language] for warning in conversion.warnings) for language in ("en", "es")}
