"""What an analysis would send, and where. It counts only the entries that the actor sees."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlalchemy import Text, cast, false, func, select

from infra.errors import Conflict, Forbidden, Invalid, TooLarge
from relevo.identity.actor import Actor
from relevo.identity.tables import Person
from relevo.packs.memoir.analysis.access import DIGEST
from relevo.packs.memoir.analysis.plan import LEAST_WINDOW, Step, expected_usage, plan
from relevo.packs.memoir.analysis.tables import Scope
from relevo.packs.memoir.books import get_book
from relevo.packs.memoir.consent import Recipient, address_of, list_recipients, may_go_to
from relevo.packs.memoir.entries import no_entry
from relevo.packs.memoir.tables import Entry
from relevo.packs.memoir.timeline import IN_ORDER, Filter, narrowed
from relevo.providers.service import ChosenModel, chosen_model
from relevo.runtime import Work

MAX_ENTRIES = 25_000
# An entry's id, date and the names of its fields.
_WRAPPING_BYTES = 100


@dataclass(frozen=True)
class Subject:
    """The whole book, unless it names a period or an entry."""

    book_id: UUID
    period_id: UUID | None = None
    entry_id: UUID | None = None

    @property
    def scope(self) -> Scope:
        return Scope.ENTRY if self.entry_id else Scope.PERIOD if self.period_id else Scope.BOOK


@dataclass(frozen=True)
class Share:
    """One author's."""

    name: str
    is_mine: bool
    entries: int
    words: int
    sent: bool


@dataclass(frozen=True)
class Preview:
    # Changes with anything that the person has been shown, and with any entry.
    stamp: str
    shares: list[Share]
    # Both None if the organisation has no model.
    provider: Recipient | None
    model: str | None
    tokens: int
    # None if the model has no price.
    cost: Decimal | None
    steps: list[Step]
    # In order of date, without their text.
    entries: Sequence[Any]


async def preview_analysis(work: Work, actor: Actor, subject: Subject) -> Preview:
    if not (await get_book(work, actor, subject.book_id)).allows_analysis:
        raise Forbidden(
            "The book's owner does not allow it to be analysed.",
            es="El propietario del libro no permite que se analice.",
        )
    model = await chosen_model(work, actor)
    entries = await _entries(work, actor, subject, model)
    sizes = {number: entry.size for number, entry in enumerate(entries, 1) if entry.sent}
    if model and sizes and model.endpoint.window < LEAST_WINDOW:
        raise Conflict(
            f"An analysis needs a model with a window of {LEAST_WINDOW} tokens. Ask an administrator for a larger one.",
            es=f"Un análisis necesita un modelo con una ventana de {LEAST_WINDOW} tokens. Pide uno mayor a un "
            "administrador.",
        )
    steps = plan(sizes, model.endpoint.window) if model else []
    usage = expected_usage(steps, sum(sizes.values()))
    address, name = (address_of(model.endpoint.url), model.endpoint.model) if model else (None, None)
    cost = model.cost(usage) if model and model.prices else None
    shown = (subject, address, name, len(steps), cost, [(e.id, e.digest, e.intimacy, e.sent) for e in entries])
    return Preview(
        stamp=hashlib.sha256(repr(shown).encode()).hexdigest(),
        shares=_shares(actor, entries),
        provider=next((one for one in await list_recipients(work, actor) if one.address == address), None),
        model=name,
        tokens=usage.input + usage.output,
        cost=cost,
        steps=steps,
        entries=entries,
    )


async def _entries(work: Work, actor: Actor, subject: Subject, model: ChosenModel | None) -> Sequence[Any]:
    if subject.entry_id and subject.period_id:
        raise Invalid("Name an entry or a period, not both.", es="Indica una entrada o un periodo, no los dos.")
    conditions = (await narrowed(work, actor, subject.book_id, Filter(period_id=subject.period_id))).conditions
    written = (Entry.text, Entry.title, Entry.place, cast(Entry.people, Text), Person.name)
    rows = select(
        *(Entry.id, Entry.author_id, Entry.first_day, Entry.precision, Entry.people, Entry.intimacy),
        Person.name.label("author"),
        DIGEST.label("digest"),
        func.regexp_count(Entry.text, r"\S+").label("words"),
        (func.octet_length(func.concat(*written)) + _WRAPPING_BYTES).label("size"),
        (may_go_to(model.endpoint.url) if model else false()).label("sent"),
    ).join(Person, Person.id == Entry.author_id)
    rows = rows.where(Entry.id == subject.entry_id) if subject.entry_id else rows
    entries = (await work.db.execute(rows.where(*conditions).order_by(*IN_ORDER).limit(MAX_ENTRIES + 1))).all()
    if subject.entry_id and not entries:
        raise no_entry()
    if not entries:
        raise Conflict("There are no entries to analyse yet.", es="Todavía no hay entradas que analizar.")
    if len(entries) > MAX_ENTRIES:
        raise TooLarge(
            f"An analysis covers up to {MAX_ENTRIES:,} entries. Analyse a period instead.",
            es=f"Un análisis abarca hasta {MAX_ENTRIES} entradas. Analiza un periodo.",
        )
    return entries


def _shares(actor: Actor, entries: Sequence[Any]) -> list[Share]:
    by_author = defaultdict(list)
    for entry in entries:
        by_author[entry.author_id].append(entry)
    shares = [
        Share(own[0].author, author_id == actor.id, len(own), sum(entry.words for entry in own), own[0].sent)
        for author_id, own in by_author.items()
    ]
    return sorted(shares, key=lambda share: (-share.entries, share.name))
