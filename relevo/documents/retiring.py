"""The change tool that retires a document. Its passages and files are kept, out of reach, while it can be undone."""

from collections.abc import Collection
from datetime import UTC, datetime
from uuid import UUID

from pydantic import BaseModel, Field
from sqlalchemy import select, update

from infra.errors import Conflict
from relevo.actions.change import change_tool
from relevo.actions.preview import Difference, Preview, Subject, Words
from relevo.actions.tables import UNDO_WINDOW
from relevo.audit.service import record
from relevo.documents import library
from relevo.documents.access import DOCS_MANAGE, READABLE, SEARCHABLE, reader, take_turn
from relevo.documents.jobs import queue_jobs
from relevo.documents.tables import LIVE, Document, Passage, State
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.tools.tool import ToolContext

VERSION = "document version"


class RetireInput(BaseModel):
    document: str = Field(max_length=300, description="The document's code, or the id of one of its passages.")


class Retired(BaseModel):
    version_id: UUID


async def _in_force(context: ToolContext, named: str) -> Document:
    work, actor = context.work, context.actor
    owner = select(Document.code).join(Passage).where(SEARCHABLE, Passage.id == named.strip("[]# ").lower())
    newest = (await library.lock_live(work, actor, await work.db.scalar(owner, reader(actor)) or named))[-1]
    if newest.state != State.CURRENT:
        raise Conflict(
            f"{newest.code} is still being loaded. Ask again when it is searchable.",
            es=f"{newest.code} todavía se está cargando. Vuelve a pedirlo cuando aparezca en las búsquedas.",
        )
    return newest


async def _preview(context: ToolContext, arguments: RetireInput) -> Preview:
    document = await _in_force(context, arguments.document)
    name, days = f"{document.title} ({document.code})", UNDO_WINDOW.days
    return Preview(
        title=Words(en=f"Retire {name}", es=f"Retirar {name}"),
        differences=[
            Difference(
                label=Words(en="State", es="Estado"),
                before=Words(en="In force", es="Vigente"),
                after=Words(en="Retired", es="Retirado"),
            ),
            Difference(
                label=Words(en="Who can find and download it", es="Quién puede encontrarlo y descargarlo"),
                before=Words(en=f"Readers of the area {document.area}", es=f"Quienes leen el área {document.area}"),
                after=Words(en="Nobody", es="Nadie"),
            ),
        ],
        notes=[
            Words(
                en=f"Its files are deleted {days} days after it is retired. Until then, this can be undone.",
                es=f"Sus archivos se eliminan {days} días después de retirarlo. Hasta entonces se puede deshacer.",
            )
        ],
        subjects=[Subject(kind=VERSION, id=str(document.id))],
    )


async def _apply(context: ToolContext, arguments: RetireInput) -> Retired:
    code = (await _in_force(context, arguments.document)).code
    document = await library.retire(context.work, context.actor, code)
    document.kept_until = datetime.now(UTC) + UNDO_WINDOW
    return Retired(version_id=document.id)


async def _undo(context: ToolContext, retired: Retired) -> None:
    work, actor = context.work, context.actor
    await take_turn(work, actor.organisation_id)
    kept = select(Document).where(READABLE, Document.id == retired.version_id, Document.kept_until.is_not(None))
    document = await work.db.scalar(kept.with_for_update(key_share=True), reader(actor))
    if document is None:
        raise Conflict(
            "This document's files are no longer kept. Load it again.",
            es="Los archivos de este documento ya no se conservan. Vuelve a cargarlo.",
        )
    successor = select(Document.id).where(
        Document.organisation_id == document.organisation_id,
        Document.family == document.family,
        Document.state.in_(LIVE) | ((Document.sequence > document.sequence) & (Document.state != State.FAILED)),
    )
    if await work.db.scalar(successor.limit(1)):
        raise Conflict(
            f"A document with the code {document.family} has been loaded since, so this one was not brought back. "
            "To go back to it, load it as a later version.",
            es=f"Después se cargó un documento con el código {document.family}, así que este no se ha recuperado. "
            "Para volver a él, cárgalo como una versión posterior.",
        )
    document.state, document.kept_until = State.CURRENT, None
    document.to_clear, document.indexed_in = False, None
    await record(work, actor, "document.restore", document.code, {"area": document.area})
    await queue_jobs(work, actor.organisation_id, [document.id], cuts=False)


async def readable_versions(work: Work, actor: Actor, ids: Collection[str]) -> set[str]:
    """In force or not."""
    versions = select(Document.id).where(READABLE, Document.id.in_(list(map(UUID, ids))))
    return set(map(str, await work.db.scalars(versions, reader(actor))))


async def expire_kept(work: Work, now: datetime) -> int:
    """Hands what can no longer be brought back to the clearing that follows any other retirement."""
    due = select(Document.id).where(Document.kept_until <= now).limit(1_000)
    released = (
        update(Document)
        .where(Document.id.in_(due.with_for_update(key_share=True, skip_locked=True)))
        .values(kept_until=None, to_clear=True)
    )
    organisations = (await work.db.scalars(released.returning(Document.organisation_id))).all()
    for organisation_id in set(organisations):
        await queue_jobs(work, organisation_id, [], cuts=False)
    return len(organisations)


RETIRE_DOCUMENT = change_tool(
    name="retire_document",
    description="Retire one document, so that nobody finds or downloads it.",
    permission=DOCS_MANAGE,
    input=RetireInput,
    receipt=Retired,
    preview=_preview,
    apply=_apply,
    undo=_undo,
)
