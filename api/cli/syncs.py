"""Commands that keep a folder or an S3 prefix in sync."""

import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_actor, with_runtime
from infra.errors import Invalid

if TYPE_CHECKING:
    from relevo.identity.actor import Actor
    from relevo.runtime import Runtime, Work
    from relevo.syncs.tables import Sync

sync = typer.Typer(help="Keep a folder or an S3 prefix loaded.", no_args_is_help=True)

Which = Annotated[str, typer.Argument(metavar="SYNC", help="Its id, or its folder or s3:// address.")]
Wait = Annotated[bool, typer.Option(help="Stay until the run ends. It goes on either way.")]


@sync.command()
def add(
    location: Annotated[str, typer.Argument(help="A folder, or s3://bucket/prefix.")],
    area: Annotated[str, typer.Option(help="The area of the files whose header names none.")],
    every: Annotated[int, typer.Option(metavar="MINUTES")] = 60,
    endpoint: Annotated[str | None, typer.Option(metavar="URL", help="Of an S3 that is not Amazon's.")] = None,
    region: str | None = None,
    access_key: str | None = None,
    secret_stdin: Annotated[bool, typer.Option("--secret-stdin", help="Read the secret key from stdin.")] = False,
    wait: Wait = True,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Load its files now, and its changes from then on."""
    from relevo.syncs.service import NewSync, add_sync

    secret = sys.stdin.readline() if secret_stdin else None
    new = NewSync(_whole(location), area, every, endpoint, region, access_key, secret)
    _run(lambda work, actor: add_sync(work, actor, new), wait, acting_as, as_json)


@sync.command()
def run(which: Which, wait: Wait = True, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Run it now, and try again the files that failed."""
    from relevo.syncs.service import run_sync

    async def start(work: "Work", actor: "Actor") -> "Sync":
        return await run_sync(work, actor, (await _named(work, actor, which)).id)

    _run(start, wait, acting_as, as_json)


@sync.command("list")
def list_(acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """List the syncs, each with its last result and its failures."""

    async def body(work: "Work", actor: "Actor") -> list[dict[str, Any]]:
        return [await _report(work, actor, one) for one in await _all(work, actor)]

    reports = with_actor(acting_as, body)
    show(reports, as_json, "\n\n".join(map(_text, reports)) or "There are no syncs.")


@sync.command()
def remove(
    which: Which,
    retire: Annotated[bool, typer.Option("--retire", help="Also retire the documents that it loaded.")] = False,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Stop syncing. Its documents stay, unless --retire."""
    from relevo.syncs.service import remove_sync

    async def body(work: "Work", actor: "Actor") -> int:
        return await remove_sync(work, actor, (await _named(work, actor, which)).id, retire=retire)

    retired = with_actor(acting_as, body)
    show({"retired": retired}, as_json, f"Removed. Documents retired: {retired}." if retire else "Removed.")


def _whole(location: str) -> str:
    return location if "://" in location or not location else str(Path(location).expanduser().absolute())


async def _all(work: "Work", actor: "Actor") -> list["Sync"]:
    from relevo.syncs.service import list_syncs

    page = await list_syncs(work, actor)
    found = list(page.items)
    while page.has_more:
        page = await list_syncs(work, actor, after=page.cursors[-1])
        found += page.items
    return found


async def _named(work: "Work", actor: "Actor", which: str) -> "Sync":
    place = _whole(which).rstrip("/")
    found = [one for one in await _all(work, actor) if which == str(one.id) or place == one.location.rstrip("/")]
    if len(found) != 1:
        raise Invalid(f"{len(found) or 'No'} syncs match {which}. Give an id from `relevo docs sync list`.")
    return found[0]


def _run(start: "Callable[[Work, Actor], Awaitable[Sync]]", wait: bool, email: str | None, as_json: bool) -> None:
    from api.cli.progress import Bars, bars, watch
    from relevo.identity.rights import local_actor
    from relevo.syncs.service import Tally, follow_sync

    def measure(found: list[tuple["Sync", Tally]]) -> Bars:
        ((_, tally),) = found
        return {"Files in step": (tally.files - tally.under_way, tally.files)}

    async def body(runtime: "Runtime") -> dict[str, Any]:
        async with runtime.work() as work:
            actor = await local_actor(work, email)
            started = await start(work, actor)
        if wait:
            with bars() as draw:
                ((started, _),) = await watch(runtime, follow_sync(runtime, actor, started.id), measure, draw)
        async with runtime.work(atomic=False) as work:
            return await _report(work, actor, started)

    report = with_runtime(body)
    show(report, as_json, _text(report))
    if wait and (report["failure"] or report["failed"]):
        sys.exit(report["failure"] or f"{report['failed']} of {report['files']} files could not be loaded.")


async def _report(work: "Work", actor: "Actor", one: "Sync") -> dict[str, Any]:
    from relevo.syncs.service import list_notes, tallies

    names = ("id", "location", "endpoint", "area", "every_minutes", "ran_at", "next_run_at", "loaded", "retired")
    notes = (await list_notes(work, actor, one.id)).items
    return {
        **{name: getattr(one, name) for name in names},
        **vars((await tallies(work, [one.id]))[one.id]),
        "running": one.run_id is not None,
        "failure": one.failure and one.failure["en"],
        "notes": [{"path": f.path, "failed": f.state == "failed", "message": f.note["en"]} for f in notes if f.note],
    }


def _text(report: dict[str, Any]) -> str:
    when = "Running" if report["running"] else f"Ran at {report['ran_at'].astimezone():%Y-%m-%d %H:%M}"
    counts = "{files} files, {loaded} loaded, {retired} retired, {failed} failed.".format_map(report)
    return "\n".join(
        [
            "{id}  {location}  [{area}]  every {every_minutes} min, as {owner}".format_map(report),
            f"{when}: {report['failure'] or counts}",
            *(f"{'Failed' if n['failed'] else 'Warning for'} {n['path']}: {n['message']}" for n in report["notes"]),
        ]
    )
