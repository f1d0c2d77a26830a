"""Adding, running and removing syncs."""

from collections.abc import AsyncGenerator
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import UUID, uuid4

from sqlalchemy import Select, delete, func, select, update
from sqlalchemy.exc import IntegrityError

from infra.errors import Conflict, Invalid, NotFound
from infra.sealing import seal
from infra.signals import announcement
from infra.temporal import Queue
from infra.text import storable
from relevo.audit.service import record
from relevo.conversions import review
from relevo.conversions.tables import UNDER_WAY, Conversion
from relevo.documents.access import DOCS_MANAGE, check_area
from relevo.documents.drafts import named_area
from relevo.documents.following import follow
from relevo.identity.actor import Actor
from relevo.identity.organisations import leave_for
from relevo.identity.permissions import known_areas
from relevo.identity.tables import Person
from relevo.outbox.service import request_workflow
from relevo.paging import MAX_PAGE, Page, page_of
from relevo.runtime import Runtime, Work
from relevo.syncs.places import Folder, Place
from relevo.syncs.retirement import hold, retire_orphans
from relevo.syncs.tables import FileState, Sync, SyncFile

# Housekeeping, which starts them, runs this often.
SHORTEST_MINUTES = 5
LONGEST_MINUTES = 60 * 24 * 31
MAX_TEXT_CHARACTERS = 500


@dataclass(frozen=True)
class NewSync:
    """The last four are for S3. With no `endpoint` it is Amazon's, and with no keys the bucket must be public."""

    location: str
    area: str
    every_minutes: int = 60
    endpoint: str | None = None
    region: str | None = None
    access_key: str | None = None
    secret_key: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Tally:
    owner: str
    files: int
    failed: int
    under_way: int


async def add_sync(work: Work, actor: Actor, new: NewSync) -> Sync:
    """It runs at once, and from then on with the rights that the actor has at the time."""
    actor.require(DOCS_MANAGE)
    sync = _described(work, actor, new)
    check_area(actor, sync.area, await known_areas(work, actor.organisation_id))
    async with await place_of(work, actor, sync) as place:
        await place.check()
    work.db.add(sync)
    try:
        await work.db.flush()
    except IntegrityError:
        raise Conflict("That place is already synced.", es="Esa ubicación ya se sincroniza.") from None
    await record(work, actor, "sync.add", sync.location, {"area": sync.area, "endpoint": sync.endpoint})
    await start_run(work, sync, datetime.now(UTC))
    await work.db.flush()
    await work.db.refresh(sync)
    return sync


def _described(work: Work, actor: Actor, new: NewSync) -> Sync:
    location, endpoint, region, key, secret = texts = [
        storable(text or "").strip()
        for text in (new.location, new.endpoint, new.region, new.access_key, new.secret_key)
    ]
    if not SHORTEST_MINUTES <= new.every_minutes <= LONGEST_MINUTES:
        raise Invalid(
            f"A sync runs every {SHORTEST_MINUTES} to {LONGEST_MINUTES} minutes.",
            es=f"Una sincronización se repite cada {SHORTEST_MINUTES} a {LONGEST_MINUTES} minutos.",
        )
    if max(map(len, texts)) > MAX_TEXT_CHARACTERS:
        raise Invalid(
            f"A value is longer than {MAX_TEXT_CHARACTERS} characters.",
            es=f"Un valor supera los {MAX_TEXT_CHARACTERS} caracteres.",
        )
    sync = Sync(
        id=uuid4(),
        organisation_id=actor.organisation_id,
        owner_id=actor.id,
        area=named_area(new.area),
        every_minutes=new.every_minutes,
    )
    if not location.lower().startswith("s3://"):
        if not Path(location).is_absolute():
            raise Invalid(
                "Give a folder's full path, or s3://bucket/prefix.",
                es="Indica la ruta completa de una carpeta, o s3://bucket/prefijo.",
            )
        sync.location, sync.endpoint, sync.region = str(Path(location)), "", ""
        return sync
    from relevo.syncs.buckets import bucket_and_prefix, secret_purpose

    if bool(key) != bool(secret) or "@" in endpoint:
        raise Invalid(
            "Give both the access key and the secret key, or neither, and none in the address.",
            es="Indica la clave de acceso y la secreta, o ninguna, y no las pongas en la dirección.",
        )
    sync.location, sync.region = "s3://{}/{}".format(*bucket_and_prefix(location)), region or "us-east-1"
    sync.endpoint = endpoint.rstrip("/") or f"https://s3.{sync.region}.amazonaws.com"
    if secret:
        sync.access_key, sync.sealed_secret = key, seal(work.runtime.settings, secret.encode(), secret_purpose(sync))
    return sync


