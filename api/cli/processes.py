"""The commands that a deployment runs: set up once, then any number of APIs and workers."""

import logging
import secrets
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli.output import JsonOption, show
from api.cli.session import with_runtime

if TYPE_CHECKING:
    from relevo.runtime import Runtime


def setup(
    demo: Annotated[
        bool, typer.Option("--demo", help="Load an invented company's documents, database and packs.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Make the keys, migrate, and add the first administrator. Safe to repeat; `up` runs it."""
    from api.startup import prepare
    from relevo.identity.organisations import found_installation
    from relevo.identity.rights import local_actor

    async def body(runtime: "Runtime") -> dict[str, str] | None:
        await prepare(runtime)
        login = {"email": runtime.settings.admin_email, "password": secrets.token_urlsafe(15)}
        # One transaction, so that a failure can't leave an administrator whose password was never shown.
        async with runtime.work() as work:
            founder = await found_installation(work, name="Admin", **login)
            if demo:
                from relevo.demo.service import load_demo, load_feature_demos

                await load_demo(work, await local_actor(work, None))
                await load_feature_demos(work, await local_actor(work, None))
        if demo:
            await _add_demo_tools(runtime)
        return login if founder else None

    login = with_runtime(body)
    text = f"Sign in as {login['email']} with the password {login['password']}" if login else "Up to date."
    show({"administrator": login}, as_json, text)


async def _add_demo_tools(runtime: "Runtime") -> None:
    """A Postgres of the operator's own may not allow another database, and Relevo is useful without it."""
    from relevo.demo.service import load_demo_agent, load_demo_tools
    from relevo.identity.rights import local_actor

    try:
        async with runtime.work() as work:
            actor = await local_actor(work, None)
            await load_demo_agent(work, actor, await load_demo_tools(work, actor))
    except Exception as error:
        typer.echo(f"The demo's database and tools were not loaded: {error}", err=True)


def serve(
    host: str = "127.0.0.1",
    port: int = 3000,
    worker: Annotated[bool, typer.Option(help="Also run a worker in this process.")] = True,
) -> None:
    """Run the API."""
    from api.http.server import serve_http
    from infra.temporal import Queue

    _log_to_stderr()
    with_runtime(lambda runtime: serve_http(runtime, host, port, list(Queue) if worker else []))


def worker(
    queue: Annotated[
        list[str] | None, typer.Option(help="chat, ingestion, background or agents. Repeat it; the default is all.")
    ] = None,
) -> None:
    """Run a worker."""
    from api.server import serving
    from infra.temporal import Queue

    if unknown := set(queue or ()) - set(Queue):
        raise typer.BadParameter(f"There is no queue called {unknown.pop()}. Choose from {', '.join(Queue)}.")

    async def body(runtime: "Runtime") -> None:
        async with serving(runtime, [Queue(name) for name in queue or Queue]) as stop:
            await stop.wait()

    _log_to_stderr()
    with_runtime(body)


def _log_to_stderr() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
