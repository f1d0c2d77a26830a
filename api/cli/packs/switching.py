"""Commands that switch packs on and off."""

from typing import Annotated

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_actor

pack = typer.Typer(help="Switch the time-clock and memoir packs on and off.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="timeclock or memoir.")]


@pack.command()
def enable(name: Name, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Switch a pack on, for everyone whose role can chat."""
    _switch(name, True, acting_as, as_json)


@pack.command()
def disable(name: Name, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Switch a pack off. Its data stays."""
    _switch(name, False, acting_as, as_json)


def _switch(name: str, on: bool, acting_as: str | None, as_json: bool) -> None:
    from relevo.packs.switching import switch_pack

    with_actor(acting_as, lambda work, actor: switch_pack(work, actor, name, on=on))
    show({"pack": name, "enabled": on}, as_json, f"The pack {name} is {'on' if on else 'off'}.")
