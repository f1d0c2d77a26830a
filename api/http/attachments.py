"""PDFs for a chat message."""

from uuid import UUID

from fastapi import APIRouter, Request, Response

from api.http.caller import acting, runtime_of
from api.http.envelope import ok
from api.http.files import page_picture, uploaded
from relevo.attachments import service
from relevo.chat.assistant import CHAT_USE

router = APIRouter(prefix="/chat/attachments")

# With room for the form around the file.
BODY_LIMITS = {"/chat/attachments": 10_500_000}


@router.post("")
async def attach(request: Request) -> Response:
    """A form with the PDF in `file`. Its id goes in a message's `attachments`."""
    async with uploaded(request, CHAT_USE, "file") as form:
        attachment = await service.attach(runtime_of(request), form.actor, form.name, form.file, form.size)
    return ok({"id": attachment.id, "name": attachment.name, "pages": attachment.pages}, 201)


@router.delete("/{id}")
async def detach(request: Request, id: UUID) -> Response:
    async with acting(request) as (work, actor):
        await service.detach(work, actor, id)
    return ok({"id": id})


@router.get("/{id}/pages/{number}")
async def page(request: Request, id: UUID, number: int) -> Response:
    async with acting(request, atomic=False) as (work, actor):
        attachment = await service.get_attachment(work, actor, id)
    return await page_picture(request, attachment.key, number)
