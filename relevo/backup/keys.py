"""Finding the key that a backup's secrets were sealed with, and putting them under this installation's."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from sqlalchemy.ext.asyncio import AsyncConnection

from infra.errors import Invalid
from infra.sealing import opens, rewrapped, taken_over
from infra.settings import Settings
from relevo.backup.archive import KEYS, Manifest, members
from relevo.keys.rotation import headers, replace_header

# More than any key, so that a wrong path costs nothing.
_MOST_BYTES = 64


def keys_at(place: Path) -> dict[str, bytes]:
    """By file name. `place` is a key, a folder of keys, or a home. What can't be read is left out."""
    found = {}
    with suppress(OSError):
        for path in [place] if place.is_file() else [*place.glob("master*.key"), *place.glob("keys/master*.key")]:
            with suppress(OSError), path.open("rb") as file:
                found[path.name] = file.read(_MOST_BYTES)
    return found


def find_keys(settings: Settings, archive: ZipFile, manifest: Manifest, given: Path | None) -> list[bytes]:
    """The backup's own key first, then those that lie with it. Empty if none was given and none is found."""
    if given:
        places = [list(keys_at(given).values())]
    else:
        inside = [archive.read(KEYS + name) for name in members(archive, KEYS)]
        places = [inside, *(list(keys_at(folder).values()) for folder in (settings.keys, manifest.keys))]
    for keys in places:
        if right := [key for key in keys if opens(key, manifest.lock)]:
            return right + keys
    if given:
        fault = "is not this backup's key" if places[0] else "holds no key that can be read"
        raise Invalid(
            f"{given} {fault}. Give the master.key that was in {manifest.keys} on {manifest.created_at:%Y-%m-%d}."
        )
    return []


async def take_over_secrets(db: AsyncConnection, settings: Settings, keys: Sequence[bytes]) -> Counter[str]:
    """Counts, by table, those that no key opens. They stay as they are, in case their key turns up."""
    closed = Counter[str]()
    for value in await headers(db):
        moved = (taken_over(settings, key, value["old"]) for key in keys)
        if new := rewrapped(settings, value["old"]) or next(filter(None, moved), None):
            await replace_header(db, {**value, "new": new})
        elif value["column"].startswith("sealed"):
            closed[value["table"]] += 1
    return closed
