"""Loading a file, or all that are under a folder, from this machine."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from infra.errors import Conflict, Invalid, NotFound, RelevoError
from relevo.documents.access import DOCS_MANAGE
from relevo.documents.drafts import Draft, check_size, read_draft
from relevo.documents.limits import MAX_MARKDOWN_BYTES, MAX_PDF_BYTES
from relevo.documents.submission import Submitted, submit
from relevo.documents.versions import family_of, number_of
from relevo.identity.actor import Actor
from relevo.runtime import Runtime

MARKDOWN = (".md", ".markdown")
BATCH_FILES = 100
BATCH_BYTES = 50_000_000


@dataclass
class Load:
    files: dict[Path, Submitted] = field(default_factory=dict)
    # Files of a kind that is not loaded.
    skipped: list[Path] = field(default_factory=list)


async def load_path(runtime: Runtime, actor: Actor, path: Path, area: str | None) -> Load:
    """Commits batch by batch, so indexing begins while files are still being read."""
    actor.require(DOCS_MANAGE)
    load = Load()
    pdfs = _find(path, load)
    for batch in _batches(_in_version_order(pdfs, area, load), pdfs, area, load):
        async with runtime.work() as work:
            load.files.update(zip(batch, await submit(work, actor, list(batch.values())), strict=True))
    return load


def _find(path: Path, load: Load) -> dict[Path, Path | None]:
    """Each Markdown file, with the PDF of the same name beside it if there is one."""
    if not path.exists():
        raise NotFound(f"There is no file or folder at {path}.")
    files = sorted(_walk(path, load)) if path.is_dir() else [path]
    beside = files if path.is_dir() else [pdf for pdf in map(path.with_suffix, (".pdf", ".PDF")) if pdf.exists()]
    pdfs = {file.with_suffix(""): file for file in beside if file.suffix.lower() == ".pdf"}
    found = {
        file: pdfs.get(file.with_suffix("")) for file in files if file.suffix.lower() in MARKDOWN and not file.is_dir()
    }
    if not found:
        raise Invalid(f"There is no Markdown file (.md) at {path}.")
    used = {*found, *found.values()}
    load.skipped = [file for file in files if file not in used]
    return found


def _walk(folder: Path, load: Load) -> Iterator[Path]:
    """Leaves out what is hidden. A link to a folder is listed, not followed."""

    def unreadable(error: OSError) -> None:
        load.files[Path(error.filename)] = Submitted("", error=_unreadable(error))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in names if not name.startswith("."))
        yield from (link for name in folders if (link := Path(parent, name)).is_symlink())


def _in_version_order(pdfs: dict[Path, Path | None], area: str | None, load: Load) -> list[Path]:
    """Oldest versions first, whatever the files are called. Two files can't both be one version."""
    numbers: dict[Path, int] = {}
    claimed: dict[tuple[str, int], tuple[Path, str]] = {}
    for file in pdfs:
        if not (draft := _read(file, None, area, load)):
            continue
        number = number_of(draft.code)
        first, digest = claimed.setdefault((draft.origin or family_of(draft.code), number), (file, draft.digest))
        if digest == draft.digest:
            numbers[file] = number
        else:
            error = Conflict(f"{first} has the same code, {draft.code}. Give each file its own code or version.")
            load.files[file] = Submitted(draft.code, error=error)
    return sorted(numbers, key=numbers.__getitem__)


def _batches(
    files: list[Path], pdfs: dict[Path, Path | None], area: str | None, load: Load
) -> Iterator[dict[Path, Draft]]:
    batch: dict[Path, Draft] = {}
    size = 0
    for file in files:
        if draft := _read(file, pdfs[file], area, load):
            batch[file] = draft
            size += len(draft.content) + len(draft.pdf or b"")
        if len(batch) == BATCH_FILES or size >= BATCH_BYTES:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _read(file: Path, pdf: Path | None, area: str | None, load: Load) -> Draft | None:
    try:
        content, original = _bytes(file, MAX_MARKDOWN_BYTES), _bytes(pdf, MAX_PDF_BYTES) if pdf else None
        return read_draft(file.name, content, area=area, folder=str(file.parent.resolve()), pdf=original)
    except RelevoError as error:
        load.files[file] = Submitted("", error=error)
        return None


def _bytes(file: Path, limit: int) -> bytes:
    try:
        check_size(file.stat().st_size, limit)
        if not file.is_file():
            raise Invalid("It is not an ordinary file.")
        return file.read_bytes()
    except OSError as error:
        raise _unreadable(error) from None


def _unreadable(error: OSError) -> RelevoError:
    return Invalid(f"It can't be read: {error.strerror}.")
