"""Ratings of replies, and the queue in which low ones are reviewed."""

from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from infra.errors import Conflict, Invalid, NotFound
from infra.text import storable
from relevo.audit.service import record
from relevo.chat.tables import LOW_STARS, Conversation, Rating, Turn, TurnStatus
from relevo.chat.transcript import as_source, hidden_sources
from relevo.chat.turns import get_turn
from relevo.identity.actor import Actor
from relevo.identity.tables import Person
from relevo.paging import Page, page_of
from relevo.runtime import Work

REVIEWS_MANAGE = "reviews.manage"
MAX_REASON_CHARACTERS = 2000


@dataclass(frozen=True)
class Review:
    turn_id: UUID
    stars: int
    reason: str
    shared: bool
    created_at: datetime
    resolved_at: datetime | None
    note: str
    model: str | None
    # These three are None unless the author agreed to share the exchange.
    author: str | None = None
    question: str | None = None
    # Also None when the conversation drew on something that the reviewer may not read.
    reply: str | None = None


async def rate_turn(work: Work, actor: Actor, turn_id: UUID, stars: int, reason: str, share: bool) -> Turn:
    """Rating again replaces the rating, which is also how sharing is withdrawn."""
    turn, reason = await get_turn(work, actor, turn_id, lock=True), _checked(reason)
    if not 1 <= stars <= 5:
        raise Invalid("A rating has 1 to 5 stars.", es="Una valoración tiene entre 1 y 5 estrellas.")
    conversation = await work.db.get_one(Conversation, turn.conversation_id)
    if (assistant := work.runtime.catalogue.assistants.get(conversation.assistant)) and assistant.confidence:
        if reason or share:
            raise Invalid(
                "Nobody reviews this assistant's conversations. Give only the stars, with no reason and no sharing.",
                es="Nadie revisa las conversaciones de este asistente. Da solo las estrellas, sin motivo ni compartir.",
            )
    elif stars <= LOW_STARS and not reason:
        raise Invalid("Say what was wrong with the reply.", es="Cuenta qué falló en la respuesta.")
    if turn.status == TurnStatus.RUNNING:
        raise Conflict("Wait for the reply to end.", es="Espera a que termine la respuesta.")
    values = {"stars": stars, "reason": reason, "is_shared": share and stars <= LOW_STARS, "resolved_at": None}
    await work.db.execute(
        insert(Rating)
        .values(turn_id=turn.id, organisation_id=actor.organisation_id, **values)
        .on_conflict_do_update(index_elements=[Rating.turn_id], set_=values)
    )
    return turn


async def ratings_of(work: Work, turn_ids: list[UUID]) -> dict[UUID, Rating]:
    return {r.turn_id: r for r in await work.db.scalars(select(Rating).where(Rating.turn_id.in_(turn_ids)))}


async def list_reviews(work: Work, actor: Actor, *, resolved: bool, first: int, after: str | None) -> Page[Review]:
    actor.require(REVIEWS_MANAGE)
    low = select(Rating).where(
        Rating.organisation_id == actor.organisation_id,
        Rating.stars <= LOW_STARS,
        Rating.resolved_at.is_not(None) if resolved else Rating.resolved_at.is_(None),
    )
    page = await page_of(work, low, [Rating.created_at, Rating.turn_id], first, after, descending=True)
    rated = select(Turn, Person.name).join(Person).where(Turn.id.in_([rating.turn_id for rating in page.items]))
    turns = {turn.id: (turn, author) for turn, author in await work.db.execute(rated)}
    closed = await _closed_to(work, actor, {turn.conversation_id for turn, _ in turns.values()})

    def review(rating: Rating) -> Review:
        turn, author = turns[rating.turn_id]
        facts = (rating.stars, rating.reason, rating.is_shared, rating.created_at, rating.resolved_at, rating.note)
        bare = Review(turn.id, *facts, turn.model)
        reply = None if turn.conversation_id in closed else turn.answer + turn.ending
        return replace(bare, author=author, question=turn.question, reply=reply) if rating.is_shared else bare

    return Page([review(rating) for rating in page.items if rating.turn_id in turns], page.cursors, page.has_more)


async def resolve_review(work: Work, actor: Actor, turn_id: UUID, note: str, resolved: bool) -> None:
    actor.require(REVIEWS_MANAGE)
    rating = await work.db.get(Rating, turn_id)
    if rating is None or rating.organisation_id != actor.organisation_id or rating.stars > LOW_STARS:
        raise NotFound("That rating is not in the queue.", es="Esa valoración no está en la cola.")
    rating.note, rating.resolved_at = _checked(note), func.now() if resolved else None
    await record(work, actor, "review.resolve" if resolved else "review.reopen", str(turn_id))


async def _closed_to(work: Work, actor: Actor, conversation_ids: set[UUID]) -> set[UUID]:
    """The whole conversation counts, because a reply can repeat what an earlier turn retrieved."""
    listed = select(Turn.conversation_id, Turn.sources).where(Turn.conversation_id.in_(conversation_ids))
    drawn = [(id, as_source(source)) for id, sources in await work.db.execute(listed) for source in sources]
    hidden = await hidden_sources(work, actor, (source for _, source in drawn))
    return {id for id, source in drawn if source.id in hidden}


def _checked(text: str) -> str:
    if len(text) > MAX_REASON_CHARACTERS:
        raise Invalid(
            f"Write at most {MAX_REASON_CHARACTERS} characters.",
            es=f"Escribe {MAX_REASON_CHARACTERS} caracteres como máximo.",
        )
    return storable(text).strip()
