"""The tables that a chat turn's tools returned, for as long as the person may still read them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID

from sqlalchemy import select

from infra.errors import Invalid, NotFound, RelevoError
from infra.text import visible
from relevo.chat import transcript
from relevo.chat.assistant import CHAT_USE
from relevo.chat.tables import Conversation, Turn, TurnEntry
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.sqltools.calls import SOURCE_KIND
from relevo.sqltools.excel import export_result
from relevo.sqltools.published import readable_results
from relevo.sqltools.results import Result
from relevo.tools.gate import Call, call_tool

MAX_TURNS = 100
# A stored link is handed out only while it has some time left.
_LINK_TRUSTED = timedelta(days=6)


@dataclass(frozen=True)
class TurnTable:
    turn_id: UUID
    step: int
    position: int
    result: Result

    @property
    def id(self) -> str:
        return f"{self.turn_id}:{self.step}:{self.position}"


async def tables_of_turns(work: Work, actor: Actor, turn_ids: Collection[UUID]) -> list[TurnTable]:
    actor.require(CHAT_USE)
    if len(turn_ids) > MAX_TURNS:
        raise Invalid(f"Ask for at most {MAX_TURNS} turns.", es=f"Pide {MAX_TURNS} turnos como máximo.")
    entries = await work.db.execute(
        select(TurnEntry.turn_id, TurnEntry.step, TurnEntry.position, TurnEntry.data)
        .join(Turn)
        .where(Turn.id.in_(turn_ids), Turn.person_id == actor.id)
        .where(TurnEntry.data.contains({"ok": True, "sources": [{"kind": SOURCE_KIND}]}))
        .order_by(Turn.created_at, TurnEntry.step, TurnEntry.position)
    )
    tables = [
        TurnTable(turn_id, step, position, Result.model_validate_json(data["content"]))
        for turn_id, step, position, data in entries
    ]
    readable = await readable_results(work, actor, {table.result.id for table in tables}) if tables else set()
    return [table for table in tables if table.result.id in readable]


async def download(work: Work, actor: Actor, table_id: str) -> str | RelevoError:
    """A link to the table in Excel. The rows that a cut table lacks are read again once its own link is old.

    A failure of that call is returned, not raised, so that its audit row commits.
    """
    table = await _get(work, actor, table_id)
    result = table.result
    if result.cut:
        origin = select(Turn.created_at, Conversation.scope).join(Conversation).where(Turn.id == table.turn_id)
        asked_at, scope = (await work.db.execute(origin)).one()
        if result.excel_url and datetime.now(UTC) - asked_at < _LINK_TRUSTED:
            return result.excel_url
        rounds = {round.step: round for round in await transcript.load_rounds(work, table.turn_id)}
        call = rounds[table.step].request.calls[table.position - 1]
        outcome = await call_tool(work, actor, Call(call.name, call.arguments, "panel", scope=scope))
        if outcome.error:
            return outcome.error
        result = Result.model_validate(outcome.result)
    return result.excel_url or await export_result(work, actor, result)


def is_series(result: Result) -> bool:
    """One row for each date, and only numbers beside it."""
    first, *others = result.columns
    dates = [row[first["name"]] for row in result.rows]
    numeric = all(column["kind"] in ("integer", "bigint", "decimal", "float") for column in others)
    return first["kind"] == "date" and bool(others) and numeric and len(set(dates)) == len(dates) > 1


async def _get(work: Work, actor: Actor, table_id: str) -> TurnTable:
    try:
        turn_ids = [UUID(visible(table_id).partition(":")[0])]
    except ValueError:
        turn_ids = []
    for table in await tables_of_turns(work, actor, turn_ids):
        if table.id == table_id:
            return table
    raise NotFound("That table is no longer available.", es="Esa tabla ya no está disponible.")
