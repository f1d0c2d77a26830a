"""A run token reaches some of one person's tools over MCP, for up to an hour, and nothing else."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, func, select

from infra.errors import Unauthenticated
from relevo.audit.service import record_for
from relevo.identity.actor import Actor
from relevo.identity.rights import ACTOR_BY_ID, ACTORS, find_actor, find_bearer
from relevo.identity.tables import Person
from relevo.identity.tallies import digest
from relevo.runs.tables import MachineClient, RunToken
from relevo.runtime import Work
from relevo.tools.offer import Audience, offered_tools

PREFIX = "relevo_run_"
# A run that overran still gets an answer when it closes its token.
REMEMBERED = timedelta(days=1)

_OWNER = ACTOR_BY_ID.where(Person.organisation_id == bindparam("organisation_id"))
_RUN = (
    ACTORS.add_columns(RunToken.tools, RunToken.client_id, RunToken.run_id)
    .join(RunToken, (RunToken.owner_id == Person.id) & (RunToken.session_version == Person.session_version))
    .where(RunToken.digest == bindparam("digest"), RunToken.expires_at > func.now())
)


@dataclass(frozen=True)
class Grant:
    # None when the owner may use none of the tools.
    token: str | None
    tools: list[str]
    denied: list[str]


@dataclass(frozen=True)
class Run:
    owner: Actor
    tools: list[str]
    client_id: str
    run_id: str


async def issue_run_token(
    work: Work, machine: MachineClient, owner_id: int, tools: Sequence[str], lasting: timedelta, run_id: str
) -> Grant | None:
    """None if the machine's organisation has no such active person. Refusals are audited too."""
    asked = list(dict.fromkeys(tools))
    try:
        # Kept inside Postgres's integers: an id outside them is nobody's.
        person_id = owner_id if 0 < owner_id < 2**63 else 0
        owner = await find_actor(work, _OWNER, person_id=person_id, organisation_id=machine.organisation_id)
    except Unauthenticated:
        await _audit(work, machine, "run_token.refuse", run_id, owner_id=str(owner_id), tools=asked)
        return None
    granted = [tool.name for tool in await offered_tools(work, owner, Audience("run", asked))]
    denied = [name for name in asked if name not in granted]
    action = "run_token.issue" if granted else "run_token.refuse"
    await _audit(work, machine, action, run_id, owner=owner.email, tools=granted, denied=denied)
    if not granted:
        return Grant(None, granted, denied)
    token = PREFIX + secrets.token_urlsafe(32)
    work.db.add(
        RunToken(
            digest=digest(token),
            organisation_id=machine.organisation_id,
            client_id=machine.id,
            owner_id=owner.id,
            session_version=owner.session_version,
            run_id=run_id,
            tools=granted,
            expires_at=func.now() + lasting,
        )
    )
    return Grant(token, granted, denied)


async def revoke_run_token(work: Work, machine: MachineClient, token: str) -> bool:
    """Whether this machine obtained it. Safe to repeat."""
    row = await work.db.get(RunToken, digest(token))
    if row is None or row.client_id != machine.id:
        return False
    await _audit(work, machine, "run_token.revoke", row.run_id)
    row.expires_at = func.least(RunToken.expires_at, func.now())
    return True


async def authenticate_run(work: Work, token: str) -> Run:
    owner, row = await find_bearer(work, _RUN, digest=digest(token))
    return Run(owner, row["tools"], row["client_id"], row["run_id"])


async def expire_tokens(work: Work, now: datetime) -> int:
    old = select(RunToken.digest).where(RunToken.expires_at < now - REMEMBERED).limit(10_000)
    return len(
        (await work.db.scalars(delete(RunToken).where(RunToken.digest.in_(old)).returning(RunToken.digest))).all()
    )


async def _audit(work: Work, machine: MachineClient, action: str, run_id: str, **details: object) -> None:
    await record_for(work, machine.organisation_id, None, "", action, run_id, {"machine": machine.id, **details})
