"""A conversation's earlier turns, as far as they may enter a prompt again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from sqlalchemy import bindparam, select

from relevo.chat.citations import without_citations
from relevo.chat.prompt import Exchange
from relevo.chat.tables import Turn, TurnStatus
from relevo.chat.transcript import as_source
from relevo.runtime import Work
from relevo.tools.tool import Source

REMEMBERED_TURNS = 30
_WITHHELD = "(This answer drew on a source that is no longer available. Look it up again if it is needed.)"

_EARLIER = (
    select(Turn.id, Turn.question, Turn.answer, Turn.sources, Turn.attachments, Turn.figures, Turn.model)
    .where(
        Turn.conversation_id == bindparam("conversation_id"),
        Turn.position < bindparam("position"),
        Turn.status != TurnStatus.FAILED,
        ~Turn.is_replaced,
    )
    .order_by(Turn.position.desc())
    .limit(REMEMBERED_TURNS)
)


@dataclass(frozen=True)
class PastTurn:
    id: UUID
    exchange: Exchange
    sources: list[Source]
    attachments: list[dict[str, Any]]
    # The guard traced its figures, or no model of ours wrote it.
    vouches: bool
    # It took a figure from an earlier answer, and so from that one's sources.
    repeats: bool


async def load_history(work: Work, conversation_id: UUID, position: int) -> list[PastTurn]:
    if position == 1:
        return []
    rows = await work.db.execute(_EARLIER, {"conversation_id": conversation_id, "position": position})
    return [
        PastTurn(
            id,
            Exchange(question, without_citations(answer, sum(bool(source["number"]) for source in sources))),
            list(map(as_source, sources)),
            attachments,
            vouches=bool(figures) or model is None,
            repeats=any(figure["origin"] == "conversation" for figure in figures),
        )
        for id, question, answer, sources, attachments, figures, model in reversed(rows.all())
    ]


def without_reply(past: PastTurn) -> PastTurn:
    return replace(past, exchange=Exchange(past.exchange.question, _WITHHELD), sources=[])


def still_readable(history: Sequence[PastTurn], hidden: set[str]) -> list[Exchange]:
    exchanges, any_withheld = [], False
    for past in history:
        withheld = (past.repeats and any_withheld) or not hidden.isdisjoint(source.id for source in past.sources)
        exchanges.append(Exchange(past.exchange.question, _WITHHELD) if withheld else past.exchange)
        any_withheld |= withheld
    return exchanges


def vouching(history: Sequence[PastTurn], hidden: set[str]) -> list[Exchange]:
    """Every question, and the answers whose figures a new reply may repeat."""
    readable = zip(history, still_readable(history, hidden), strict=True)
    return [exchange if past.vouches else Exchange(exchange.question, "") for past, exchange in readable]
