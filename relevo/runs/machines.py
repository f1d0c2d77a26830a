"""Machine clients. One can act for anybody in its organisation, so only an administrator makes one."""

import re
import secrets

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Conflict, Invalid, NotFound
from infra.text import storable
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.identity.tallies import digest
from relevo.runs.tables import MachineClient
from relevo.runtime import Work

MAX_MACHINES = 100


async def list_machines(work: Work, actor: Actor) -> list[MachineClient]:
    actor.require_administrator()
    own = select(MachineClient).where(MachineClient.organisation_id == actor.organisation_id)
    return list(await work.db.scalars(own.order_by(MachineClient.name)))


async def create_machine(work: Work, actor: Actor, name: str) -> tuple[str, str]:
    """The client id, which is the name unless another organisation has taken it, and the secret."""
    machines, name = await list_machines(work, actor), name.strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,59}", name):
        raise Invalid(
            "A machine's name is up to 60 letters, digits, dots, hyphens or underscores.",
            es="El nombre de una máquina tiene hasta 60 letras, cifras, puntos, guiones o guiones bajos.",
        )
    if len(machines) >= MAX_MACHINES:
        raise Conflict(
            f"There can be {MAX_MACHINES} machines at most.", es=f"Puede haber {MAX_MACHINES} máquinas como máximo."
        )
    secret = secrets.token_urlsafe(32)
    for client_id in (name, f"{name}-{secrets.token_hex(4)}"):
        row = {"id": client_id, "organisation_id": actor.organisation_id, "name": name, "secret_digest": digest(secret)}
        if await work.db.scalar(insert(MachineClient).values(row).on_conflict_do_nothing().returning(MachineClient.id)):
            await record(work, actor, "machine.create", client_id)
            return client_id, secret
    raise Conflict(
        f"There is already a machine called {name}. To give it a new secret, delete it and create it again.",
        es=f"Ya hay una máquina llamada {name}. Para darle otro secreto, bórrala y créala de nuevo.",
    )


async def delete_machine(work: Work, actor: Actor, name: str) -> str:
    """Its run tokens end with it. Returns its client id."""
    actor.require_administrator()
    own = (MachineClient.organisation_id == actor.organisation_id, MachineClient.name == storable(name).strip().lower())
    client_id: str | None = await work.db.scalar(delete(MachineClient).where(*own).returning(MachineClient.id))
    if client_id is None:
        raise NotFound("There is no machine with that name.", es="No hay ninguna máquina con ese nombre.")
    await record(work, actor, "machine.delete", client_id)
    return client_id


async def find_machine(work: Work, client_id: str, secret: str) -> MachineClient | None:
    known = (MachineClient.id == storable(client_id), MachineClient.secret_digest == digest(secret))
    return await work.db.scalar(select(MachineClient).where(*known))
