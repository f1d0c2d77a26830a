"""Uploads and downloads. Everything else about documents is in GraphQL."""

import asyncio
from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from api.http.caller import acting
from api.http.envelope import ok
from infra.errors import Invalid
from relevo.documents import library
from relevo.documents.access import DOCS_MANAGE
from relevo.documents.drafts import read_draft
from relevo.documents.limits import MAX_MARKDOWN_BYTES, MAX_PDF_BYTES
from relevo.documents.originals import Kind
from relevo.documents.submission import submit_one

router = APIRouter()

BODY_LIMITS = {"/docs": MAX_MARKDOWN_BYTES + MAX_PDF_BYTES + 1_000_000}


@router.post("/docs")
async def upload(request: Request) -> Response:
    """A form with the file `document`, and optionally the PDF `original` and the fields `area` and `code`."""
    # Before the body is read, so that only those who may upload can make the server store one.
    async with acting(request, atomic=False) as (_, actor):
        actor.require(DOCS_MANAGE)
    async with request.form(max_files=2, max_fields=10) as form:
        document, original, area, code = map(form.get, ("document", "original", "area", "code"))
        if not isinstance(document, UploadFile) or isinstance(area, UploadFile) or isinstance(code, UploadFile):
            raise Invalid(
                "Send a multipart form with the Markdown file in `document`.",
                es="Envía un formulario multipart con el archivo Markdown en `document`.",
            )
        # A browser sends an empty part for a file input that was left blank.
        pdf = (await original.read() or None) if isinstance(original, UploadFile) else None
        content = await document.read()
    draft = await asyncio.to_thread(read_draft, document.filename or "", content, area=area, code=code, pdf=pdf)
    async with acting(request) as (work, actor):
        submitted = await submit_one(work, actor, draft)
    data = {"code": submitted.code, "unchanged": submitted.unchanged, "job_id": submitted.job_id}
    return ok(data, 202 if submitted.job_id else 200)


@router.get("/docs/{code:path}/original")
async def download(request: Request, code: str, kind: Kind = "md", version: UUID | None = None) -> Response:
    async with acting(request, atomic=False) as (work, actor):
        original = await library.download(work, actor, code, kind, version)
    headers = {
        "content-disposition": f"attachment; filename*=UTF-8''{quote(original.name, safe='')}",
        "x-content-type-options": "nosniff",
        "cache-control": "private, no-store",
    }
    return Response(original.content, media_type=original.media_type, headers=headers)
