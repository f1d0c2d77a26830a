"""Downloads an Excel export. The link is the only credential."""

from datetime import UTC, datetime

from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse

from relevo.exports.service import download

router = APIRouter()

_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@router.get("/exports/{token}/{file_name}")
async def download_export(request: Request, token: str, file_name: str) -> StreamingResponse:
    link, content = await download(request.app.state.runtime, token, file_name, datetime.now(UTC))
    headers = {
        "content-disposition": f'attachment; filename="{link.file_name}"',
        "content-length": str(link.size),
        "cache-control": "private, no-store",
        "x-content-type-options": "nosniff",
        "x-robots-tag": "noindex",
    }
    return StreamingResponse(content, media_type=_EXCEL, headers=headers)
