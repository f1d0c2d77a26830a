"""Switching a pack on and off for an organisation."""

from sqlalchemy import func, select, update

from infra.errors import NotFound
from relevo.audit.service import record
from relevo.chat.assistant import CHAT_USE
from relevo.identity.actor import Actor
from relevo.identity.rights import announce_rights_change
from relevo.identity.tables import Organisation, Role
from relevo.runtime import Work
from relevo.usage.quotas import add_plans


async def switch_pack(work: Work, actor: Actor, name: str, *, on: bool) -> None:
    """Switching off deletes nothing, and switching on again brings back the roles as they were left."""
    actor.require_administrator()
    packs = work.runtime.catalogue.packs
    if (pack := packs.get(name.strip().lower())) is None:
        names = ", ".join(packs)
        raise NotFound(f"There is no such pack. Choose from: {names}.", es=f"No existe ese paquete. Hay: {names}.")
    organisation = await work.db.get_one(Organisation, actor.organisation_id, with_for_update={"key_share": True})
    if organisation.packs.get(pack.name, False) == on:
        return
    if pack.name not in organisation.packs:
        chatting = update(Role).where(Role.organisation_id == organisation.id, Role.permissions.contains([CHAT_USE]))
        await work.db.execute(chatting.values(permissions=func.array_append(Role.permissions, f"{pack.name}.use")))
        await add_plans(work, organisation.id, pack.plans)
    organisation.packs = organisation.packs | {pack.name: on}
    await record(work, actor, "pack.enable" if on else "pack.disable", pack.name)
    await announce_rights_change(work, organisation.id)


async def organisations_with(work: Work, pack: str) -> list[int]:
    """For a pack's scheduled work."""
    return list(await work.db.scalars(select(Organisation.id).where(Organisation.packs.contains({pack: True}))))
