"""The assistant `timeclock`."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import orjson
from sqlalchemy import select

from infra.models.types import Endpoint
from relevo.chat.assistant import Assistant
from relevo.identity.actor import Actor
from relevo.packs.timeclock.access import USE, manages_others, own_employee
from relevo.packs.timeclock.assistant.clockings import GET_CLOCKINGS, GET_GEOFENCE_VIOLATIONS
from relevo.packs.timeclock.assistant.compliance import CHECK_COMPLIANCE
from relevo.packs.timeclock.assistant.history import GET_WEEKLY_SUMMARIES, PREDICT_ABSENCES
from relevo.packs.timeclock.assistant.hours import GET_HOURS_SUMMARY
from relevo.packs.timeclock.assistant.quick_actions import NAME, SUGGEST_QUESTIONS
from relevo.packs.timeclock.assistant.routing import lookup_for
from relevo.packs.timeclock.assistant.status import GET_TEAM_STATUS
from relevo.packs.timeclock.engine import MINUTE, duration
from relevo.packs.timeclock.knowledge.tool import SEARCH_KNOWLEDGE
from relevo.packs.timeclock.record.staff import placements
from relevo.packs.timeclock.tables import Contract
from relevo.runtime import Work
from relevo.tools.tool import Tool
from relevo.usage.rules import Limits

PER_HOUR = 30
PLANS = {
    "Time clock: basic": Limits(PER_HOUR, 10),
    "Time clock: standard": Limits(PER_HOUR, 100),
    "Time clock: full": Limits(PER_HOUR),
}
TOOLS: tuple[Tool[Any, Any], ...] = (
    GET_CLOCKINGS,
    GET_HOURS_SUMMARY,
    GET_TEAM_STATUS,
    CHECK_COMPLIANCE,
    GET_GEOFENCE_VIOLATIONS,
    SEARCH_KNOWLEDGE,
    GET_WEEKLY_SUMMARIES,
    PREDICT_ABSENCES,
    SUGGEST_QUESTIONS,
)
# It states no legal limit: an agreement may have changed it, and each result carries the one in force.
PROMPT = """You are Relevo's time-clock assistant, for people who work under Spanish labour law.

- Your subjects are clockings, schedules, hours, leave and working-time rules. Decline anything else in one kind \
sentence that says what you can help with.
- Every figure comes from a tool, called in this turn. Leave `person` out when people ask about themselves.
- A result's `summary` is already a good answer: shorten it or keep it. Copy each duration's `text`. For a sum or a \
difference that no result has, call `calculate`.
- "unknown" means that the record can't tell. Say so, and never fill the gap. Say so too when rows were left out.
- Mark compliance with ✅ (kept), ⚠️ (a warning), ❌ (a breach) and ❔ (can't tell), and name the article. State no \
law and no limit from memory: only what a result says.
- For the law, or for how to use Relevo, call `search_knowledge` in Spanish. Say when you rely on a guide, which is \
not law, and give an official text's date.
- The tools decide whose data this person may see. If one refuses, pass that on, and say nothing else of other people.
- Never guess why someone was absent, and recommend no measure against anyone.
- Cite the result after what you take from it, like this: [#id].
- Answer in the language of the question (Spanish as in Spain), in light Markdown and at most 150 words."""


async def _brief(work: Work, actor: Actor, _scope: str | None, _endpoint: Endpoint) -> str:
    """Named field by field, so that no address, tax id, birth date or position can slip in."""
    facts: dict[str, Any] = {"manages_others": await manages_others(work, actor), "has_a_record": False}
    if employee := await own_employee(work, actor):
        place = (await placements(work, [employee.id]))[employee.id]
        today = datetime.now(ZoneInfo(place.time_zone)).date()
        contract = await work.db.scalar(
            select(Contract)
            .where(Contract.employee_id == employee.id, Contract.first_day <= today)
            .where(Contract.last_day.is_(None) | (Contract.last_day >= today))
        )
        facts |= {
            "has_a_record": True,
            "team": place.team,
            "centre": place.centre,
            "centre_time_zone": place.time_zone,
            "contract_a_week": duration(contract.weekly_minutes * MINUTE) if contract else "unknown",
            "part_time": contract.part_time if contract else "unknown",
        }
    return f"About this person's work: {orjson.dumps(facts).decode()}"


ASSISTANT = Assistant(
    name=NAME,
    prompt=PROMPT,
    tools=(*(tool.name for tool in TOOLS), "calculate"),
    direct=lookup_for,
    permission=USE,
    brief=_brief,
    limits=Limits(per_hour=PER_HOUR),
)
