"""Erases a person or an organisation.

The rows go in one transaction, which also writes down the files, index entries and workflows that must follow.
Those are removed straight after the commit, and by housekeeping if that fails.
"""

import logging
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from uuid import UUID, uuid4

from sqlalchemy import Text, cast, delete, select

from infra.errors import Conflict, Invalid, Language, NotFound, Unavailable
from infra.signals import announcement
from infra.temporal import terminate
from infra.text import folded
from relevo import housekeeping
from relevo.agents.scheduling import tell_temporal
from relevo.agents.tables import Agent
from relevo.audit.service import record
from relevo.chat.journal import events_topic, stop_topic
from relevo.identity import lock
from relevo.identity.actor import Actor
from relevo.identity.authority import begin_change, lock_rights, person_within_reach, require_replaceable
from relevo.identity.names import plain_email
from relevo.identity.permissions import USERS_MANAGE
from relevo.identity.rights import announce_rights_change
from relevo.identity.tables import Organisation, Person
from relevo.outbox.tables import WorkflowRequest
from relevo.privacy.holdings import Note, Owner
from relevo.privacy.ownership import holdings_of, owned, owned_tables, table_of
from relevo.privacy.pseudonyms import pseudonym, pseudonymise
from relevo.privacy.tables import ErasedOrganisation, Leftovers
from relevo.runtime import Runtime, Work
from relevo.search.corpora.storing import among

FILES_AT_ONCE = 500
LEFTOVERS = "leftovers of erasures"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Erasure:
    owner: Owner
    # What must be typed to confirm it: the person's email or the organisation's name.
    name: str
    notes: list[Note]

    @property
    def kept_until(self) -> date | None:
        return max((note.kept_until for note in self.notes if note.kept_until), default=None)

    def told(self, language: Language) -> list[str]:
        return [note.es if language == "es" else note.en for note in self.notes]


async def person_erasure(work: Work, actor: Actor, person_id: int) -> Erasure:
    """What erasing them would do. Refuses whatever `erase_person` would."""
    actor.require_administrator()
    person = await person_within_reach(work, actor, person_id)
    await require_replaceable(work, person)
    if person.id == actor.id:
        raise Conflict(
            "You can't erase yourself. Ask another administrator.",
            es="No puedes borrarte a ti mismo. Pídeselo a otro administrador.",
        )
    owner = Owner(person.organisation_id, person.id)
    return Erasure(owner, person.email, await _notes(work, owner))


async def erase_person(work: Work, actor: Actor, person_id: int, confirmation: str) -> Erasure:
    actor = await begin_change(work, actor, USERS_MANAGE)
    erasure = await person_erasure(work, actor, person_id)
    if plain_email(confirmation) != erasure.name:
        raise Invalid(
            "That is not this person's email, so nothing was erased. Type it in full.",
            es="Ese no es el correo de esta persona, así que no se ha borrado nada. Escríbelo completo.",
        )
    # With this lock, no new row can name them.
    person = await work.db.get_one(Person, person_id, with_for_update=True)
    await _note_leftovers(work, erasure.owner)
    await _run_hooks(work, erasure.owner)
    await pseudonymise(work, person)
    await lock.unlock(work, person.email)
    await work.db.execute(delete(Person).where(Person.id == person_id))
    await announce_rights_change(work, actor.organisation_id)
    await record(work, actor, "person.erase", pseudonym(person_id))
    return erasure


async def organisation_erasure(work: Work, actor: Actor, organisation_id: int) -> Erasure:
    actor.require_operator()
    organisation = await work.db.get(Organisation, organisation_id)
    if organisation is None:
        raise NotFound("There is no such organisation.", es="No existe esa organización.")
    if organisation.id == actor.organisation_id:
        raise Conflict(
            "The operator's own organisation can't be erased. To end the whole installation, delete its home.",
            es="No se puede borrar la organización del operador. Para acabar con la instalación, elimina su carpeta.",
        )
    owner = Owner(organisation.id)
    return Erasure(owner, organisation.name, await _notes(work, owner))


async def erase_organisation(work: Work, actor: Actor, organisation_id: int, confirmation: str) -> Erasure:
    erasure = await organisation_erasure(work, actor, organisation_id)
    if folded(confirmation).split() != folded(erasure.name).split():
        raise Invalid(
            "That is not this organisation's name, so nothing was erased. Type it in full.",
            es="Ese no es el nombre de esta organización, así que no se ha borrado nada. Escríbelo completo.",
        )
    await _empty(work, erasure.owner)
    await record(work, actor, "organisation.erase", erasure.name)
    return erasure


