"""The browsers in which a person has switched push on, and the key that they subscribe to."""

from dataclasses import asdict

import orjson
from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Forbidden
from infra.push import Browser, check_browser, make_key
from infra.sealing import seal, unseal
from relevo.identity.actor import Actor
from relevo.identity.organisations import leave_for
from relevo.identity.tables import Person
from relevo.identity.tallies import digest
from relevo.notices.tables import PushKey, PushSubscription
from relevo.runtime import Work

MAX_BROWSERS = 10
_KEY_PURPOSE = "push key"


async def push_key(work: Work) -> bytes:
    """The private key, which is made when it is first needed."""
    settings = work.runtime.settings
    if (sealed := await work.db.scalar(select(PushKey.sealed_private_key))) is None:
        made = insert(PushKey).values(id=1, sealed_private_key=seal(settings, make_key(), _KEY_PURPOSE))
        await work.db.execute(made.on_conflict_do_nothing())
        return await push_key(work)
    return unseal(settings, sealed, _KEY_PURPOSE)


async def subscribe(work: Work, actor: Actor, browser: Browser) -> None:
    """Past the limit, the person's oldest browser gives way."""
    if actor.is_service:
        raise Forbidden("A service account gets no notices.", es="Una cuenta de servicio no recibe avisos.")
    settings, leave = work.runtime.settings, await leave_for(work, actor)
    await work.release()
    await check_browser(settings, leave, browser)
    endpoint = digest(browser.endpoint)
    # A new row, so that nothing on its way to the browser's last user reaches this one.
    await work.db.execute(delete(PushSubscription).where(PushSubscription.endpoint_digest == endpoint))
    added = insert(PushSubscription).values(
        organisation_id=actor.organisation_id,
        person_id=actor.id,
        endpoint_digest=endpoint,
        sealed=seal(settings, orjson.dumps(asdict(browser)), f"push {endpoint}"),
        session_version=actor.session_version,
    )
    await work.db.execute(added.on_conflict_do_nothing())
    own = select(PushSubscription.id).where(PushSubscription.person_id == actor.id)
    oldest = own.order_by(PushSubscription.id.desc()).offset(MAX_BROWSERS)
    await work.db.execute(delete(PushSubscription).where(PushSubscription.id.in_(oldest)))


async def unsubscribe(work: Work, actor: Actor, endpoint: str) -> None:
    await work.db.execute(delete(PushSubscription).where(_own(actor, endpoint)))


async def is_subscribed(work: Work, actor: Actor, endpoint: str) -> bool:
    current = select(PushSubscription.id).where(_own(actor, endpoint), is_current())
    return await work.db.scalar(current) is not None


def is_current() -> ColumnElement[bool]:
    version = select(Person.session_version).where(Person.id == PushSubscription.person_id).scalar_subquery()
    return PushSubscription.session_version == version


def browser_of(work: Work, subscription: PushSubscription) -> Browser:
    purpose = f"push {subscription.endpoint_digest}"
    return Browser(**orjson.loads(unseal(work.runtime.settings, subscription.sealed, purpose)))


def _own(actor: Actor, endpoint: str) -> ColumnElement[bool]:
    return (PushSubscription.person_id == actor.id) & (PushSubscription.endpoint_digest == digest(endpoint))
