"""A file as it is handed in, checked as far as that needs no database."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from infra.errors import Invalid, TooLarge
from relevo.documents.header import Header, clean, read_markdown
from relevo.documents.limits import MAX_CODE_CHARACTERS, MAX_LINES, MAX_MARKDOWN_BYTES, MAX_PDF_BYTES
from relevo.documents.outline import has_text, opening_title
from relevo.documents.versions import without_version


@dataclass(frozen=True)
class Draft:
    header: Header
    code: str
    title: str
    area: str
    # Tells apart two files that have the same name and no code. None when there is a code.
    origin: str | None
    content: bytes
    digest: str
    pdf: bytes | None
    pdf_digest: str | None


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(
            f"The file is over the limit of {limit // 10**6} MB. Split it.",
            es=f"El archivo supera el límite de {limit // 10**6} MB. Divídelo.",
        )


def read_draft(
    name: str,
    content: bytes,
    *,
    area: str | None = None,
    code: str | None = None,
    folder: str | None = None,
    pdf: bytes | None = None,
) -> Draft:
    """`area` and `code` count only where the header has none.

    A file with no code replaces an earlier one only if both come from the same `folder` under the same name.
    """
    check_size(len(content), MAX_MARKDOWN_BYTES)
    if pdf is not None:
        check_size(len(pdf), MAX_PDF_BYTES)
        if b"%PDF-" not in pdf[:1024]:
            raise Invalid("The original is not a PDF file.", es="El original no es un archivo PDF.")
    header, body = read_markdown(content)
    _check_body(body)
    area = clean(header.area or area or "").strip().lower()
    if not area:
        raise Invalid(
            "The file names no area. Add `area:` to its header, or give one when loading it (--area general).",
            es="El archivo no indica un área. Añade `area:` a su encabezado, o elige una al cargarlo.",
        )
    code = header.code or " ".join(clean(code or "").split())
    if len(code) > MAX_CODE_CHARACTERS:
        raise Invalid(
            f"The code is longer than {MAX_CODE_CHARACTERS} characters. Shorten it.",
            es=f"El código supera los {MAX_CODE_CHARACTERS} caracteres. Acórtalo.",
        )
    file = PurePosixPath(clean(name))
    digest = _digest(content)
    origin = digest if folder is None else _digest(ascii((folder, without_version(file.stem), file.suffix)).encode())
    return Draft(
        header=header,
        code=code or re.sub(r"[^\w.-]+", "-", file.stem)[-MAX_CODE_CHARACTERS:].strip("-.") or "document",
        title=header.title or opening_title(body) or file.stem[:200] or code,
        area=area,
        origin=None if code else origin,
        content=content,
        digest=digest,
        pdf=pdf,
        pdf_digest=_digest(pdf) if pdf else None,
    )


def _check_body(body: str) -> None:
    if not has_text(body):
        raise Invalid("The file has no text to search.", es="El archivo no tiene texto en el que buscar.")
    if body.count("\n") > MAX_LINES:
        raise TooLarge(
            f"The file has more than {MAX_LINES:,} lines. Split it.",
            es=f"El archivo tiene más de {MAX_LINES} líneas. Divídelo.",
        )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
