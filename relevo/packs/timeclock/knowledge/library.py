"""The organisation's laws, and what of them and of the guides the search holds."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from uuid import UUID, uuid4

from sqlalchemy import delete, func, insert, select

from infra.errors import Conflict, Invalid, NotFound, TooLarge
from relevo.actions.preview import Words
from relevo.audit.service import record
from relevo.identity.actor import Actor
from relevo.packs.timeclock.access import MANAGE, USE
from relevo.packs.timeclock.knowledge.articles import LawText
from relevo.packs.timeclock.knowledge.guides import CAVEAT, Guide, edition, guides
from relevo.packs.timeclock.knowledge.references import short_name
from relevo.packs.timeclock.knowledge.tables import Law, LawArticle
from relevo.packs.timeclock.record.checks import gone
from relevo.runtime import Runtime, Work
from relevo.search.corpora.corpus import Corpus, Item
from relevo.search.corpora.storing import drop_items, put_items
from relevo.search.corpora.tables import CorpusPassage

MAX_LAWS = 100
SOURCE = "timeclock_law"
# A guide's passages say which edition of the guides they are from.
LAW = Corpus("law", filters={"edition": "keyword"})


@dataclass(frozen=True)
class Entry:
    """An article or a guide."""

    id: str
    heading: str
    text: str
    # What it is and how far to trust it, in the reader's language.
    standing: str
    # All None for a guide.
    law: str | None = None
    boe_id: str | None = None
    consolidated_on: date | None = None

    @property
    def url(self) -> str | None:
        return self.boe_id and f"https://www.boe.es/buscar/act.php?id={self.boe_id}"


def key_of(boe_id: str, slug: str) -> str:
    return f"{boe_id.lower()}-{slug}"


async def list_laws(work: Work, actor: Actor) -> list[Law]:
    actor.require(USE)
    own = select(Law).where(Law.organisation_id == actor.organisation_id)
    return list(await work.db.scalars(own.order_by(Law.title)))


async def entries(work: Work, actor: Actor, keys: Collection[str]) -> dict[str, Entry]:
    """Those that exist, in the order of `keys`."""
    actor.require(USE)
    found = {key: guide_entry(actor, guides()[key]) for key in keys if key in guides()}
    own = select(LawArticle, Law).join(Law).where(Law.organisation_id == actor.organisation_id)
    for article, law in await work.db.execute(own.where(LawArticle.key.in_(keys))):
        day = law.consolidated_on
        standing = (
            f"{law.boe_id}, texto consolidado a {day:%d/%m/%Y}."
            if actor.language == "es"
            else f"{law.boe_id}, consolidated text of {day}."
        )
        found[article.key] = Entry(article.key, article.heading, article.text, standing, law.title, law.boe_id, day)
    return {key: found[key] for key in keys if key in found}


def guide_entry(actor: Actor, guide: Guide) -> Entry:
    return Entry(guide.key, guide.title, guide.text, CAVEAT[actor.language])


async def get_entry(work: Work, actor: Actor, key: str) -> Entry:
    if found := await entries(work, actor, [key]):
        return found[key]
    raise NotFound(
        "That article is no longer among the loaded texts. Ask again.",
        es="Ese artículo ya no está entre los textos cargados. Vuelve a preguntar.",
    )


async def readable_entries(work: Work, actor: Actor, ids: Collection[str]) -> set[str]:
    return set(await entries(work, actor, ids)) if actor.can(USE) else set()


async def keep_law(work: Work, actor: Actor, text: LawText) -> Words:
    """Replaces the whole of an earlier text of the same law. Returns what came of it."""
    actor.require(MANAGE)
    await _take_turn(work, actor.organisation_id)
    laws, day, name = await list_laws(work, actor), text.consolidated_on, short_name(text.boe_id, text.title)
    old = next((law for law in laws if law.boe_id == text.boe_id), None)
    digest = hashlib.sha256(repr((text.title, day, text.articles)).encode()).hexdigest()
    if old and old.digest == digest:
        return Words(en=f"{name}: this text was already loaded.", es=f"{name}: este texto ya estaba cargado.")
    _check_date(name, day, old)
    if not old and len(laws) >= MAX_LAWS:
        raise TooLarge(
            f"{MAX_LAWS} laws are loaded, which is the limit. Remove one first.",
            es=f"Hay {MAX_LAWS} normas cargadas, que es el límite. Quita antes alguna.",
        )
    by_key = {key_of(text.boe_id, article.slug): article for article in text.articles}
    if old:
        await _remove(work, old, keeping=by_key)
    id, count = uuid4(), len(by_key)
    own = {"organisation_id": actor.organisation_id, "boe_id": text.boe_id, "title": text.title}
    await work.db.execute(insert(Law).values(id=id, consolidated_on=day, articles=count, digest=digest, **own))
    rows = [{"law_id": id, "key": key, "heading": one.heading, "text": one.text} for key, one in by_key.items()]
    await work.db.execute(insert(LawArticle), rows)
    items = [Item(key, f"{one.heading} ({name})", one.text) for key, one in by_key.items()]
    await put_items(work, LAW, actor.organisation_id, items)
    await record(work, actor, "timeclock_law.load", text.boe_id, {"consolidated_on": day, "articles": count})
    en = f"{name}: {count} articles and provisions, as of {day}." + " It replaces the earlier text." * bool(old)
    es = f"{name}: {count} artículos y disposiciones, a {day:%d/%m/%Y}." + " Sustituye al texto anterior." * bool(old)
    if missing := ", ".join(text.missing):
        en += f" Listed in its contents but not found: {missing}."
        es += f" Figuran en su índice y no se encontraron: {missing}."
    return Words(en=en, es=es)


async def delete_law(work: Work, actor: Actor, id: UUID) -> None:
    actor.require(MANAGE)
    await _take_turn(work, actor.organisation_id)
    if (law := next((law for law in await list_laws(work, actor) if law.id == id), None)) is None:
        raise gone()
    await _remove(work, law)
    await record(work, actor, "timeclock_law.delete", law.boe_id)


async def index_guides(runtime: Runtime, organisation_id: int) -> None:
    """At an organisation's first search, and its first after the guides change. Commits by itself."""
    own = select(CorpusPassage.key).where(
        CorpusPassage.organisation_id == organisation_id, CorpusPassage.corpus == LAW.name
    )
    indexed = CorpusPassage.filters["edition"].astext
    async with runtime.work() as work:
        if await work.db.scalar(own.where(CorpusPassage.key == next(iter(guides())), indexed == edition()).limit(1)):
            return
        await _take_turn(work, organisation_id)
        earlier = set(await work.db.scalars(own.where(indexed.is_not(None))))
        await drop_items(work, LAW, organisation_id, earlier - guides().keys())
        items = [Item(guide.key, guide.title, guide.text, {"edition": edition()}) for guide in guides().values()]
        await put_items(work, LAW, organisation_id, items)