async def place_of(work: Work, owner: Actor, sync: Sync) -> AbstractAsyncContextManager[Place]:
    leave = await leave_for(work, owner)
    if not sync.endpoint:
        return nullcontext(Folder(work.runtime.settings, leave, sync.location))
    # Imported here, so that commands that reach no bucket don't load an HTTP client.
    from relevo.syncs.buckets import open_bucket

    return open_bucket(work.runtime.settings, leave, sync)


def _visible(actor: Actor) -> Select[Sync]:
    actor.require(DOCS_MANAGE)
    own = select(Sync).where(Sync.organisation_id == actor.organisation_id)
    return own if actor.areas is None else own.where(Sync.area.in_(actor.areas))


async def list_syncs(work: Work, actor: Actor, first: int = MAX_PAGE, after: str | None = None) -> Page[Sync]:
    return await page_of(work, _visible(actor), [Sync.created_at, Sync.id], first, after)


async def get_sync(work: Work, actor: Actor, id: UUID, *, lock: bool = False) -> Sync:
    one = _visible(actor).where(Sync.id == id)
    if (sync := await work.db.scalar(one.with_for_update() if lock else one)) is None:
        raise no_such_sync()
    return sync


def no_such_sync() -> NotFound:
    return NotFound("There is no such sync.", es="No existe esa sincronización.")


async def list_notes(
    work: Work, actor: Actor, id: UUID, first: int = MAX_PAGE, after: str | None = None
) -> Page[SyncFile]:
    """The files that failed, or were loaded with a warning."""
    sync = await get_sync(work, actor, id)
    noted = select(SyncFile).where(SyncFile.sync_id == sync.id, SyncFile.note.is_not(None))
    return await page_of(work, noted, [SyncFile.path], first, after)


async def tallies(work: Work, ids: list[UUID]) -> dict[UUID, Tally]:
    files = func.count(SyncFile.path)
    rows = await work.db.execute(
        select(
            Sync.id,
            Person.name,
            files,
            files.filter(SyncFile.state == FileState.FAILED),
            files.filter(SyncFile.state.in_([FileState.CHANGED, FileState.LOADING])),
        )
        .join_from(Sync, Person)
        .outerjoin(SyncFile)
        .where(Sync.id.in_(ids))
        .group_by(Sync.id, Person.name)
    )
    return {id_: Tally(owner, count, failed, under_way) for id_, owner, count, failed, under_way in rows}


async def run_sync(work: Work, actor: Actor, id: UUID) -> Sync:
    """Unlike a scheduled run, it also tries again the files that could not be converted."""
    sync = await get_sync(work, actor, id, lock=True)
    if sync.run_id is None:
        failed = (SyncFile.sync_id == id) & (SyncFile.state == FileState.FAILED)
        await work.db.execute(update(SyncFile).where(failed).values(stamp=""))
        await record(work, actor, "sync.run", sync.location)
        await start_run(work, sync, datetime.now(UTC))
    return sync


async def start_run(work: Work, sync: Sync, now: datetime) -> None:
    sync.run_id = await request_workflow(work, sync.organisation_id, "RunSync", Queue.INGESTION, str(sync.id))
    sync.loaded, sync.retired, sync.failure = 0, 0, None
    sync.next_run_at = now + timedelta(minutes=sync.every_minutes)


async def remove_sync(work: Work, actor: Actor, id: UUID, *, retire: bool = False) -> int:
    """Its documents stay, unless `retire`. Returns how many were retired."""
    sync = await get_sync(work, actor, id, lock=True)
    files = select(SyncFile.conversion_id).where(SyncFile.sync_id == id)
    # Locked first and removed last, which is the order in which a conversion that ends takes its locks.
    conversions = (await work.db.scalars(select(Conversion).where(Conversion.id.in_(files)).with_for_update())).all()
    retired = 0
    if retire:
        await hold(work, id, [conversion.document_id for conversion in conversions if conversion.document_id])
        await work.db.execute(delete(SyncFile).where(SyncFile.sync_id == id))
        while count := await retire_orphans(work, actor, sync):
            retired += count
    await review.remove(work, [conversion for conversion in conversions if conversion.stage in UNDER_WAY])
    await record(work, actor, "sync.remove", sync.location, {"retired": retired})
    await work.db.delete(sync)
    return retired


def _topic(id: UUID) -> str:
    return f"sync:{id}"


async def announce(work: Work, id: UUID) -> None:
    await work.db.execute(select(announcement(_topic(id))))


def follow_sync(runtime: Runtime, actor: Actor, id: UUID) -> AsyncGenerator[list[tuple[Sync, Tally]], None]:
    async def read(work: Work, current: Actor) -> list[tuple[Sync, Tally]]:
        return [(await get_sync(work, current, id), (await tallies(work, [id]))[id])]

    return follow(runtime, actor, _topic(id), read, lambda found: found[0].run_id is not None)
