"""Direct mode: with no model, a turn searches for the question and quotes what it finds."""

from collections.abc import Sequence

import orjson

from infra.errors import Language
from infra.models.types import ToolCall
from relevo.chat import result_table, wording
from relevo.chat.assistant import Assistant
from relevo.chat.journal import Claimed, Pen
from relevo.chat.transcript import Request, Result, Round, Said
from relevo.chat.writer import Writer
from relevo.identity.actor import Actor
from relevo.runtime import Work

QUOTED_PASSAGES = 3
QUERY_CHARACTERS = 1000


async def direct_step(
    work: Work, pen: Pen, turn: Claimed, actor: Actor, assistant: Assistant, rounds: Sequence[Round], reason: str
) -> int:
    """Returns how many tool calls it asked for: one to search, unless a quick action has, then none.

    What a model wrote is withdrawn."""
    writer = Writer(pen, turn.conversation_id, actor.language, rounds, Said(), turn.shown)
    lookups = [round for round in rounds if round.request.direct or round.request.quick]
    if not lookups:
        arguments = orjson.dumps({"query": turn.question[:QUERY_CHARACTERS]}).decode()
        call = ToolCall(f"direct_{pen.step}", assistant.direct_tool, arguments)
        await writer.request_tools(work, Request(calls=[call], direct=reason))
        return 1
    notice = wording.aside(f"{reason} {wording.phrase('direct', actor.language)}")
    writer.write("\n\n".join([notice, *_findings(writer, lookups[0].results[0], actor.language)]))
    await writer.end(work, Request(calls=[], direct=reason))
    return 0


def _findings(writer: Writer, result: Result, language: Language) -> list[str]:
    found = orjson.loads(result.content)
    if not result.ok:
        return [wording.literal(found["message"])]
    if "rows" in found:
        return result_table.paragraphs(found, writer.citations.cite(found["id"]), language)
    quotations = [
        wording.quotation(writer.sources[hit["id"]], hit["text"], writer.citations.cite(hit["id"]))
        for hit in found["results"][:QUOTED_PASSAGES]
    ]
    return [wording.phrase("passages" if quotations else "nothing", language), *quotations]
