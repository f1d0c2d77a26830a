from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import date, datetime
from functools import partial
from uuid import UUID

import strawberry

from relevo.conversions import review, tables
from relevo.documents.access import DOCS_MANAGE
from relevo.documents.header import Header
from relevo.identity.actor import Actor
from relevo.runtime import Runtime, Work
from schema.access import Info, load, mutation, query, subscription
from schema.copying import copy
from schema.documents import LoadedDocument
from schema.paging import Connection, connection

strawberry.enum(tables.Stage, name="ConversionStage")


@strawberry.type
class DocumentHeader:
    code: str | None
    title: str | None
    area: str | None
    version: str | None
    revision: str | None
    type: str | None
    effective_date: date | None
    tags: list[str]


@strawberry.input
class DocumentHeaderInput:
    code: str
    title: str
    area: str
    version: str | None = None
    revision: str | None = None
    type: str | None = None
    effective_date: date | None = None
    tags: list[str] | None = None


@strawberry.type
class ConversionWarning:
    message: str
    pages: list[int]


@strawberry.type(
    description="A file on its way to being a document, seen by its uploader alone. It has text during review."
)
class Conversion:
    id: UUID
    name: str
    stage: tables.Stage
    pages: int | None = strawberry.field(description="Only a PDF has any.")
    pages_done: int
    header: DocumentHeader | None
    warnings: list[ConversionWarning]
    failure: str | None
    code: str | None = strawberry.field(description="Once it is published, the document's.")
    job_id: UUID | None
    created_at: datetime
    expires_at: datetime | None

    @strawberry.field
    async def markdown(self, info: Info) -> str | None:
        return await load(info, review.markdown_of, self.id)


def _conversion(actor: Actor, row: tables.Conversion) -> Conversion:
    header = review.HEADER.validate_python(row.header) if row.header else None
    return copy(
        Conversion,
        row,
        stage=tables.Stage(row.stage),
        header=copy(DocumentHeader, header, tags=list(header.tags)) if header else None,
        warnings=[ConversionWarning(message=item[actor.language], pages=item["pages"]) for item in row.warnings],
        failure=row.failure[actor.language] if row.failure else None,
    )


def _header(given: DocumentHeaderInput | None) -> Header | None:
    return copy(Header, given, tags=tuple(given.tags or ())) if given else None


@query(DOCS_MANAGE)
async def conversions(work: Work, actor: Actor, first: int = 25, after: str | None = None) -> Connection[Conversion]:
    """The caller's uploads that are unpublished, or were published unseen with warnings. Newest first."""
    return connection(await review.list_conversions(work, actor, first, after), partial(_conversion, actor))


@query(DOCS_MANAGE)
async def conversion(work: Work, actor: Actor, id: UUID) -> Conversion:
    return _conversion(actor, await review.get_conversion(work, actor, id))


@mutation(DOCS_MANAGE)
async def revise_conversion(
    work: Work, actor: Actor, id: UUID, header: DocumentHeaderInput | None = None, markdown: str | None = None
) -> Conversion:
    """Keeps edits without publishing. A longer text goes to `PUT /docs/conversions/text?id=`."""
    return _conversion(actor, await review.revise(work, actor, id, markdown=markdown, header=_header(header)))


@mutation(DOCS_MANAGE)
async def publish_conversion(
    work: Work,
    actor: Actor,
    id: UUID,
    header: DocumentHeaderInput | None = None,
    markdown: str | None = None,
    replace: bool = False,
) -> LoadedDocument:
    """Without `replace`, fails with `would_replace` if the code is that of a document in force."""
    submitted = await review.publish(work, actor, id, markdown=markdown, header=_header(header), replacing=replace)
    return copy(LoadedDocument, submitted)


@mutation(DOCS_MANAGE)
async def discard_conversion(work: Work, actor: Actor, id: UUID) -> bool:
    """Deletes it with its file, and cancels it if it is under way. A document that it became stays."""
    await review.discard(work, actor, id)
    return True


@subscription(DOCS_MANAGE)
async def conversion_progress(
    runtime: Runtime, actor: Actor, ids: list[UUID]
) -> AsyncGenerator[list[Conversion], None]:
    """These conversions, again and again, until none is waiting or converting."""
    async with aclosing(review.follow_conversions(runtime, actor, ids)) as updates:
        async for found in updates:
            yield [_conversion(actor, row) for row in found]


FIELDS = {
    "Query": [conversions, conversion],
    "Mutation": [revise_conversion, publish_conversion, discard_conversion],
    "Subscription": [conversion_progress],
}
