"""`send_notice`. A model only drafts it: the person sees the recipients and the text, and sends it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated

import orjson
from pydantic import BaseModel, Field
from sqlalchemy import select

from infra.errors import Conflict, NotFound, RateLimited
from relevo.actions.change import change_tool
from relevo.actions.preview import Difference, Preview, Subject
from relevo.chat.tables import Turn
from relevo.chat.transcript import load_rounds
from relevo.notices import rules
from relevo.notices.inbox import expiry_of
from relevo.notices.recipients import named_people
from relevo.notices.service import NOTICES_SEND, Detail, Fate, Receipt, Words, notify, rehearse
from relevo.sqltools.calls import SOURCE_KIND
from relevo.sqltools.capabilities import RunInput
from relevo.sqltools.excel import export_result
from relevo.sqltools.results import Result
from relevo.sqltools.turn_tables import MAX_TURNS, TurnTable, tables_of_turns
from relevo.tools.tool import ToolContext

MAX_NAMED = 50
# A mail that is read after a weekend must still open its link.
LINK_LEFT = timedelta(days=3)


class Draft(BaseModel):
    to: list[Annotated[str, Field(max_length=320)]] = Field(
        min_length=1, max_length=MAX_NAMED, description="Each person's email, or their name as it was given to you."
    )
    subject: str = Field(min_length=1, max_length=rules.MAX_SUBJECT)
    body: str = Field(min_length=1, max_length=rules.MAX_BODY, description="Plain text: no Markdown, citation or link.")
    result_id: str | None = Field(
        None, max_length=100, description="To add its rows in Excel: the `id` of a result of `run_capability`."
    )


class Sent(BaseModel):
    people: list[int]


@dataclass(frozen=True)
class _Attached:
    table: TurnTable
    # What the tool was asked, which tells this result from others of the same tool.
    asked: str


async def _preview(context: ToolContext, draft: Draft) -> Preview:
    work, actor = context.work, context.actor
    attached = await _attached(context, draft)
    result = attached.table.result if attached else None
    people = await named_people(work, actor, draft.to)
    detail = Detail("", "", result.id) if result else None
    receipts = await rehearse(work, actor.organisation_id, people, _key(context), detail=detail, sender=actor)
    _require_all(receipts)
    # The text is private so that it does not come back as a tool's result, which would vouch for its figures.
    differences = [
        Difference(label=Words(en="To", es="Para"), after="\n".join(f"{r.name} <{r.email}>" for r in receipts)),
        Difference(
            label=Words(en="Subject", es="Asunto"), after=rules.subject_in(actor.language, draft.subject), private=True
        ),
        Difference(label=Words(en="Text", es="Texto"), after=rules.body_in(actor.language, draft.body), private=True),
    ]
    if attached and result:
        rows = Words(
            en=f"{result.title}. Matching rows: {result.row_count}\n{attached.asked}".strip(),
            es=f"{result.title}. Filas que coinciden: {result.row_count}\n{attached.asked}".strip(),
        )
        differences.append(Difference(label="Excel", after=rows, private=True))
    notes = [Words(en=f"{r.name}. {r.reason.en}", es=f"{r.name}. {r.reason.es}") for r in receipts if r.reason]
    final = Words(
        en="The assistant wrote this text, so check its figures. Once it is sent, it can't be undone.",
        es="El asistente escribió este texto, así que revisa sus cifras. Una vez enviado, no se puede deshacer.",
    )
    first, others = receipts[0].name, len(receipts) - 1
    return Preview(
        title=Words(
            en=f"Notice to {first}" + (f" and {others} more" if others else ""),
            es=f"Aviso para {first}" + (f" y {others} más" if others else ""),
        ),
        differences=differences,
        subjects=[Subject(kind=SOURCE_KIND, id=result.id)] if result else [],
        notes=[*notes, final],
        stamp=f"{people} {attached and attached.table.id}",
    )


async def _send(context: ToolContext, draft: Draft) -> Sent:
    work, actor, detail = context.work, context.actor, None
    if attached := await _attached(context, draft):
        result = attached.table.result
        detail = Detail("", result.excel_url or await export_result(work, actor, result), result.id)
    people = await named_people(work, actor, draft.to)
    receipts = await notify(
        work, actor.organisation_id, people, _key(context), draft.subject, draft.body, detail=detail, sender=actor
    )
    _require_all(receipts)
    return Sent(people=[receipt.person_id for receipt in receipts])


def _key(context: ToolContext) -> str:
    return f"chat:{context.idempotency_key}"


def _require_all(receipts: list[Receipt]) -> None:
    """The person confirms one list, so it goes to all of it or waits."""
    for one in receipts:
        if one.fate is not Fate.SENT and one.reason:
            raise (RateLimited if one.fate is Fate.RATE_LIMITED else Conflict)(
                f"Nothing was sent, because of {one.name or one.person_id}. {one.reason.en}",
                es=f"No se envió nada, a causa de {one.name or one.person_id}. {one.reason.es}",
            )


async def _attached(context: ToolContext, draft: Draft) -> _Attached | None:
    """The latest result with that id that the conversation had by the turn that drafted the notice."""
    if not draft.result_id:
        return None
    work, tables = context.work, []
    if origin := await work.db.scalar(select(Turn).where(Turn.id == context.origin_id)):
        turns = select(Turn.id).where(Turn.conversation_id == origin.conversation_id, Turn.position <= origin.position)
        ids = (await work.db.scalars(turns.order_by(Turn.position.desc()).limit(MAX_TURNS))).all()
        tables = await tables_of_turns(work, context.actor, ids)
    for table in reversed(tables):
        if table.result.id == draft.result_id.strip("[#]"):
            _require_whole(table.result)
            rounds = {round.step: round for round in await load_rounds(work, table.turn_id)}
            call = rounds[table.step].request.calls[table.position - 1]
            given = orjson.loads(call.arguments)
            asked = RunInput.model_validate(given).arguments if call.name == "run_capability" else given
            return _Attached(table, "\n".join(f"{name}: {value}" for name, value in asked.items()))
    raise NotFound(
        "This conversation has no result with that id. Run the tool again, and give the id of its result.",
        es="Esta conversación no tiene un resultado con ese id. Ejecuta de nuevo la herramienta e indica el suyo.",
    )


def _require_whole(result: Result) -> None:
    if result.cut and not (result.excel_url and expiry_of(result.excel_url, datetime.now(UTC) + LINK_LEFT)):
        raise Conflict(
            "That result has no Excel file with all its rows, or it is about to expire. Run the tool again.",
            es="Ese resultado no tiene un Excel con todas sus filas, o va a caducar. Ejecuta de nuevo la herramienta.",
        )


SEND_NOTICE = change_tool(
    name="send_notice",
    description="Send a notice to people of this organisation: to their inbox, by mail and by push.",
    permission=NOTICES_SEND,
    input=Draft,
    receipt=Sent,
    preview=_preview,
    apply=_send,
    undo=None,
    unaudited=frozenset({"subject", "body"}),
)
