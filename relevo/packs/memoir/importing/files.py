"""Finds the diaries in a file, a gzipped file, a zip or a folder."""

import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from io import FileIO
from pathlib import Path, PurePosixPath
from typing import IO

from infra.errors import Invalid, Language, TooLarge
from infra.text import decoded
from relevo.packs.memoir.importing.json_entries import read_json
from relevo.packs.memoir.importing.markdown import read_markdown
from relevo.packs.memoir.importing.reading import Note, Reading

MAX_TEXT_MB = 50
MAX_FILES = 100_000

_JSON = {".json", ".jsonl", ".ndjson"}
_MARKDOWN = {".md", ".markdown", ".txt"}
_OTHER_FILES = Note("Left out for being neither Markdown nor JSON", "Se omite por no ser Markdown ni JSON")

_Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def read_upload(name: str, file: IO[bytes], language: Language) -> Reading:
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    try:
        if not is_zip:
            return _read([(name, lambda: nullcontext(file))], language, alone=True)
        with zipfile.ZipFile(file) as archive:
            parts = sorted((part for part in archive.infolist() if not part.is_dir()), key=lambda part: part.filename)
            return _read(((part.filename, partial(archive.open, part)) for part in parts), language)
    # RuntimeError is the zip reader's word for a password, or for a kind of compression that it lacks.
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError):
        raise Invalid(
            "The file is damaged or has a password. Unpack it, and import what it holds.",
            es="El archivo está dañado o tiene contraseña. Descomprímelo e importa lo que contiene.",
        ) from None


def read_path(path: Path, language: Language) -> Reading:
    try:
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.is_file())
            return _read(((file.relative_to(path).as_posix(), partial(FileIO, file)) for file in files), language)
        with path.open("rb") as file:
            return read_upload(path.name, file, language)
    except (OSError, zlib.error, EOFError) as error:
        raise Invalid(f"{path} can't be read: {getattr(error, 'strerror', None) or error}.") from None


def _read(files: Iterable[tuple[str, _Opener]], language: Language, *, alone: bool = False) -> Reading:
    """A file that comes `alone` is read whatever it is called."""
    reading, room = Reading(language), MAX_TEXT_MB * 2**20
    for name, opened in _shown(files, alone):
        plain_name = name[:-3] if name.lower().endswith(".gz") else name
        suffix = PurePosixPath(plain_name).suffix.lower()
        if not alone and suffix not in _JSON | _MARKDOWN:
            reading.note(_OTHER_FILES, name)
            continue
        with opened() as file:
            packed = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            content = (gzip.GzipFile(fileobj=file) if packed else file).read(room + 1)
        if (room := room - len(content)) < 0:
            raise TooLarge(
                f"One import takes up to {MAX_TEXT_MB} MB of text. Split it.",
                es=f"Una importación admite hasta {MAX_TEXT_MB} MB de texto. Divídela.",
            )
        text = decoded(content).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n") if content else ""
        with reading.trying(name):
            if suffix in _JSON or text.lstrip().startswith(('{"', "[{")):
                read_json(reading, name, text)
            elif suffix in _MARKDOWN:
                read_markdown(reading, plain_name, text)
            else:
                raise Invalid(
                    "Import JSON Lines, Markdown, Day One's JSON export, or a zip of them.",
                    es="Importa JSON Lines, Markdown, la exportación JSON de Day One o un zip con ellos.",
                )
    return reading


def _shown(files: Iterable[tuple[str, _Opener]], alone: bool) -> Iterator[tuple[str, _Opener]]:
    """Without what a file manager hides: its own droppings, and an editor's settings and bin."""
    for number, (name, opened) in enumerate(files):
        if number == MAX_FILES:
            raise TooLarge(
                f"One import takes up to {MAX_FILES:,} files. Split it.",
                es=f"Una importación admite hasta {MAX_FILES} archivos. Divídela.",
            )
        if alone or not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts):
            yield name, opened
