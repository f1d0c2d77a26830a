"""Reads what is there from Postgres, OpenSearch and Temporal themselves, through none of the product's queries."""

from typing import Any

import psycopg
from opensearchpy.helpers import async_scan

from bench.faults.verdict import Evidence
from infra import opensearch, temporal
from infra.database import database_url
from infra.settings import Settings

_AUDITED = "SELECT target || details::text FROM audit_entries WHERE action = "
_STAFF = "JOIN timeclock_employees employee ON employee.id = employee_id"
_EFFECTS = {
    "turn": "SELECT question FROM turns WHERE remit IS NULL",
    "ending": """SELECT question FROM turns JOIN turn_events ON turn_id = id
                 WHERE remit IS NULL AND kind IN ('done', 'error')""",
    "tool call": "SELECT arguments::text FROM tool_calls",
    "document version": "SELECT code FROM documents WHERE code <> 'coast'",
    "document in force": "SELECT code FROM documents WHERE code <> 'coast' AND state = 'current' AND passages > 0",
    "conversion": "SELECT name FROM conversions",
    "proposed change": "SELECT preview::text FROM actions",
    "applied change": _AUDITED + "'change.apply'",
    "retirement": _AUDITED + "'document.retire'",
    "tool version": "SELECT name FROM sql_tools JOIN sql_tool_versions ON tool_id = sql_tools.id WHERE name <> 'sales'",
    "publication": _AUDITED + "'tool.publish' AND target <> 'sales'",
    "agent run": "SELECT name FROM agents JOIN agent_runs ON agent_id = agents.id",
    "notice": "SELECT subject || ' ' || body FROM notices",
    "clocking": f"SELECT name FROM timeclock_clockings {_STAFF}",
    "summary": f"SELECT name FROM timeclock_summaries {_STAFF}",
    "searchable summary": """SELECT name FROM corpus_passages JOIN timeclock_employees employee
                             ON filters ->> 'employee' = employee.id::text WHERE corpus = 'weeks' AND NOT gone""",
}
_IN_FORCE = "SELECT passages.id FROM passages JOIN documents ON documents.id = document_id WHERE state = 'current'"
_WEEKS = "SELECT id FROM corpus_passages WHERE corpus = 'weeks' AND NOT gone"
_UNFINISHED = """
    SELECT 'the turn ' || id FROM turns WHERE status = 'running'
    UNION ALL SELECT 'the agent run ' || id FROM agent_runs WHERE status = 'running'
    UNION ALL SELECT 'the conversion ' || id FROM conversions WHERE stage IN ('waiting', 'converting')
    UNION ALL SELECT 'the indexing ' || id FROM document_jobs WHERE status IN ('queued', 'running')
    UNION ALL SELECT 'the document ' || code FROM documents WHERE state = 'pending' OR to_clear
    UNION ALL SELECT 'the tool check ' || id FROM sql_tool_versions WHERE status = 'checking'
    UNION ALL SELECT 'the delivery ' || id FROM notice_deliveries WHERE status = 'pending'
    UNION ALL SELECT 'the request for ' || workflow || ' ' || id FROM outbox
"""


async def unfinished(settings: Settings) -> list[str]:
    rows = await _column(settings, _UNFINISHED)
    async for workflow in (await temporal.connect(settings)).list_workflows("ExecutionStatus = 'Running'"):
        rows.append(f"the workflow {workflow.workflow_type} {workflow.id}")
    return [f"{row} is still open" for row in rows]


async def gather_evidence(settings: Settings, still_open: list[str]) -> Evidence:
    in_force, anything = set(await _column(settings, _IN_FORCE)), {"match_all": dict[str, Any]()}
    return Evidence(
        effects={effect: await _column(settings, query) for effect, query in _EFFECTS.items()},
        replies=dict(await _rows(settings, "SELECT id::text, answer || ending FROM turns")),
        indexes={
            "words": (in_force, await _ids(settings, "passages", anything)),
            "vectors": (in_force, await _ids(settings, "passages", {"exists": {"field": "vector_*"}})),
            "summaries": (set(await _column(settings, _WEEKS)), await _ids(settings, "*weeks", anything)),
        },
        unfinished=still_open,
    )


async def _rows(settings: Settings, query: str) -> list[Any]:
    async with await psycopg.AsyncConnection.connect(database_url(settings)) as postgres:
        return await (await postgres.execute(query.encode())).fetchall()


async def _column(settings: Settings, query: str) -> list[str]:
    return [text for (text,) in await _rows(settings, query)]


async def _ids(settings: Settings, index: str, query: dict[str, Any]) -> set[str]:
    """With no refresh first, so it is what a search would see."""
    async with opensearch.connect(settings) as search:
        hits = async_scan(search, {"query": query}, index=f"{settings.installation}-{index}")
        return {hit["_id"] async for hit in hits}
