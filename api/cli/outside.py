"""Commands that let outside programs in: machine clients and personal API keys."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_actor

if TYPE_CHECKING:
    from relevo.identity.actor import Actor
    from relevo.runtime import Work

machine = typer.Typer(help="Manage the clients that run agents for people.", no_args_is_help=True)
api_key = typer.Typer(help="Make personal keys for /v1 and /mcp.", no_args_is_help=True)


@machine.command("create")
def create_machine(name: str, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Add a machine client, and write its secret to a file."""
    from infra.stack.home import write_private
    from relevo.runs import machines

    async def body(work: "Work", actor: "Actor") -> dict[str, str]:
        client_id, secret = await machines.create_machine(work, actor, name)
        file = _secret_file(work, client_id)
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(file, secret)
        return {"client_id": client_id, "secret_file": str(file)}

    made = with_actor(acting_as, body)
    show(made, as_json, f"The client id is {made['client_id']}, and its secret is in {made['secret_file']}")


@machine.command("delete")
def delete_machine(name: str, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Delete a machine client, with its secret's file and its run tokens."""
    from relevo.runs import machines

    async def body(work: "Work", actor: "Actor") -> str:
        client_id = await machines.delete_machine(work, actor, name)
        _secret_file(work, client_id).unlink(missing_ok=True)
        return client_id

    client_id = with_actor(acting_as, body)
    show({"client_id": client_id}, as_json, f"Deleted {client_id}.")


@api_key.command("create")
def create_key(name: str, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Print a new key. It can't be shown again."""
    from relevo.api_keys import service

    key = with_actor(acting_as, lambda work, actor: service.create_key(work, actor, name))
    show({"key": key}, as_json, key)


def _secret_file(work: "Work", client_id: str) -> Path:
    return work.runtime.settings.keys / "machines" / f"{client_id}.secret"
