"""A law's file on its way in, and a report's on its way out."""

import asyncio
from uuid import UUID

from fastapi import APIRouter, Request, Response

from api.http.caller import acting
from api.http.envelope import ok
from api.http.files import download, uploaded
from relevo.packs.timeclock.access import MANAGE
from relevo.packs.timeclock.knowledge.loads import MAX_BYTES, load_file
from relevo.packs.timeclock.reports.service import open_report

router = APIRouter()

BODY_LIMITS = {"/timeclock/law": MAX_BYTES}


@router.post("/timeclock/law")
async def upload_law(request: Request) -> Response:
    """A multipart form with the PDF or Markdown in `file`. `timeclockLawLoads` says what comes of it."""
    async with uploaded(request, MANAGE, "file") as sent:
        content = await asyncio.to_thread(sent.file.read)
    async with acting(request) as (work, actor):
        load = await load_file(work, actor, sent.name, content)
    return ok({"id": str(load.id)})


@router.get("/timeclock/reports/{id}")
async def download_report(request: Request, id: UUID) -> Response:
    async with acting(request) as (work, actor):
        key, name = await open_report(work, actor, id)
    return await download(request, key, name)
