"""An author's agreement that their entries be sent to a provider. A provider is its address."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from sqlalchemy import ColumnElement, Select, Text, cast, delete, select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import NotFound
from infra.text import storable
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.packs.memoir.tables import Consent, Entry
from relevo.packs.memoir.visibility import MEMOIR_USE, uuids
from relevo.providers.service import Purpose, chosen_model
from relevo.providers.tables import Provider
from relevo.runtime import Work
from relevo.search.corpora.storing import queue_again
from relevo.search.corpora.tables import CorpusPassage
from relevo.search.models import embedder_of
from relevo.search.tables import ModelInUse

# What a provider is used for, besides the values of `Purpose`.
EMBEDDING = "embedding"

_AUTHOR: ColumnElement[str] = CorpusPassage.filters["author"].astext


@dataclass
class Recipient:
    address: str
    name: str
    # Empty for one that was agreed to and is no longer used.
    purposes: list[str]
    agreed_at: datetime | None = None


def address_of(url: str) -> str:
    """Without credentials or a query, which may hold a key."""
    parts = urlsplit(url.strip())
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path.rstrip('/')}"


def may_go_to(url: str) -> ColumnElement[bool]:
    """A condition on `Entry`: its author has agreed to the provider at this address."""
    return Entry.author_id.in_(_agreeing(url))


def passages_may_go_to(url: str) -> ColumnElement[bool]:
    return _AUTHOR.in_(_agreeing(url).with_only_columns(cast(Consent.person_id, Text)))


async def has_agreed(work: Work, actor: Actor, url: str) -> bool:
    return bool(await work.db.scalar(_agreeing(url).where(Consent.person_id == actor.id)))


async def unsendable_entries(work: Work, ids: Collection[str], url: str) -> set[str]:
    """Of these ids, all but those of entries that may go to the provider."""
    allowed = await work.db.scalars(select(Entry.id).where(Entry.id.in_(uuids(ids)), may_go_to(url)))
    return set(ids) - set(map(str, allowed))


async def list_recipients(work: Work, actor: Actor) -> list[Recipient]:
    """Every provider that the organisation uses, and any other that the actor has agreed to."""
    actor.require(MEMOIR_USE)
    found: dict[str, Recipient] = {}

    def add(url: str, name: str | None, purpose: str) -> None:
        address = address_of(url)
        found.setdefault(address, Recipient(address, name or urlsplit(address).netloc, [])).purposes.append(purpose)

    for purpose in Purpose:
        if chosen := await chosen_model(work, actor, purpose):
            name = await work.db.scalar(select(Provider.name).where(Provider.id == chosen.provider_id))
            add(chosen.endpoint.url, name, purpose)
    for row in await work.db.scalars(select(ModelInUse).where(ModelInUse.endpoint.is_not(None))):
        add(embedder_of(work.runtime, row).model.url or "", None, EMBEDDING)
    for given in await work.db.scalars(select(Consent).where(Consent.person_id == actor.id).order_by(Consent.address)):
        found.setdefault(given.address, Recipient(given.address, given.name, [])).agreed_at = given.granted_at
    return list(found.values())


async def grant_consent(work: Work, actor: Actor, url: str) -> None:
    """Only to a provider in use, so that nobody agrees to one that they have not been shown."""
    # Imported here because the corpus is declared with this module's condition.
    from relevo.packs.memoir.corpus import MEMORIES

    recipient = next((one for one in await list_recipients(work, actor) if one.address == _asked(url)), None)
    if recipient is None:
        raise NotFound(
            "No provider in use has that address. It may have been changed: look at the list again.",
            es="Ningún proveedor en uso tiene esa dirección. Puede que haya cambiado: vuelve a mirar la lista.",
        )
    if recipient.agreed_at:
        return
    own = {"person_id": actor.id, "organisation_id": actor.organisation_id}
    await work.db.execute(
        insert(Consent).values(**own, address=recipient.address, name=recipient.name).on_conflict_do_nothing()
    )
    await record(work, actor, "memoir.consent", recipient.address)
    if EMBEDDING in recipient.purposes:
        await queue_again(work, MEMORIES, _AUTHOR.in_([str(actor.id)]))


async def withdraw_consent(work: Work, actor: Actor, url: str) -> None:
    """Nothing more is sent. It can't take back what was."""
    actor.require(MEMOIR_USE)
    own = delete(Consent).where(Consent.person_id == actor.id, Consent.address == _asked(url))
    if address := await work.db.scalar(own.returning(Consent.address)):
        await record(work, actor, "memoir.withdraw", address)


def _agreeing(url: str) -> Select[int]:
    return select(Consent.person_id).where(Consent.address == address_of(url))


def _asked(url: str) -> str:
    try:
        return address_of(storable(url))
    except ValueError:
        return ""
