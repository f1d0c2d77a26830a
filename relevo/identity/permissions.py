"""The permissions that an organisation can grant: those built in, and those that it creates."""

import re

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Invalid
from infra.text import storable
from relevo.identity.actor import Actor, Permission, area_of, area_permission
from relevo.identity.tables import CreatedPermission
from relevo.runtime import Work

USERS_MANAGE = "users.manage"
GENERAL_AREA = "general"


async def known_permissions(work: Work, organisation_id: int) -> dict[str, Permission]:
    created = await work.db.scalars(
        select(CreatedPermission).where(CreatedPermission.organisation_id == organisation_id)
    )
    return {
        **{row.code: Permission(row.code, row.description, row.description) for row in created},
        **work.runtime.catalogue.permissions,
    }


async def known_areas(work: Work, organisation_id: int) -> list[str]:
    return sorted(filter(None, map(area_of, await known_permissions(work, organisation_id))))


async def create_area(work: Work, actor: Actor, area: str, description: str = "") -> str:
    """An area is its permission, `docs.<area>.read`. Creating one that exists changes nothing."""
    actor.require(USERS_MANAGE)
    area = area.strip().lower()
    if not re.fullmatch(r"\w[\w-]{0,39}", area):
        raise Invalid(
            "An area's name is up to 40 letters, digits, hyphens or underscores.",
            es="El nombre de un área tiene hasta 40 letras, cifras, guiones o guiones bajos.",
        )
    await work.db.execute(
        insert(CreatedPermission)
        .values(
            organisation_id=actor.organisation_id,
            code=area_permission(area),
            description=storable(description)[:200] or area,
        )
        .on_conflict_do_nothing()
    )
    return area
