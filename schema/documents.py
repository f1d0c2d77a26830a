import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import date, datetime
from typing import Annotated
from uuid import UUID

import strawberry

from relevo.documents import jobs, library, tables
from relevo.documents.access import DOCS_MANAGE, DOCS_READ
from relevo.documents.drafts import read_draft
from relevo.documents.submission import submit_one
from relevo.identity.actor import Actor
from relevo.runtime import Runtime, Work
from schema.access import mutation, query, subscription
from schema.paging import Connection, connection

strawberry.enum(tables.State, name="DocumentState")
strawberry.enum(tables.Status, name="JobStatus")


@strawberry.type(description="One version of a document. Its files are at `/docs/{code}/original?kind=md|original`.")
class Document:
    id: UUID
    code: str
    title: str
    version: str | None
    revision: str | None
    type: str | None
    effective_date: date | None
    tags: list[str]
    area: str
    state: tables.State
    has_pdf: bool
    original_kind: str | None = strawberry.field(description="The extension of the file that it came from.")
    passages: int
    created_at: datetime


@strawberry.type
class DocumentJob:
    id: UUID
    code: str
    title: str
    status: tables.Status
    searchable: bool = strawberry.field(description="By words. By meaning it is as far as `embedded` has come.")
    passages: int
    embedded: int
    reason: str | None = strawberry.field(description="Why it failed, or what it lacks although it is done.")
    created_at: datetime


@strawberry.type
class LoadedDocument:
    code: str
    unchanged: bool
    job_id: UUID | None


def _document(row: tables.Document) -> Document:
    return Document(
        id=row.id,
        code=row.code,
        title=row.title,
        version=row.version,
        revision=row.revision,
        type=row.type,
        effective_date=row.effective_date,
        tags=row.tags,
        area=row.area,
        state=tables.State(row.state),
        has_pdf=row.original_kind == "pdf",
        original_kind=row.original_kind,
        passages=row.passages,
        created_at=row.created_at,
    )


def _jobs(found: list[jobs.Job]) -> list[DocumentJob]:
    return [DocumentJob(**vars(job)) for job in found]


@query(DOCS_READ)
async def documents(
    work: Work,
    actor: Actor,
    area: str | None = None,
    named: Annotated[str, strawberry.argument(description="Part of the code or the title.")] = "",
    first: int = 25,
    after: str | None = None,
) -> Connection[Document]:
    """The documents in force that the caller reads, by code."""
    page = await library.list_documents(work, actor, area=area, named=named, first=first, after=after)
    return connection(page, _document)


@query(DOCS_READ)
async def document_areas(work: Work, actor: Actor) -> list[str]:
    """Those that the caller reads."""
    return await library.readable_areas(work, actor)


@query(DOCS_READ)
async def document(work: Work, actor: Actor, code: str) -> Document:
    return _document(await library.get_document(work, actor, code))


@query(DOCS_MANAGE)
async def document_versions(
    work: Work, actor: Actor, code: str, first: int = 25, after: str | None = None
) -> Connection[Document]:
    """Every version of the code's family, newest first."""
    return connection(await library.list_versions(work, actor, code, first, after), _document)


@query(DOCS_MANAGE)
async def document_jobs(
    work: Work, actor: Actor, ids: list[UUID] | None = None, first: int = 25, after: str | None = None
) -> Connection[DocumentJob]:
    """Newest first: all, or those with these ids."""
    return connection(await jobs.page_of_jobs(work, actor, ids, first, after), lambda job: DocumentJob(**vars(job)))


@mutation(DOCS_MANAGE)
async def load_document(
    work: Work, actor: Actor, name: str, markdown: str, area: str | None = None, code: str | None = None
) -> LoadedDocument:
    """`area` and `code` count only where the header has none. Larger files and PDFs go to `POST /docs`."""
    draft = await asyncio.to_thread(read_draft, name, markdown.encode(errors="ignore"), area=area, code=code)
    submitted = await submit_one(work, actor, draft)
    return LoadedDocument(code=submitted.code, unchanged=submitted.unchanged, job_id=submitted.job_id)


@mutation(DOCS_MANAGE)
async def reindex_documents(work: Work, actor: Actor, code: str | None = None) -> list[DocumentJob]:
    """Indexes the stored Markdown again: one document's, or with no code every document's."""
    return _jobs(await jobs.list_jobs(work, actor, await library.reindex(work, actor, code)))


@mutation(DOCS_MANAGE)
async def move_document(work: Work, actor: Actor, code: str, area: str) -> Document:
    """Readers of the old area lose it at once."""
    return _document(await library.move(work, actor, code, area))


@mutation(DOCS_MANAGE)
async def retire_document(work: Work, actor: Actor, code: str) -> Document:
    """Takes it out of the search at once, and deletes its files. Superseded versions are kept."""
    return _document(await library.retire(work, actor, code))


@subscription(DOCS_MANAGE)
async def document_progress(runtime: Runtime, actor: Actor, ids: list[UUID]) -> AsyncGenerator[list[DocumentJob], None]:
    """These jobs, again and again, until all have ended."""
    async with aclosing(jobs.follow_jobs(runtime, actor, ids)) as updates:
        async for found in updates:
            yield _jobs(found)


FIELDS = {
    "Query": [documents, document, document_areas, document_versions, document_jobs],
    "Mutation": [load_document, reindex_documents, move_document, retire_document],
    "Subscription": [document_progress],
}
