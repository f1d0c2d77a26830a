"""Commands that load, manage and search documents."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from uuid import UUID

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_actor, with_runtime
from infra.errors import Unavailable

if TYPE_CHECKING:
    from relevo.documents.folders import Load
    from relevo.documents.jobs import Job
    from relevo.documents.tables import Document
    from relevo.identity.actor import Actor
    from relevo.runtime import Runtime, Work

docs = typer.Typer(help="Load and manage documents.", no_args_is_help=True)

# Long enough for a worker that is starting, or for one to replace another.
WORKER_PATIENCE_SECONDS = 8
SKIPPED_SHOWN = 10


@docs.command()
def load(
    path: Path,
    area: Annotated[str | None, typer.Option(help="The area of the files whose header names none.")] = None,
    wait: Annotated[bool, typer.Option(help="Stay until they are indexed. Indexing goes on either way.")] = True,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Load a Markdown file, or all that are under a folder."""
    from relevo.documents.folders import load_path

    async def body(runtime: "Runtime") -> dict[str, Any]:
        actor = await _actor(runtime, acting_as)
        loaded = await load_path(runtime, actor, path, area)
        ids = [file.job_id for file in loaded.files.values() if file.job_id]
        return _report(loaded, await _follow(runtime, actor, ids) if wait and ids else [])

    report = with_runtime(body)
    show(report, as_json, _report_text(report))
    if report["failed"]:
        sys.exit(f"{report['failed']} of {len(report['files'])} files could not be loaded.")


@docs.command("list")
def list_(area: str | None = None, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """List the documents in force."""
    from relevo.documents.library import MAX_PAGE, list_documents

    async def body(work: "Work", actor: "Actor") -> list["Document"]:
        found: list[Document] = []
        while page := await list_documents(
            work, actor, area=area, after=found[-1].code if found else "", limit=MAX_PAGE
        ):
            found += page
        return found

    documents = with_actor(acting_as, body)
    lines = [f"{document.code}  [{document.area}]  {document.title}" for document in documents]
    show(list(map(_summary, documents)), as_json, "\n".join(lines) or "There are no documents.")


@docs.command()
def move(code: str, area: str, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Move a document to another area."""
    from relevo.documents import library

    document = with_actor(acting_as, lambda work, actor: library.move(work, actor, code, area))
    show(_summary(document), as_json, f"{document.code} is now in {document.area}.")


@docs.command()
def retire(code: str, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Take a document out of the search and delete its files. Its superseded versions are kept."""
    from relevo.documents import library

    document = with_actor(acting_as, lambda work, actor: library.retire(work, actor, code))
    show(_summary(document), as_json, f"Retired {document.code}.")


@docs.command()
def reindex(
    code: Annotated[str | None, typer.Argument(help="The default is every document.")] = None,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Index the stored Markdown again."""
    from relevo.documents import library

    async def body(runtime: "Runtime") -> list["Job"]:
        actor = await _actor(runtime, acting_as)
        async with runtime.work() as work:
            ids = await library.reindex(work, actor, code)
        return await _follow(runtime, actor, ids)

    jobs = with_runtime(body)
    failed = sum(job.status == "failed" for job in jobs)
    lines = [*(f"{job.code}: {job.reason}" for job in jobs if job.reason), f"{len(jobs) - failed} reindexed."]
    show([asdict(job) for job in jobs], as_json, "\n".join(lines))
    if failed:
        sys.exit(f"{failed} of {len(jobs)} documents could not be reindexed.")


def search(query: str, limit: int = 10, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Find the passages that best match a question, some words or a document's code."""
    from relevo.search import service

    results = with_actor(acting_as, lambda work, actor: service.search(work, actor, query, limit))
    blocks = [
        "\n".join(filter(None, [f"{rank}. {found.title} [#{found.id}]", found.section, found.text]))
        + (f"\n(page {found.page})" if found.page else "")
        for rank, found in enumerate(results, start=1)
    ]
    show({"results": [asdict(found) for found in results]}, as_json, "\n\n".join(blocks) or "Nothing was found.")


async def _actor(runtime: "Runtime", email: str | None) -> "Actor":
    from relevo.identity.rights import local_actor

    async with runtime.work(atomic=False) as work:
        return await local_actor(work, email)


async def _follow(runtime: "Runtime", actor: "Actor", ids: list[UUID]) -> list["Job"]:
    from contextlib import aclosing
    from time import monotonic

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    from relevo.documents.jobs import follow_jobs, has_worker

    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    latest: list[Job] = []
    changed_at = monotonic()
    with Progress(*columns, console=console, refresh_per_second=2, disable=not console.is_terminal) as progress:
        words = progress.add_task("Documents searchable by words", total=len(ids))
        meaning = progress.add_task("Passages searchable by meaning", total=None)
        async with aclosing(follow_jobs(runtime, actor, ids)) as updates:
            async for jobs in updates:
                if jobs != latest:
                    latest, changed_at = jobs, monotonic()
                elif monotonic() - changed_at > WORKER_PATIENCE_SECONDS and not await has_worker(runtime):
                    raise Unavailable(
                        "No worker is running. The files are saved, and will be indexed as soon as one starts: "
                        "run `relevo up` or `relevo worker`."
                    )
                progress.update(words, completed=sum(job.status != "queued" for job in jobs))
                progress.update(
                    meaning,
                    completed=sum(job.embedded for job in jobs),
                    total=sum(job.passages for job in jobs) or None,
                )
    return latest


def _report(loaded: "Load", jobs: list["Job"]) -> dict[str, Any]:
    by_id: dict[UUID | None, Job] = {job.id: job for job in jobs}
    files = []
    for path, file in sorted(loaded.files.items()):
        job = by_id.get(file.job_id)
        if file.error or (job and job.status == "failed"):
            status = "failed"
        else:
            status = "unchanged" if file.unchanged else "loaded" if job else "queued"
        files.append(
            {
                "path": _printable(path),
                "code": file.code or None,
                "status": status,
                "passages": job.passages if job else None,
                "reason": str(file.error) if file.error else job.reason if job else None,
            }
        )
    counts = {
        name: sum(file["status"] == name for file in files) for name in ("loaded", "queued", "unchanged", "failed")
    }
    return {**counts, "files": files, "skipped": list(map(_printable, loaded.skipped))}


def _printable(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


def _report_text(report: dict[str, Any]) -> str:
    lines = [f"Skipped {path}: not Markdown." for path in report["skipped"][:SKIPPED_SHOWN]]
    lines += [
        f"{'Failed' if file['status'] == 'failed' else 'Loaded'} {file['path']}: {file['reason']}"
        for file in report["files"]
        if file["reason"]
    ]
    counts = {name: report[name] for name in ("loaded", "queued", "unchanged", "failed")}
    counts["skipped"] = len(report["skipped"])
    return "\n".join(
        [*lines, "Files: " + ", ".join(f"{count} {name}" for name, count in counts.items() if count) + "."]
    )


def _summary(document: "Document") -> dict[str, Any]:
    names = ("code", "title", "version", "revision", "type", "effective_date", "tags", "area", "state", "passages")
    return {name: getattr(document, name) for name in names}
