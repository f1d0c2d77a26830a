"""What a look at a place means for the files known from the last one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from infra.errors import Invalid
from relevo.documents.folders import paired
from relevo.syncs.places import Listing


@dataclass(frozen=True)
class Changed:
    path: str
    pdf: str | None
    stamp: str


def compare(known: Mapping[str, str], listing: Listing, loaded: Collection[str]) -> tuple[list[Changed], list[str]]:
    """The files to load, and those that are gone. `known` has the stamps, and `loaded` those with a document."""
    if loaded and not listing.stamps:
        raise Invalid(
            "The place has no files now, as when a disk is not mounted, so nothing was retired. "
            "If it is meant to be empty, remove the sync together with its documents.",
            es="La ubicación ya no tiene archivos, como cuando un disco no está montado, así que no se retiró nada. "
            "Si debe estar vacía, elimina la sincronización junto con sus documentos.",
        )
    paths = {Path(path): path for path in listing.stamps}
    present, changed = set(), []
    for file, beside in paired(paths).items():
        path, pdf = paths[file], paths[beside] if beside else None
        stamp = " ".join(listing.stamps[part] for part in (path, pdf) if part)
        present.add(path)
        if known.get(path) != stamp:
            changed.append(Changed(path, pdf, stamp))
    unknown = set(map(Path, listing.problems))
    gone = [path for path in known if path not in present and unknown.isdisjoint([Path(path), *Path(path).parents])]
    return changed, gone
