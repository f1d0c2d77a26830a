"""Records what each turn had of other people's entries, and so decides later who may read it or be sent it.

A model can repeat anything that it was shown, with no citation. So a turn that a model takes part in inherits the
record of every earlier turn in its prompt.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import distinct_on, insert

from infra.text import folded, words_of
from relevo.chat.assistant import Occasion
from relevo.chat.tables import Turn, TurnEntry, TurnStatus
from relevo.identity.actor import Actor
from relevo.identity.rights import load_actor
from relevo.packs.memoir.assistant.briefing import known_names
from relevo.packs.memoir.assistant.reach import Reach, book_in
from relevo.packs.memoir.assistant.tables import Provenance
from relevo.packs.memoir.consent import address_of
from relevo.packs.memoir.tables import Consent, Entry, Period
from relevo.packs.memoir.visibility import readable_entries
from relevo.runtime import Work

_FIELDS = ("authors", "entries", "names")
# These words of a name are in any reply.
_JOINING = frozenset({"de", "del", "el", "la", "los", "las", "en", "y", "a", "mi", "the", "of", "in", "and", "my"})


async def note_entries(reach: Reach, entries: Iterable[Entry]) -> None:
    others = [entry for entry in entries if entry.author_id != reach.actor.id]
    authors, ids = [str(entry.author_id) for entry in others], [str(entry.id) for entry in others]
    await _merge(reach, authors=dict.fromkeys(authors), entries=dict.fromkeys(ids))


async def note_names(reach: Reach, names: Collection[str]) -> None:
    """Only those that none of the person's own entries has."""
    own = Entry.author_id == reach.actor.id
    rows = await reach.work.db.execute(
        select(Entry.id, own, Entry.people, Entry.place, Period.name)
        .outerjoin(Period, (Period.id == Entry.period_id) & (Period.author_id != reach.actor.id))
        .where(*await reach.conditions())
        .ext(distinct_on(own, Entry.people, Entry.place, Entry.period_id))
        .order_by(own, Entry.people, Entry.place, Entry.period_id, Entry.id)
    )
    holders: dict[str, str | None] = {}
    for entry_id, is_own, people, place, period in rows:
        for name in (place, period, *(name for one in people for name in (one["name"], *one["aliases"]))):
            holders[name] = None if is_own else str(entry_id)
    wanted = set(map(folded, names))
    await _merge(reach, names={name: id for name, id in holders.items() if name and id and folded(name) in wanted})


async def screen(work: Work, actor: Actor, occasion: Occasion) -> set[UUID]:
    provider = address_of(occasion.model.url) if occasion.model else None
    reach = Reach(work, actor, book_in(occasion.scope), provider, occasion.turn_id)
    # A model that failed at the first step has left nothing in the turn.
    begun = select(TurnEntry.step).where(TurnEntry.turn_id == occasion.turn_id).exists()
    running = select(Turn.id).where(Turn.id == occasion.turn_id, Turn.status == TurnStatus.RUNNING)
    await work.db.execute(delete(Provenance).where(Provenance.turn_id.in_(running), ~begun))
    others = select(Entry.author_id).where(*await reach.conditions(), Entry.author_id != actor.id).distinct()
    authors = dict.fromkeys(map(str, await work.db.scalars(others)))
    barred = await _barred_or_inherited(reach, occasion, provider) if provider else set()
    await _merge(reach, authors=authors)
    if provider and authors:
        await note_names(reach, await known_names(reach))
    return barred


async def closed(work: Work, turn_ids: Sequence[UUID]) -> set[UUID]:
    """Those that read an entry which is now hidden, or that say a name which came from one."""
    rows = (
        await work.db.execute(
            select(Provenance.turn_id, Provenance.entries, Provenance.names, Turn.person_id, Turn.answer)
            .join(Turn)
            .where(Turn.id.in_(turn_ids))
        )
    ).all()
    found: set[UUID] = set()
    for person_id in {row.person_id for row in rows}:
        needs = {r.turn_id: {*r.entries, *_said(r.names, r.answer)} for r in rows if r.person_id == person_id}
        if needed := set().union(*needs.values()):
            readable = await readable_entries(work, await load_actor(work, person_id), needed)
            found |= {turn_id for turn_id, ids in needs.items() if not ids <= readable}
    return found


async def _barred_or_inherited(reach: Reach, occasion: Occasion, provider: str) -> set[UUID]:
    work, turn_ids = reach.work, [*occasion.earlier, occasion.turn_id]
    records = (await work.db.scalars(select(Provenance).where(Provenance.turn_id.in_(turn_ids)))).all()
    agreeing = select(Consent.person_id).where(
        Consent.address == provider, Consent.organisation_id == reach.actor.organisation_id
    )
    agreed = set(map(str, await work.db.scalars(agreeing))) if records else set()
    barred = {record.turn_id for record in records if not record.authors.keys() <= agreed}
    barred |= await closed(work, turn_ids) if records else set()
    # A history that a client sent in never ended here, and nobody knows whose entries it quotes.
    barred.update(await work.db.scalars(select(Turn.id).where(Turn.id.in_(occasion.earlier), Turn.ended_at.is_(None))))
    sent = [record for record in records if record.turn_id not in barred]
    await _merge(reach, **{name: {k: v for one in sent for k, v in getattr(one, name).items()} for name in _FIELDS})
    return barred


def _said(names: Mapping[str, str], answer: str) -> list[str]:
    """The entries behind the names that the answer has a word of."""
    spoken = set(words_of(answer)) if names else set()

    def is_said(words: list[str]) -> bool:
        return not spoken.isdisjoint([word for word in words if word not in _JOINING])

    return [entry_id for name, entry_id in names.items() if is_said(words_of(name))]


async def _merge(reach: Reach, **added: Mapping[str, Any]) -> None:
    if reach.turn_id and any(added.values()):
        fields = {name: added.get(name, {}) for name in _FIELDS}
        new = insert(Provenance).values(turn_id=reach.turn_id, organisation_id=reach.actor.organisation_id, **fields)
        merged = {name: getattr(Provenance, name).concat(new.excluded[name]) for name in added}
        await reach.work.db.execute(new.on_conflict_do_update(index_elements=[Provenance.turn_id], set_=merged))
