"""`read_pdf`, and the check on the pages that it returns as sources."""

import asyncio
import re
from collections.abc import Collection, Sequence
from uuid import UUID

from pydantic import BaseModel, Field
from sqlalchemy import select, update

from relevo.attachments import service
from relevo.attachments.rules import best_excerpts, page_numbers
from relevo.attachments.tables import Attachment, AttachmentPage
from relevo.chat.assistant import CHAT_USE
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.tools.tool import Source, Tool, ToolClass, ToolContext

ATTACHMENT = "attachment"
PAGES_PER_CALL = 10
EXCERPTS = 5
# What OCR reads well within a tool's deadline.
SCANNED_PER_CALL = 4

_SOURCE_ID = re.compile(r"([0-9a-f]{32})p\d+")


class ReadInput(BaseModel):
    attachment: UUID = Field(description="The id that the message lists.")
    pages: str | None = Field(None, max_length=100, description="Such as 3, 2-5 or 1,4. The default is from page 1.")
    query: str | None = Field(
        None, max_length=1000, description="Without `pages`: words to look for. Gives excerpts of the best pages."
    )


class Page(BaseModel):
    id: str
    page: int
    text: str
    warning: str | None


class ReadOutput(BaseModel):
    name: str
    total_pages: int
    note: str | None
    results: list[Page]


async def _read(context: ToolContext, arguments: ReadInput) -> ReadOutput:
    attachment = await service.get_attachment(context.work, context.actor, arguments.attachment)
    own = select(AttachmentPage).where(AttachmentPage.attachment_id == attachment.id).order_by(AttachmentPage.number)
    if arguments.query and not arguments.pages:
        pages = (await context.work.db.scalars(own)).all()
        await _recognise(context, attachment, pages)
        texts = await asyncio.to_thread(best_excerpts, {p.number: p.text for p in pages}, arguments.query, EXCERPTS)
        unread = sum(page.is_unread for page in pages)
        note = _unsearched(unread, context.actor) if unread else None
    else:
        wanted = page_numbers(arguments.pages or f"1-{attachment.pages}", attachment.pages)
        pages = (await context.work.db.scalars(own.where(AttachmentPage.number.in_(wanted[:PAGES_PER_CALL])))).all()
        await _recognise(context, attachment, pages)
        texts = _fitting(pages, context.result_bytes * 3 // 4)
        rest = [number for number in wanted if number not in texts]
        note = f"{len(rest)} more pages were not returned. Ask again from page {rest[0]}." if rest else None
    await service.use(context.work, context.actor, [attachment.id])
    warnings = {page.number: page.warning for page in pages}
    results = [Page(id=f"{attachment.id.hex}p{n}", page=n, text=text, warning=warnings[n]) for n, text in texts.items()]
    return ReadOutput(name=attachment.name, total_pages=attachment.pages, note=note, results=results)


async def _recognise(context: ToolContext, attachment: Attachment, pages: Sequence[AttachmentPage]) -> None:
    from relevo.attachments.reading import read_scanned
    from relevo.documents.copies import local_copy

    runtime = context.work.runtime
    for page in [page for page in pages if page.is_unread][:SCANNED_PER_CALL]:
        async with local_copy(runtime, attachment.key) as path:
            row = await read_scanned(runtime.settings, path, page.number, context.actor.language)
        # Committed apart, so that a call that runs out of time has not read them in vain.
        async with runtime.work(atomic=False) as work:
            await work.db.execute(update(AttachmentPage), [{**row, "attachment_id": attachment.id}])
        await context.work.db.refresh(page)


def _fitting(pages: Sequence[AttachmentPage], room: int) -> dict[int, str]:
    texts: dict[int, str] = {}
    for page in pages:
        room -= len(page.text.encode())
        if page.is_unread or (texts and room < 0):
            break
        texts[page.number] = page.text
    return texts


def _unsearched(count: int, actor: Actor) -> str:
    if actor.language == "es":
        return f"Aún no se han leído {count} páginas escaneadas. Repite la consulta para leer más."
    return f"{count} scanned pages have not been read yet. Ask again to read more."


async def readable_pages(work: Work, actor: Actor, ids: Collection[str]) -> set[str]:
    owners = {id_: UUID(found[1]) for id_ in ids if (found := _SOURCE_ID.fullmatch(id_))}
    alive = {one.id for one in await service.alive(work, actor, set(owners.values()))} if actor.can(CHAT_USE) else ()
    return {id_ for id_, owner in owners.items() if owner in alive}


READ_PDF = Tool(
    name="read_pdf",
    description=f"Read a PDF that the person attached: up to {PAGES_PER_CALL} whole pages, or excerpts about a query.",
    kind=ToolClass.READ,
    permission=CHAT_USE,
    input=ReadInput,
    output=ReadOutput,
    run=_read,
    sources=lambda output: [Source(ATTACHMENT, page.id, output.name, page=page.page) for page in output.results],
    unaudited=frozenset({"query"}),
)