def _check_date(name: str, day: date, old: Law | None) -> None:
    if old and day < (newer := old.consolidated_on):
        raise Conflict(
            f"{name}: this text is of {day}, and a newer one of {newer} is loaded. To go back, remove that one first.",
            es=f"{name}: este texto es del {day:%d/%m/%Y} y hay cargado otro más reciente, del {newer:%d/%m/%Y}. "
            "Para volver atrás, quita antes ese.",
        )
    # A mistyped year would otherwise keep every later text out.
    if day > datetime.now(UTC).date() + timedelta(days=1):
        raise Invalid(
            f"{name}: its date, {day}, is in the future. Correct it.",
            es=f"{name}: su fecha, {day:%d/%m/%Y}, es futura. Corrígela.",
        )


async def _remove(work: Work, law: Law, keeping: Collection[str] = ()) -> None:
    """Passages under the keys in `keeping` stay, so that those that have not changed keep their vectors."""
    keys = await work.db.scalars(select(LawArticle.key).where(LawArticle.law_id == law.id))
    await drop_items(work, LAW, law.organisation_id, [key for key in keys if key not in keeping])
    await work.db.execute(delete(Law).where(Law.id == law.id))


async def _take_turn(work: Work, organisation_id: int) -> None:
    await work.db.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"timeclock law {organisation_id}"))))
