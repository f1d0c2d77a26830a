"""Roles: named sets of permissions. Each person has one."""

from collections.abc import Collection, Sequence

from sqlalchemy import exists, func, or_, select

from infra.errors import Conflict, NotFound
from infra.text import checked_name, folded
from relevo.audit.service import apply_changes, record
from relevo.identity.actor import EVERYTHING, Actor
from relevo.identity.authority import begin_change, require_to_hold, role_within_reach
from relevo.identity.permissions import USERS_MANAGE, grantable
from relevo.identity.rights import announce_rights_change
from relevo.identity.tables import Person, Role, SsoProvider
from relevo.runtime import Work

MAX_ROLES = 200
BUILT_IN = ("admin", "user")
# What people call the built-in roles. A role of their own with such a name comes first.
_SPOKEN = dict.fromkeys(["administrador", "administradora", "administrator"], "admin") | dict.fromkeys(
    ["usuario", "usuaria"], "user"
)


async def roles_of(work: Work, organisation_id: int) -> Sequence[Role]:
    roles = select(Role).where(Role.organisation_id == organisation_id)
    return (await work.db.scalars(roles.order_by(Role.name.not_in(BUILT_IN), func.lower(Role.name)))).all()


async def roles_by_id(work: Work, ids: list[int]) -> dict[int, Role]:
    return {role.id: role for role in await work.db.scalars(select(Role).where(Role.id.in_(ids)))}


async def member_counts(work: Work, role_ids: list[int]) -> dict[int, int]:
    counts = select(Person.role_id, func.count()).where(Person.role_id.in_(role_ids)).group_by(Person.role_id)
    return dict((await work.db.execute(counts)).all())


def role_to_grant(actor: Actor, roles: Sequence[Role], name: str) -> Role:
    by_name, wanted = {folded(role.name): role for role in roles}, folded(name)
    role = by_name.get(wanted) or by_name.get(_SPOKEN.get(wanted, ""))
    if role is None:
        raise NotFound(
            f"There is no role called {name[:80]}. Create it, or choose another.",
            es=f"No existe el rol {name[:80]}. Créalo o elige otro.",
        )
    require_to_hold(actor, role.permissions)
    return role


async def create_role(work: Work, actor: Actor, name: str, permissions: Collection[str]) -> Role:
    actor = await begin_change(work, actor, USERS_MANAGE)
    roles = await roles_of(work, actor.organisation_id)
    if len(roles) >= MAX_ROLES:
        raise Conflict(
            f"An organisation has up to {MAX_ROLES} roles. Delete one first.",
            es=f"Una organización tiene hasta {MAX_ROLES} roles. Elimina uno primero.",
        )
    role = Role(
        organisation_id=actor.organisation_id,
        name=_free_name(name, roles),
        permissions=await grantable(work, actor, permissions),
    )
    work.db.add(role)
    await work.db.flush()
    await record(work, actor, "role.create", role.name, {"permissions": role.permissions})
    return role


async def update_role(
    work: Work, actor: Actor, role_id: int, *, name: str | None = None, permissions: Collection[str] | None = None
) -> Role:
    actor = await begin_change(work, actor, USERS_MANAGE)
    role = await role_within_reach(work, actor, role_id)
    if EVERYTHING in role.permissions or (role.name in BUILT_IN and name not in (None, role.name)):
        raise _built_in()
    # Changing a role is acting on everyone who has it.
    extras = select(func.unnest(Person.extra_permissions)).where(Person.role_id == role.id).distinct()
    require_to_hold(actor, (await work.db.scalars(extras)).all())
    others = [other for other in await roles_of(work, actor.organisation_id) if other is not role]
    changes = apply_changes(
        role,
        name=None if name is None else _free_name(name, others),
        permissions=None if permissions is None else await grantable(work, actor, permissions, role.permissions),
    )
    if changes:
        await announce_rights_change(work, actor.organisation_id)
        await record(work, actor, "role.update", role.name, changes)
    return role


async def delete_role(work: Work, actor: Actor, role_id: int) -> None:
    actor = await begin_change(work, actor, USERS_MANAGE)
    role = await role_within_reach(work, actor, role_id)
    if role.name in BUILT_IN:
        raise _built_in()
    mapped = or_(SsoProvider.default_role_id == role.id, SsoProvider.group_roles.contains([{"role_id": role.id}]))
    if await work.db.scalar(select(exists().where(Person.role_id == role.id) | exists().where(mapped))):
        raise Conflict(
            "People or single sign-on still use this role. Give them another first.",
            es="Todavía hay personas o un inicio de sesión único que usan este rol. Asígnales otro primero.",
        )
    await work.db.delete(role)
    await record(work, actor, "role.delete", role.name, {"permissions": role.permissions})


def _free_name(name: str, roles: Sequence[Role]) -> str:
    name = checked_name(name)
    if any(folded(role.name) == folded(name) for role in roles):
        raise Conflict(f"There is already a role called {name}.", es=f"Ya existe un rol llamado {name}.")
    return name


def _built_in() -> Conflict:
    return Conflict(
        "The roles admin and user keep their names, and admin keeps every permission. Create another role.",
        es="Los roles admin y user conservan su nombre, y admin todos los permisos. Crea otro rol.",
    )
