"""Commands for the master key."""

from typing import TYPE_CHECKING

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_runtime

if TYPE_CHECKING:
    from relevo.keys.rotation import Rotation
    from relevo.runtime import Runtime

keys = typer.Typer(help="Replace the master key.", no_args_is_help=True)


@keys.command()
def rotate(acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Make a new master key, and put every stored secret under it. Relevo may be running."""
    from relevo.identity.rights import local_actor
    from relevo.keys.rotation import rotate_master_key

    async def run(runtime: "Runtime") -> "Rotation":
        async with runtime.work() as work:
            actor = await local_actor(work, acting_as)
        return await rotate_master_key(runtime, actor)

    done = with_runtime(run)
    advice = (
        "Delete it once you keep no backup from before today."
        if done.is_complete
        else "Keep it, and rotate again later: a long transaction was open, and may still store a secret under it."
    )
    text = f"Secrets under the new key: {done.secrets}. Back up {done.master_key} now.\n"
    show(done, as_json, f"{text}The old key is {done.retired_key}. {advice}")
