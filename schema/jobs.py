from datetime import datetime
from functools import partial

import strawberry

from relevo.identity.actor import Actor
from relevo.jobs import service
from relevo.runtime import Work
from schema.access import ADMINISTRATOR, mutation, query
from schema.copying import copy
from schema.paging import Connection, connection


@strawberry.type(description="Work that is running or has failed. It holds nobody's text.")
class WorkItem:
    kind: str
    id: strawberry.ID
    label: str = strawberry.field(description="Its kind, in the reader's language.")
    name: str | None
    person: str | None
    failed: bool
    reason: str | None
    at: datetime
    can_cancel: bool
    can_retry: bool


@query(ADMINISTRATOR)
async def work_items(
    work: Work, actor: Actor, failed: bool | None = None, first: int = 25, after: str | None = None
) -> Connection[WorkItem]:
    """The organisation's, newest first: what is running, and what failed in the last 7 days."""
    return connection(await service.list_jobs(work, actor, failed, first, after), partial(copy, WorkItem))


@mutation(ADMINISTRATOR)
async def cancel_work(work: Work, actor: Actor, kind: str, id: strawberry.ID) -> strawberry.ID:
    await service.cancel_job(work, actor, kind, id)
    return id


@mutation(ADMINISTRATOR)
async def retry_work(work: Work, actor: Actor, kind: str, id: strawberry.ID) -> strawberry.ID:
    await service.retry_job(work, actor, kind, id)
    return id


FIELDS = {"Query": [work_items], "Mutation": [cancel_work, retry_work]}
