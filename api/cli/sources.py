"""Commands that register, list, test and delete SQL sources, and that load the demo's database."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_actor
from infra.errors import Conflict, Invalid

if TYPE_CHECKING:
    from infra.sql.login import Login
    from relevo.identity.actor import Actor
    from relevo.runtime import Work
    from relevo.sources.tables import Source

source = typer.Typer(help="Register the SQL databases that tools read.", no_args_is_help=True)
demo = typer.Typer(help="Load an invented company's data.", no_args_is_help=True)

Authority = Annotated[
    Path | None,
    typer.Option("--ca", exists=True, dir_okay=False, help="The certificate of the server's authority, in PEM."),
]
PasswordStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password from standard input instead of the URL.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Go on although tools read this source.")]

_SHOWN = ("code", "name", "engine", "host", "port", "database", "username", "tls", "time_zone", "tested_at")


@source.command()
def add(
    code: str,
    url: Annotated[str, typer.Option(help="postgresql://user:password@host:5432/database, mysql://… or mssql://…")],
    name: str | None = None,
    time_zone: Annotated[
        str | None, typer.Option("--time-zone", "--zone", help="Of its dates. By default, the organisation's.")
    ] = None,
    authority: Authority = None,
    password_stdin: PasswordStdin = False,
    yes: Yes = False,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Register a source, or replace the one with this code. Its login must be able only to read."""
    from relevo.sources.registry import register_source
    from relevo.sources.rules import checked_code
    from relevo.sources.service import find_source

    login = _login(url, authority, password_stdin)

    async def run(work: "Work", actor: "Actor") -> dict[str, Any]:
        known = await find_source(work, actor, checked_code(code))
        if known and not yes and (known.host, known.port, known.database) != (login.host, login.port, login.database):
            await _refuse_if_read(work, known, "would read another database")
        added = await register_source(work, actor, code, login, name=name, time_zone=time_zone, replace=True)
        return await _described(work, added)

    added = with_actor(acting_as, run)
    notice = "What its tools return is sent to the model's provider as part of the conversation."
    show(added, as_json, f"{_line(added)}\nThe permission {added['permission']} gives access to it. {notice}")


@source.command("list")
def list_(acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """List the sources, without their passwords."""
    from relevo.sources.service import list_sources

    async def run(work: "Work", actor: "Actor") -> list[dict[str, Any]]:
        return [await _described(work, found) for found in await list_sources(work, actor)]

    sources = with_actor(acting_as, run)
    show(sources, as_json, "\n".join(map(_line, sources)) or "There are no sources. Add one with `relevo source add`.")


@source.command()
def test(code: str, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Check a source's connection, that its login only reads, that values arrive exact and that deadlines hold."""
    from relevo.sources.checks import check_source

    checks = with_actor(acting_as, lambda work, actor: check_source(work, actor, code))
    results = [{"name": c.name, "ok": not c.problem, "problem": c.problem and str(c.problem)} for c in checks]
    failed = [check.name for check in checks if check.problem]
    lines = [f"{check.name}: {check.problem or 'ok'}" for check in checks]
    show({"code": code, "ok": not failed, "checks": results}, as_json, "\n".join(lines))
    if failed:
        raise Invalid(f"The source {code} failed these checks: {', '.join(failed)}.")


@source.command()
def delete(code: str, yes: Yes = False, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Forget a source and its permission. The database itself is not touched."""
    from relevo.sources.registry import delete_source
    from relevo.sources.service import get_source

    async def run(work: "Work", actor: "Actor") -> None:
        if not yes:
            await _refuse_if_read(work, await get_source(work, actor, code), "would stop working")
        await delete_source(work, actor, code)

    with_actor(acting_as, run)
    show({"code": code, "deleted": True}, as_json, f"Deleted the source {code}.")


@demo.command()
def database(
    url: Annotated[
        str | None, typer.Option(help="An empty database, as a login that may create tables and users.")
    ] = None,
    code: Annotated[str, typer.Option(help="The source's code, with --url.")] = "demo",
    authority: Authority = None,
    password_stdin: PasswordStdin = False,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Load the distributor's database up to today, by default on Relevo's own server, and register it as a source."""
    from relevo.demo.database import load_demo_database, load_demo_into

    owner = _login(url, authority, password_stdin) if url else None

    async def run(work: "Work", actor: "Actor") -> dict[str, Any]:
        loaded = await (load_demo_into(work, actor, owner, code) if owner else load_demo_database(work, actor))
        return await _described(work, loaded)

    loaded = with_actor(acting_as, run)
    show(loaded, as_json, _line(loaded))


def _login(url: str, authority: Path | None, password_stdin: bool) -> "Login":
    from infra.sql.login import parse_url

    login = parse_url(url, authority.read_text(encoding="utf-8-sig", errors="replace") if authority else "")
    return replace(login, password=sys.stdin.readline().rstrip("\r\n")) if password_stdin else login


async def _refuse_if_read(work: "Work", found: "Source", outcome: str) -> None:
    from relevo.sqltools.service import tools_of_source

    if tools := await tools_of_source(work, found.id):
        raise Conflict(f"These tools read {found.code} and {outcome}: {', '.join(tools)}. Add --yes to go on.")


async def _described(work: "Work", found: "Source") -> dict[str, Any]:
    from relevo.sources.access import source_permission
    from relevo.sqltools.service import tools_of_source

    return {name: getattr(found, name) for name in _SHOWN} | {
        "permission": source_permission(found.code),
        "problem": found.problem and found.problem["en"],
        "tools": await tools_of_source(work, found.id),
    }


def _line(described: dict[str, Any]) -> str:
    line = "{code}: {engine} at {host}:{port}/{database} as {username}, TLS {tls}, zone {time_zone}".format(**described)
    tools = f"\n  Tools: {', '.join(described['tools'])}" if described["tools"] else ""
    return line + tools + (f"\n  Its last test failed. {described['problem']}" if described["problem"] else "")
