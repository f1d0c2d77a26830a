"""Where a sync's files are: a folder on this machine, or a prefix in a bucket."""

import asyncio
import os
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISDIR
from typing import Protocol

from infra.errors import Invalid, RelevoError, TooLarge
from infra.outbound import Leave, check_path
from infra.settings import Settings
from infra.text import storable
from relevo.documents.folders import paired, unreadable, walk

MAX_FILES = 100_000


@dataclass
class Listing:
    """By path under the place. What is at or under a path with a problem is neither loaded nor retired."""

    stamps: dict[str, str] = field(default_factory=dict)
    problems: dict[str, RelevoError] = field(default_factory=dict)

    def add(self, path: str, stamp: str) -> None:
        if len(self.stamps) >= MAX_FILES:
            raise TooLarge(
                f"There are more than {MAX_FILES:,} files. Sync smaller folders.",
                es=f"Hay más de {MAX_FILES} archivos. Sincroniza carpetas más pequeñas.",
            )
        self.stamps[path] = stamp


class Place(Protocol):
    async def check(self) -> None:
        """Raises unless it may be used and can be read."""

    async def list(self) -> Listing: ...

    async def fetch(self, path: str) -> Path:
        """The file on this machine's disk, for as long as the place is open."""

    def folder_of(self, path: str) -> str:
        """See `read_draft`."""


@dataclass
class Folder:
    settings: Settings
    leave: Leave
    location: str

    async def check(self) -> None:
        await asyncio.to_thread(self._root)

    async def list(self) -> Listing:
        return await asyncio.to_thread(self._list)

    async def fetch(self, path: str) -> Path:
        # Again, because a file may have become a link since it was listed.
        return await asyncio.to_thread(check_path, self.settings, self.leave, Path(self.location, path))

    def folder_of(self, path: str) -> str:
        return str(Path(self.location, path).parent.resolve())

    def _root(self) -> Path:
        root = check_path(self.settings, self.leave, self.location)
        try:
            os.scandir(root).close()
        except OSError as error:
            raise Invalid(
                f"The folder {self.location} can't be read: {error.strerror}. Check that it exists on the worker's "
                "machine and that its disk is mounted.",
                es=f"No se puede leer la carpeta {self.location}: {error.strerror}. Comprueba que existe en la "
                "máquina del worker y que su disco está montado.",
            ) from None
        return root

    def _list(self) -> Listing:
        root, listing = self._root(), Listing()

        def problem(path: Path | str, error: RelevoError) -> None:
            listing.problems[storable(str(Path(path).relative_to(root)))] = error

        for file in walk(root, lambda error: problem(error.filename, unreadable(error))):
            try:
                if paired([file]) or file.is_dir():
                    listing.add(str(file.relative_to(root)), self._stamp(file))
            except TooLarge:
                raise
            except (RelevoError, OSError) as error:
                problem(file, error if isinstance(error, RelevoError) else unreadable(error))
        return listing

    def _stamp(self, file: Path) -> str:
        if storable(str(file)) != str(file):
            raise Invalid("Its name is not UTF-8. Rename it.", es="Su nombre no es UTF-8. Cámbialo.")
        facts = (check_path(self.settings, self.leave, file) if file.is_symlink() else file).stat()
        if S_ISDIR(facts.st_mode):
            raise Invalid(
                "A link to a folder is not followed. Sync that folder by itself.",
                es="No se siguen los enlaces a carpetas. Sincroniza esa carpeta por separado.",
            )
        # The time of change too, because a copy can bring its own time of modification.
        return f"{facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"
