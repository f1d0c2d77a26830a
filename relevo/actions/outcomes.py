"""What a later turn is told about the changes that its conversation proposed."""

from collections.abc import Iterable
from uuid import UUID

import orjson

from relevo.actions.preview import shown
from relevo.actions.proposing import MEANINGS
from relevo.actions.reading import SOURCE_KIND, find_actions
from relevo.chat.prompt import delimited
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.tools.tool import Source

MAX_TOLD = 20
_LONGEST_TITLE = 200


async def with_outcomes(work: Work, actor: Actor, question: str, earlier: Iterable[Source]) -> str:
    """A title quotes what others wrote, so it comes as delimited data."""
    ids = [UUID(source.id) for source in earlier if source.kind == SOURCE_KIND][-MAX_TOLD:]
    outcomes = [
        {
            "change": shown(action.preview, actor.language).title[:_LONGEST_TITLE],
            "status": action.status,
            "message": MEANINGS[action.status],
        }
        for action in (await find_actions(work, actor, ids) if ids else ())
        if action.preview
    ]
    if not outcomes:
        return question
    return f"{question}\n\n(The changes proposed earlier now stand so: {delimited(orjson.dumps(outcomes).decode())})"
