"""A confidential assistant's old reply is closed once its person may no longer read what it drew on."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlalchemy.orm.attributes import set_committed_value

from relevo.chat import wording
from relevo.chat.tables import Turn, TurnStatus
from relevo.identity.rights import language_of
from relevo.runtime import Work


async def closed_turns(work: Work, turn_ids: Sequence[UUID]) -> set[UUID]:
    rules = [one.confidence for one in work.runtime.catalogue.assistants.values() if one.confidence and turn_ids]
    return {id for rule in rules for id in await rule.closed(work, turn_ids)}


async def close(work: Work, turns: Sequence[Turn]) -> None:
    """Only as loaded: the stored reply stays, and opens again if its sources do."""
    closed = await closed_turns(work, [turn.id for turn in turns if turn.status != TurnStatus.RUNNING])
    for turn in (turn for turn in turns if turn.id in closed):
        blank = {"answer": await _notice(work, turn.person_id), "ending": "", "sources": [], "figures": []}
        for name, value in blank.items():
            set_committed_value(turn, name, value)


async def closed_end(work: Work, person_id: int, done: dict[str, Any]) -> dict[str, Any]:
    """In place of the data of a closed turn's last event."""
    return done | {"reply": await _notice(work, person_id), "sources": [], "figures": []}


async def _notice(work: Work, person_id: int) -> str:
    return wording.aside(wording.phrase("closed", "es" if await language_of(work, person_id) == "es" else "en"))
