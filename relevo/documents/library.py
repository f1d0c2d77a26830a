"""What people do with the documents that are loaded: list, download, move, reindex and retire."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from sqlalchemy import Select, or_, select, update

from infra.errors import Conflict, NotFound
from infra.text import storable
from relevo.audit.service import record
from relevo.documents.access import (
    DOCS_MANAGE,
    DOCS_READ,
    READABLE,
    SEARCHABLE,
    check_area,
    reader,
    take_turn,
)
from relevo.documents.jobs import advance_jobs, queue_jobs
from relevo.documents.originals import original_key
from relevo.documents.tables import LIVE, Document, DocumentJob, State, Status
from relevo.documents.versions import family_of, number_of
from relevo.identity.actor import Actor, area_permission
from relevo.identity.permissions import known_areas
from relevo.paging import MAX_PAGE, Page, page_of
from relevo.runtime import Work

Wanted = Literal["md", "pdf", "original"]


@dataclass(frozen=True)
class Download:
    name: str
    key: str


def _no_such_document() -> NotFound:
    return NotFound("No document in force has that code.", es="Ningún documento vigente tiene ese código.")


async def readable_areas(work: Work, actor: Actor) -> list[str]:
    return [area for area in await known_areas(work, actor.organisation_id) if actor.can(area_permission(area))]


async def list_documents(
    work: Work,
    actor: Actor,
    *,
    area: str | None = None,
    named: str = "",
    first: int = MAX_PAGE,
    after: str | None = None,
) -> Page[Document]:
    """Those in force that the actor reads, by code."""
    actor.require(DOCS_READ)
    documents = select(Document).where(SEARCHABLE).params(reader(actor))
    if area:
        documents = documents.where(Document.area == storable(area).strip().lower())
    if named := storable(named).strip():
        documents = documents.where(
            or_(*(column.icontains(named, autoescape=True) for column in (Document.code, Document.title)))
        )
    return await page_of(work, documents, [Document.family], first, after)


async def get_document(work: Work, actor: Actor, code: str) -> Document:
    """The version in force, by its code or by its family's."""
    actor.require(DOCS_READ)
    code = storable(code)
    document = await work.db.scalar(
        select(Document).where(SEARCHABLE, Document.family == family_of(code)), reader(actor)
    )
    if document is None or number_of(code) not in (0, document.number):
        raise _no_such_document()
    return document


async def list_versions(
    work: Work, actor: Actor, code: str, first: int = MAX_PAGE, after: str | None = None
) -> Page[Document]:
    """The history of a code's family, newest first."""
    return await page_of(work, _versions(actor, code), [Document.sequence], first, after, descending=True)


def _versions(actor: Actor, code: str) -> Select[Document]:
    actor.require(DOCS_MANAGE)
    return select(Document).where(READABLE, Document.family == family_of(storable(code))).params(reader(actor))


async def download(work: Work, actor: Actor, code: str, kind: Wanted, version_id: UUID | None = None) -> Download:
    """Of the version in force. Those who manage documents can ask for a superseded one by its id."""
    if version_id is None:
        document = await get_document(work, actor, code)
    else:
        kept = _versions(actor, code).where(Document.id == version_id, Document.state.in_([*LIVE, State.SUPERSEDED]))
        if (version := await work.db.scalar(kept)) is None:
            raise NotFound("That version is not kept.", es="Esa versión no se conserva.")
        document = version
    if kind == "pdf" and document.original_kind != "pdf":
        raise NotFound("This document was loaded without a PDF.", es="Este documento se cargó sin PDF.")
    if kind == "md" or document.original_kind is None:
        return Download(f"{document.code}.md", original_key(document.id, "md"))
    return Download(f"{document.code}.{document.original_kind}", original_key(document.id, "original"))


async def reindex(work: Work, actor: Actor, code: str | None) -> list[UUID]:
    """Cuts the stored Markdown again, of one document or of all that the actor reads. Returns the jobs."""
    actor.require(DOCS_MANAGE)
    if code is None:
        ids = list(await work.db.scalars(select(Document.id).where(SEARCHABLE), reader(actor)))
    else:
        ids = [(await get_document(work, actor, code)).id]
    await record(work, actor, "document.reindex", code or "", {"documents": len(ids)})
    return await queue_jobs(work, actor.organisation_id, ids, cuts=True)


async def move(work: Work, actor: Actor, code: str, area: str) -> Document:
    """Readers of the old area lose it with this commit. Those of the new one find it a moment later."""
    live = await lock_live(work, actor, code)
    area = storable(area).strip().lower()
    check_area(actor, area, await known_areas(work, actor.organisation_id))
    await record(work, actor, "document.move", live[-1].code, {"from": live[-1].area, "to": area})
    # History that was kept in some other area stays there.
    await work.db.execute(
        update(Document)
        .where(
            Document.organisation_id == actor.organisation_id,
            Document.family == live[-1].family,
            Document.area == live[-1].area,
        )
        .values(area=area, indexed_in=None)
    )
    current = [version.id for version in live if version.state == State.CURRENT]
    await queue_jobs(work, actor.organisation_id, current, cuts=False)
    return live[-1]


async def retire(work: Work, actor: Actor, code: str) -> Document:
    """It leaves the search with this commit, and its files are deleted after it. Superseded versions stay."""
    live = await lock_live(work, actor, code)
    for version in live:
        version.state, version.to_clear = State.RETIRED, True
    await record(work, actor, "document.retire", live[-1].code, {"area": live[-1].area})
    reason = Conflict("The document was retired meanwhile.", es="El documento se retiró mientras tanto.")
    await advance_jobs(
        work, Status.FAILED, DocumentJob.document_id.in_([version.id for version in live]), reason=reason
    )
    await queue_jobs(work, actor.organisation_id, [], cuts=False)
    return live[-1]


async def lock_live(work: Work, actor: Actor, code: str) -> Sequence[Document]:
    """The version in force and any that are on their way, oldest first."""
    actor.require(DOCS_MANAGE)
    code = storable(code)
    await take_turn(work, actor.organisation_id)
    live = (
        await work.db.scalars(
            select(Document)
            .where(READABLE, Document.family == family_of(code), Document.state.in_(LIVE))
            .order_by(Document.sequence)
            .with_for_update(key_share=True),
            reader(actor),
        )
    ).all()
    if not any(number_of(code) in (0, version.number) for version in live):
        raise _no_such_document()
    return live
