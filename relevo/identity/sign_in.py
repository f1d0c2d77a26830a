"""Signing in with a password, and what every way of signing in shares."""

import asyncio
from weakref import WeakKeyDictionary

from sqlalchemy import func, select, update

from infra.errors import RelevoError, Unauthenticated
from relevo.audit.service import record, record_for
from relevo.identity import lock
from relevo.identity.names import is_email, plain_email
from relevo.identity.passwords import password_matches
from relevo.identity.rights import load_actor
from relevo.identity.tables import Person
from relevo.identity.tallies import admit_address, count_address
from relevo.identity.tokens import issue_token
from relevo.runtime import Runtime, Work

FAILURES_PER_MINUTE = 30

# An attempt holds a database connection while it hashes, so a burst queues here and leaves the pool to others.
_doors: WeakKeyDictionary[Runtime, asyncio.Semaphore] = WeakKeyDictionary()


async def sign_in(work: Work, email: str, password: str) -> str:
    """Returns a session token. `work` must be fresh: a refusal commits it."""
    wrong = Unauthenticated("The email or the password is wrong.", es="El correo o la contraseña no son correctos.")
    async with _doors.setdefault(work.runtime, asyncio.Semaphore(2)):
        person = await check_password(work, plain_email(email), password, wrong)
        return await open_session(work, person.id, "password")


async def check_password(work: Work, email: str, password: str, wrong: RelevoError) -> Person:
    """Does the same steps whether or not the account exists."""
    await admit_attempt(work)
    if locked := await lock.take_turn(work, email):
        raise await remembered(work, locked)
    # Held until the commit, so that a password that is being replaced opens no session afterwards.
    person = await work.db.scalar(select(Person).where(Person.email == email).with_for_update(key_share=True))
    matches = await password_matches(password, person.password_hash if person else None)
    if person and person.is_active and matches:
        await lock.unlock(work, email)
        return person
    action = "sign_in.lock" if await lock.count_failure(work, email) else "sign_in.fail"
    organisation_id, person_id = (person.organisation_id, person.id) if person else (None, None)
    typed = email if is_email(email) else ""
    await record_for(work, organisation_id, person_id, typed, action, details={"method": "password"})
    raise await remembered(work, wrong)


async def open_session(work: Work, person_id: int, method: str, through: str = "") -> str:
    actor = await load_actor(work, person_id)
    await work.db.execute(update(Person).where(Person.id == person_id).values(signed_in_at=func.now()))
    await record(work, actor, "sign_in.ok", through, {"method": method})
    return await issue_token(work, actor)


async def admit_attempt(work: Work) -> None:
    """Only failures count, so a whole office behind one address can arrive at nine."""
    await admit_address(work, "failures", FAILURES_PER_MINUTE)


async def remembered(work: Work, error: RelevoError) -> RelevoError:
    """The one place where a service commits: a failure has to be remembered although the call fails."""
    await count_address(work, "failures")
    await work.db.commit()
    return error
