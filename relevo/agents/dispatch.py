"""Sends a run's notice. Its text was written with the owner's rights, and each recipient has their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from infra.errors import Conflict, Unauthenticated
from relevo.agents.runs import announce, lock_running
from relevo.agents.tables import AgentRun, Trigger
from relevo.agents.timeline import Entry, Recipient, entries_of
from relevo.chat.transcript import Result, Round, hidden_sources
from relevo.guard.calculator import CALCULATE
from relevo.identity.actor import Actor
from relevo.identity.rights import load_actor
from relevo.notices.detail import Detail, readers_of
from relevo.notices.service import Fate, Words, notify, rehearse
from relevo.runtime import Runtime, Work
from relevo.sqltools import results
from relevo.sqltools.calls import SOURCE_KIND
from relevo.sqltools.excel import export_result
from relevo.tools.offer import DOCUMENT_TOOLS

# These give everyone who may read their sources the same result. A pack's tool may answer about its caller.
IMPERSONAL = {*DOCUMENT_TOOLS, CALCULATE.name}
_WITHHELD = Words(
    en="Told only that there is a report: it draws on data that they may not see.",
    es="Solo se le dijo que hay un informe: se basa en datos que no puede ver.",
)


class Finding(NamedTuple):
    tool: str
    result: Result

    @property
    def content(self) -> Any:
        return orjson.loads(self.result.content)

    @property
    def is_table(self) -> bool:
        return any(source.kind == SOURCE_KIND for source in self.result.sources)


@dataclass(frozen=True)
class Message:
    step: int
    key: str
    subject: str
    body: str
    # The results that its text may hold, and the one whose rows go in the workbook.
    draws_on: Sequence[Finding]
    table: Finding | None
    # Its model had read more than those: what a pack says of the owner, or a tool's error.
    is_personal: bool = False


def findings_in(rounds: Sequence[Round]) -> list[Finding]:
    return [
        Finding(round.request.calls[position].name, result)
        for round in rounds
        for position, result in sorted(round.results.items())
        if result.ok
    ]


def last_table(findings: Sequence[Finding]) -> Finding | None:
    return next((one for one in reversed(findings) if one.is_table and one.content["rows"]), None)


async def send(
    runtime: Runtime, run: AgentRun, owner: Actor, title: str, recipients: Sequence[dict[str, Any]], message: Message
) -> None:
    """Safe to repeat: the notices commit with their entry in the timeline."""
    rehearsal, emails = run.trigger == Trigger.REHEARSAL, {one["id"]: one["email"] for one in recipients}
    async with runtime.work(atomic=False) as work:
        if await hidden_sources(work, owner, (source for one in message.draws_on for source in one.result.sources)):
            raise Conflict(
                "A source was restricted or deleted during the run, so nothing more was sent.",
                es="Una fuente se restringió o se eliminó durante la ejecución, así que no se envió nada más.",
            )
        readers = [id for id in emails if id == owner.id or await _may_read(work, id, owner, message)]
        await work.release()
        detail = message.table and await _workbook(work, owner, message.table, rehearsal)
    stub = Words(
        en=f"This agent of {owner.name} has something to report, from data that you may not see. Ask them about it.",
        es=f"Este agente de {owner.name} tiene algo que contar, con datos que no puedes ver. Pregúntale por ello.",
    )
    async with runtime.work() as work:
        locked = await lock_running(work, run.id)
        if locked is None or any((one.step, one.kind) == (message.step, "notice") for one in entries_of(locked)):
            return
        told = []
        # One at a time, because each gets their own text. In order, as `notify` locks them.
        for id in sorted(emails):
            has_text, to = id in readers, (work, run.organisation_id, [id], message.key)
            if rehearsal:
                (receipt,) = await rehearse(*to, detail=detail if has_text else None, sender=owner)
            elif has_text:
                link = f"/panel/agents/runs/{run.id}" if id == owner.id else None
                (receipt,) = await notify(*to, message.subject, message.body, link=link, detail=detail, sender=owner)
            else:
                (receipt,) = await notify(*to, title, stub, sender=owner)
            told.append(
                Recipient(
                    email=receipt.email or emails[id],
                    fate=receipt.fate,
                    has_text=has_text,
                    has_excel=receipt.has_excel,
                    reason=receipt.reason or (None if has_text else _WITHHELD),
                )
            )
        reached = any(one.fate == Fate.SENT for one in told)
        entry = Entry(
            step=message.step, kind="notice", title=message.subject, ok=reached, text=message.body, recipients=told
        )
        await add_entries(work, locked, [entry])


async def add_entries(work: Work, run: AgentRun, entries: Sequence[Entry]) -> None:
    run.entries = [*run.entries, *(entry.model_dump(mode="json", exclude_defaults=True) for entry in entries)]
    await announce(work, run.id)


async def _may_read(work: Work, person_id: int, owner: Actor, message: Message) -> bool:
    """Whether this person could have got every one of those results by asking for it."""
    try:
        person = await load_actor(work, person_id)
    except Unauthenticated:
        return False
    for finding in message.draws_on:
        if finding.is_table:
            detail = Detail(finding.tool, "", finding.content["id"])
            same = (await (await readers_of(work, owner.organisation_id, detail, owner))(person)).granted
        else:
            same = finding.tool in IMPERSONAL and person.can(work.runtime.catalogue.tools[finding.tool].permission)
        if not same or await hidden_sources(work, person, finding.result.sources):
            return False
    return not message.is_personal


async def _workbook(work: Work, owner: Actor, table: Finding, rehearsal: bool) -> Detail | None:
    result = results.Result.model_validate(table.content)
    if result.cut and not result.excel_url:
        # The rows at hand would pass for all of them. The result's notes say that there is no file.
        return None
    url = "" if rehearsal else result.excel_url or await export_result(work, owner, result)
    return Detail(table.tool, url, result.id)
