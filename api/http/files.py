"""How files come in and go out. None is held in memory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import IO
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.datastructures import FormData, UploadFile

from api.http.caller import acting, runtime_of
from infra.errors import Invalid
from relevo.documents.pictures import picture_of
from relevo.identity.actor import Actor

_PRIVATE = {"x-content-type-options": "nosniff", "cache-control": "private, no-store"}
# Any other kind goes out as plain bytes, so that no browser runs an uploaded page.
_TYPES = {"pdf": "application/pdf", "md": "text/markdown; charset=utf-8"}


@dataclass(frozen=True)
class Upload:
    actor: Actor
    name: str
    size: int
    file: IO[bytes]
    form: FormData

    def text(self, field: str) -> str | None:
        if isinstance(value := self.form.get(field), UploadFile):
            raise Invalid(f"`{field}` is text, not a file.", es=f"`{field}` es un texto, no un archivo.")
        return value

    def other_file(self, field: str) -> IO[bytes] | None:
        # A browser sends an empty part for a file input that was left blank.
        return value.file if isinstance(value := self.form.get(field), UploadFile) and value.size else None


@asynccontextmanager
async def uploaded(request: Request, permission: str, field: str) -> AsyncIterator[Upload]:
    """The caller is checked before the body is read, so only those who may upload make the server store one."""
    async with acting(request, atomic=False) as (_, actor):
        actor.require(permission)
    async with request.form(max_files=2, max_fields=10) as form:
        if not isinstance(sent := form.get(field), UploadFile):
            raise Invalid(
                f"Send a multipart form with the file in `{field}`.",
                es=f"Envía un formulario multipart con el archivo en `{field}`.",
            )
        yield Upload(actor, sent.filename or "", sent.size or 0, sent.file, form)


def attachment_headers(name: str) -> dict[str, str]:
    return _PRIVATE | {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


async def download(request: Request, key: str, name: str) -> Response:
    size, pieces = await runtime_of(request).storage.stream(key)
    kind = _TYPES.get(name.rpartition(".")[2].lower(), "application/octet-stream")
    return StreamingResponse(pieces, media_type=kind, headers=attachment_headers(name) | {"content-length": str(size)})


async def page_picture(request: Request, key: str, number: int) -> Response:
    picture = await picture_of(runtime_of(request), key, number)
    return Response(picture.png, media_type="image/png", headers=_PRIVATE | {"x-pages": str(picture.pages)})
