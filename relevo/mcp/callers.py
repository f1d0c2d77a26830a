"""Who is behind a bearer token at /mcp, and what they are offered."""

from dataclasses import dataclass

from relevo.api_keys import service as api_keys
from relevo.identity.actor import Actor
from relevo.oauth import tokens as oauth
from relevo.runs import tokens as runs
from relevo.runtime import Work
from relevo.tools.offer import Audience
from relevo.tools.tool import RESULT_BYTES

OUTSIDE = Audience("outside")


@dataclass(frozen=True)
class Caller:
    actor: Actor
    audience: Audience
    # For the audit: the client's or the key's name, or the run's id.
    via: str
    result_bytes: int

    @property
    def channel(self) -> str:
        return "run" if self.audience.kind == "run" else "mcp"


async def identify(work: Work, token: str | None) -> Caller:
    """One SQL statement, which also reads the person's current rights."""
    token = token or ""
    if token.startswith(runs.PREFIX):
        run = await runs.authenticate_run(work, token)
        return Caller(run.owner, Audience("run", run.tools), f"{run.client_id} {run.run_id}", RESULT_BYTES)
    if token.startswith(oauth.ACCESS_PREFIX):
        bearer = await oauth.authenticate_access(work, token)
    else:
        bearer = await api_keys.authenticate_key(work, token)
    return Caller(bearer.actor, OUTSIDE, bearer.name, bearer.result_kb * 1000)
