"""Importing clockings, which takes a file."""

import asyncio

from fastapi import APIRouter, Request, Response

from api.http.caller import acting
from api.http.envelope import ok
from api.http.files import uploaded
from infra.text import preferred_language
from relevo.packs.timeclock.access import MANAGE
from relevo.packs.timeclock.reading import MAX_BYTES, DateOrder
from relevo.packs.timeclock.record.importing import import_file

router = APIRouter()

BODY_LIMITS = {"/timeclock/import": MAX_BYTES}


@router.post("/timeclock/import")
async def upload(
    request: Request, preview: bool = False, zone: str | None = None, date_order: DateOrder | None = None
) -> Response:
    """A multipart form with the CSV or XLSX in `file`. A preview says the same, and writes nothing."""
    async with uploaded(request, MANAGE, "file") as sent:
        content = await asyncio.to_thread(sent.file.read)
    async with acting(request) as (work, actor):
        outcome = await import_file(work, actor, sent.name, content, zone=zone, date_order=date_order, preview=preview)
    return ok(outcome.report(preferred_language(request.headers.get("accept-language"))))
