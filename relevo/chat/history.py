"""A conversation's earlier turns, as far as they may enter a prompt again."""

from collections.abc import Sequence
from dataclasses import dataclass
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
    select(Turn.question, Turn.answer, Turn.sources, Turn.attachments)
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
    exchange: Exchange
    sources: list[Source]
    attachments: list[dict[str, Any]]


async def load_history(work: Work, conversation_id: UUID, position: int) -> list[PastTurn]:
    if position == 1:
        return []
    rows = await work.db.execute(_EARLIER, {"conversation_id": conversation_id, "position": position})
    return [
        PastTurn(
            Exchange(question, without_citations(answer, sum(bool(source["number"]) for source in sources))),
            list(map(as_source, sources)),
            attachments,
        )
        for question, answer, sources, attachments in reversed(rows.all())
    ]


def still_readable(history: Sequence[PastTurn], hidden: set[str]) -> list[Exchange]:
    return [
        past.exchange
        if hidden.isdisjoint(source.id for source in past.sources)
        else Exchange(past.exchange.question, _WITHHELD)
        for past in history
    ]
