"""Downloads a person's or an organisation's data."""

from collections.abc import Awaitable, Callable, Iterator
from typing import IO, Annotated

from fastapi import APIRouter, Path, Request, Response
from fastapi.responses import StreamingResponse

from api.http.caller import acting, runtime_of
from api.http.files import attachment_headers
from infra.storage import CHUNK_BYTES
from relevo.documents.copies import scratch_file
from relevo.identity.actor import Actor
from relevo.privacy.exporting import Export, organisation_export, person_export, write_export
from relevo.runtime import Work

router = APIRouter(prefix="/data")

Id = Annotated[int, Path(ge=1, lt=2**63)]


@router.get("/people/{id}")
async def export_person(request: Request, id: Id) -> Response:
    return await _download(request, person_export, id)


@router.get("/organisations/{id}")
async def export_organisation(request: Request, id: Id) -> Response:
    return await _download(request, organisation_export, id)


async def _download(request: Request, choose: Callable[[Work, Actor, int], Awaitable[Export]], id: int) -> Response:
    """On disk first, so that a failure is an error and not half a zip, and a slow client holds no connection."""
    async with acting(request) as (work, actor):
        export = await choose(work, actor, id)
        file = scratch_file(runtime_of(request).settings)
        await write_export(work, actor, export, file)
    headers = attachment_headers(export.file_name) | {"content-length": str(file.tell())}
    return StreamingResponse(_pieces(file), media_type="application/zip", headers=headers)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(CHUNK_BYTES):
            yield piece
