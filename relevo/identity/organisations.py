"""Organisations, and the first one of an installation."""

from sqlalchemy import exists, func, select

from infra.outbound import Leave
from relevo.chat.assistant import CHAT_USE
from relevo.identity.actor import EVERYTHING, Actor, area_permission
from relevo.identity.people import insert_person
from relevo.identity.permissions import GENERAL_AREA
from relevo.identity.tables import Organisation, Person, Role, SigningKey
from relevo.identity.tokens import make_signing_key
from relevo.runtime import Work

USER_PERMISSIONS = (CHAT_USE, area_permission(GENERAL_AREA))


async def found_installation(work: Work, *, email: str, name: str, password: str) -> Person | None:
    """Makes the first organisation and its administrator, who is also the operator. None if they exist."""
    await work.db.execute(select(func.pg_advisory_xact_lock(func.hashtext("relevo founding"))))
    if await work.db.scalar(select(exists(SigningKey))):
        return None
    await make_signing_key(work)
    admin = await _insert_organisation(work, "Relevo")
    return await insert_person(work, admin, email=email, name=name, password=password, is_operator=True)


async def create_organisation(
    work: Work, actor: Actor, *, name: str, admin_email: str, admin_name: str, admin_password: str | None
) -> Person:
    """Returns the new organisation's administrator."""
    actor.require_operator()
    admin = await _insert_organisation(work, name)
    return await insert_person(work, admin, email=admin_email, name=admin_name, password=admin_password)


async def leave_for(work: Work, actor: Actor) -> Leave:
    """What the outbound check lets this person's addresses and paths reach."""
    organisation = await work.db.get_one(Organisation, actor.organisation_id)
    return Leave(tuple(organisation.allowed_hosts), tuple(organisation.allowed_folders), actor.is_operator)


async def _insert_organisation(work: Work, name: str) -> Role:
    organisation = Organisation(name=name, language=work.runtime.settings.language)
    work.db.add(organisation)
    await work.db.flush()
    admin = Role(organisation_id=organisation.id, name="admin", permissions=[EVERYTHING])
    user = Role(organisation_id=organisation.id, name="user", permissions=list(USER_PERMISSIONS))
    work.db.add_all([admin, user])
    await work.db.flush()
    return admin
