"""The command that has the weekly summaries written now."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_actor

SinceOption = Annotated[
    datetime | None,
    typer.Option(
        formats=["%Y-%m-%d", "%d/%m/%Y"], help="A day of the first week to write again. By default, last week."
    ),
]


def summaries(since: SinceOption = None, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Have a worker write everyone's weekly summaries now, and any that are missing."""
    from relevo.packs.timeclock.summaries.service import request_summaries

    first = since.date() if since else None
    started = with_actor(acting_as, lambda work, actor: request_summaries(work, actor, first, datetime.now(UTC)))
    show({"workflow_id": started}, as_json, "A worker is writing them. They appear under Time clock, History.")