async def erased_among(work: Work, organisation_ids: list[int]) -> dict[int, bool]:
    erased = select(ErasedOrganisation.organisation_id).where(ErasedOrganisation.organisation_id.in_(organisation_ids))
    return dict.fromkeys(await work.db.scalars(erased), True)


async def remove_leftovers(work: Work, _now: datetime) -> int:
    # Imported here, so that commands that never search don't load OpenSearch's client.
    from relevo.search.removal import remove_organisation

    left = await work.db.scalar(select(Leftovers).limit(1).with_for_update(skip_locked=True))
    if left is None:
        return 0
    await terminate(await work.runtime.temporal(), left.workflows)
    if left.indexed_organisation:
        await remove_organisation(work.runtime, left.indexed_organisation)
    await work.runtime.storage.delete(*left.files)
    await work.db.delete(left)
    return 1


async def end_erased_organisations(work: Work, _now: datetime) -> int:
    """Once their last record is past its time."""
    for owner in map(Owner, (await work.db.scalars(select(ErasedOrganisation.organisation_id))).all()):
        if not await _must_keep(work, owner):
            await _empty(work, owner)
            return 1
    return 0


async def _empty(work: Work, owner: Owner) -> None:
    await lock_rights(work, owner.organisation_id)
    organisation = await work.db.get_one(Organisation, owner.organisation_id, with_for_update=True)
    await _note_leftovers(work, owner)
    kept = {name for holdings in holdings_of(work.runtime) for name in holdings.kept}
    for table, rows in reversed(list(owned_tables(owner))):
        if table.name not in kept and table is not Organisation.__table__:
            await work.db.execute(delete(table).where(rows))
    await _run_hooks(work, owner)
    await announce_rights_change(work, organisation.id)
    if await _must_keep(work, owner):
        organisation.packs, organisation.allowed_hosts, organisation.allowed_folders = {}, [], []
        work.db.add(ErasedOrganisation(organisation_id=organisation.id))
    else:
        await work.db.delete(organisation)
    await work.db.flush()


async def _notes(work: Work, owner: Owner) -> list[Note]:
    return [note for one in holdings_of(work.runtime) if one.notes for note in await one.notes(work, owner)]


async def _must_keep(work: Work, owner: Owner) -> bool:
    return any(note.kept_until for note in await _notes(work, owner))


async def _run_hooks(work: Work, owner: Owner) -> None:
    for holdings in holdings_of(work.runtime):
        if holdings.erase:
            await holdings.erase(work, owner)
    await work.db.flush()


async def _note_leftovers(work: Work, owner: Owner) -> None:
    keys: list[str] = []
    workflows: set[str] = set()
    for holdings in holdings_of(work.runtime):
        for files in holdings.files:
            table = table_of(files)
            if files.rows is not None and table is not None and (rows := owned(table, owner)) is not None:
                keys += await work.db.scalars(files.rows.where(rows))
        for running in holdings.running:
            if (rows := owned(running.column.table, owner)) is not None:
                ids = select(cast(running.column, Text)).where(rows, running.when, running.column.is_not(None))
                workflows.update(await work.db.scalars(ids))
    await work.db.execute(delete(WorkflowRequest).where(cast(WorkflowRequest.id, Text) == among(workflows)))
    for id_ in map(UUID, workflows):
        # A turn's model call stops at once, and whoever follows its stream hears of it.
        await work.db.execute(select(announcement(stop_topic(id_)), announcement(events_topic(id_))))
    agents = Agent.owner_id == owner.person_id if owner.person_id else Agent.organisation_id == owner.organisation_id
    for agent_id in await work.db.scalars(select(Agent.id).where(agents)):
        tell_temporal(work, agent_id)
    indexed = None if owner.person_id else owner.organisation_id
    work.db.add(Leftovers(id=uuid4(), workflows=sorted(workflows), indexed_organisation=indexed))
    work.db.add_all(
        Leftovers(id=uuid4(), files=keys[at : at + FILES_AT_ONCE]) for at in range(0, len(keys), FILES_AT_ONCE)
    )
    work.after_commit.append(partial(_remove_all, work.runtime))


async def _remove_all(runtime: Runtime) -> None:
    try:
        await housekeeping.expire(runtime, LEFTOVERS, datetime.now(UTC))
    except Unavailable as error:
        log.warning("An erasure's files or index entries remain, and housekeeping will remove them: %s", error)
