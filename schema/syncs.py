from datetime import datetime
from functools import partial
from uuid import UUID

import strawberry

from relevo.documents.access import DOCS_MANAGE
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.syncs import service, tables
from schema.access import Info, load, mutation, query
from schema.copying import copy
from schema.paging import Connection, connection


@strawberry.type
class SyncTally:
    owner: str = strawberry.field(description="The name of the person with whose rights it runs.")
    files: int
    failed: int
    under_way: int


@strawberry.type(description="A folder or an S3 prefix whose files are kept loaded.")
class Sync:
    id: UUID
    location: str
    endpoint: str = strawberry.field(description="Empty for a folder.")
    area: str
    every_minutes: int
    running: bool
    next_run_at: datetime
    ran_at: datetime | None
    loaded: int = strawberry.field(description="By the latest run, like `retired` and `failure`.")
    retired: int
    failure: str | None

    @strawberry.field
    async def tally(self, info: Info) -> SyncTally | None:
        tally = await load(info, service.tallies, self.id)
        return copy(SyncTally, tally) if tally else None


@strawberry.type
class SyncNote:
    path: str
    failed: bool = strawberry.field(description="Otherwise it was loaded, with a warning.")
    message: str


@strawberry.input
class SyncInput:
    location: str = strawberry.field(description="A folder's full path on the worker's machine, or s3://bucket/prefix.")
    area: str = strawberry.field(description="For the files whose header names none.")
    every_minutes: int = 60
    endpoint: str | None = None
    region: str | None = None
    access_key: str | None = None
    secret_key: str | None = None


def _sync(actor: Actor, row: tables.Sync) -> Sync:
    return copy(Sync, row, running=row.run_id is not None, failure=row.failure[actor.language] if row.failure else None)


@query(DOCS_MANAGE)
async def syncs(work: Work, actor: Actor, first: int = 25, after: str | None = None) -> Connection[Sync]:
    """Those of the areas that the caller reads."""
    return connection(await service.list_syncs(work, actor, first, after), partial(_sync, actor))


@query(DOCS_MANAGE)
async def sync_notes(
    work: Work, actor: Actor, id: UUID, first: int = 25, after: str | None = None
) -> Connection[SyncNote]:
    """A sync's files that failed or have a warning."""

    def note(file: tables.SyncFile) -> SyncNote:
        message = file.note[actor.language] if file.note else ""
        return SyncNote(path=file.path, failed=file.state == tables.FileState.FAILED, message=message)

    return connection(await service.list_notes(work, actor, id, first, after), note)


@mutation(DOCS_MANAGE)
async def add_sync(work: Work, actor: Actor, sync: SyncInput) -> Sync:
    """Checks that the place can be read, and starts its first run."""
    return _sync(actor, await service.add_sync(work, actor, copy(service.NewSync, sync)))


@mutation(DOCS_MANAGE)
async def run_sync(work: Work, actor: Actor, id: UUID) -> Sync:
    return _sync(actor, await service.run_sync(work, actor, id))


@mutation(DOCS_MANAGE)
async def remove_sync(work: Work, actor: Actor, id: UUID, retire: bool = False) -> int:
    """Its documents stay, unless `retire`. Returns how many were retired."""
    return await service.remove_sync(work, actor, id, retire=retire)


FIELDS = {"Query": [syncs, sync_notes], "Mutation": [add_sync, run_sync, remove_sync]}
