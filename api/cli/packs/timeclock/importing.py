"""The command that adds a file of clockings to the record."""

import os
from pathlib import Path
from typing import Annotated

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.packs.timeclock.check import DateOrderOption
from api.cli.session import with_actor
from infra.errors import NotFound

ZoneOption = Annotated[str | None, typer.Option(help="Of times with no offset. By default, each one's workplace's.")]
PreviewOption = Annotated[bool, typer.Option("--preview", help="Say what it would add, and add nothing.")]


def import_(
    file: Path,
    zone: ZoneOption = None,
    date_order: DateOrderOption = None,
    preview: PreviewOption = False,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a CSV or XLSX file of clockings to the record: all of it or nothing, and nothing twice."""
    from relevo.packs.timeclock.reading import MAX_BYTES, DateOrder
    from relevo.packs.timeclock.record.importing import import_file

    if file.is_dir() or not os.access(file, os.R_OK):
        raise NotFound(f"{file} is not a file that can be read. Check the path.")
    with file.open("rb") as opened:
        content = opened.read(MAX_BYTES + 1)
    order: DateOrder | None = date_order.value if date_order else None
    outcome = with_actor(
        acting_as,
        lambda work, actor: import_file(work, actor, file.name, content, zone=zone, date_order=order, preview=preview),
    )
    staff = outcome.employees
    lines = [
        f"{'Would add' if preview else 'Added'} {outcome.added:,} clockings; {outcome.known:,} were on record already.",
        f"Employees: {len(staff):,}, of whom {sum(line.is_new for line in staff):,} new.",
        *(f"{line.name} is linked to the account {line.linked}." for line in staff if line.linked),
        *(f"Note: {note.en}" for note in outcome.notes),
    ]
    show(outcome.report("en"), as_json, "\n".join(lines))
