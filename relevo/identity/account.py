"""What people do to their own account."""

from infra.errors import Invalid
from infra.text import checked_name
from relevo.audit.service import apply_changes, record
from relevo.identity.actor import Actor
from relevo.identity.authority import end_sessions
from relevo.identity.names import clean_language
from relevo.identity.people import replace_password
from relevo.identity.rights import load_actor
from relevo.identity.sign_in import check_password
from relevo.identity.tables import Person
from relevo.identity.tokens import issue_token
from relevo.runtime import Work


async def update_account(work: Work, actor: Actor, *, name: str | None = None, language: str | None = None) -> Actor:
    person = await work.db.get_one(Person, actor.id)
    if changes := apply_changes(person, name=None if name is None else checked_name(name)):
        await record(work, actor, "person.update", actor.email, changes)
    if language is not None:
        person.language = clean_language(language)
    await work.db.flush()
    return await load_actor(work, actor.id)


async def change_password(work: Work, actor: Actor, current: str, new: str) -> str:
    """Ends every session and returns the token of a new one. A wrong `current` counts towards the lock."""
    wrong = Invalid("The current password is wrong.", es="La contraseña actual no es correcta.")
    await replace_password(work, await check_password(work, actor.email, current, wrong), new)
    await record(work, actor, "password.change", actor.email)
    return await issue_token(work, await load_actor(work, actor.id))


async def revoke_own_sessions(work: Work, actor: Actor) -> None:
    await end_sessions(work, await work.db.get_one(Person, actor.id))
    await record(work, actor, "sessions.revoke", actor.email)
