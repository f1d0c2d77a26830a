"""The ready questions under the chat's box, by what the person may see."""

from typing import Any, NamedTuple

from pydantic import BaseModel

from relevo.chat.quick_actions import QuickAction
from relevo.chat.wording import literal
from relevo.identity.actor import Actor
from relevo.packs.timeclock.absences.service import patterns_are_on
from relevo.packs.timeclock.access import USE, manages_others, own_employee
from relevo.packs.timeclock.assistant.asking import bullets
from relevo.packs.timeclock.insights.wording import Voice
from relevo.runtime import Work
from relevo.tools.tool import Tool, ToolClass, ToolContext

NAME = "timeclock"


class Ready(NamedTuple):
    id: str
    en: str
    es: str
    tool: str
    arguments: dict[str, Any]


_HOURS, _ALL = "get_hours_summary", {"team": "all"}
OWN = (
    Ready("today", "How many hours have I worked today?", "¿Cuántas horas llevo hoy?", _HOURS, {"period": "today"}),
    Ready("compliance", "Am I within the rules?", "¿Cumplo la normativa?", "check_compliance", {}),
    Ready(
        "overtime",
        "How much overtime do I have this month?",
        "¿Cuántas horas extra tengo este mes?",
        _HOURS,
        {"period": "month", "show": "overtime"},
    ),
    Ready("week", "Summary of my week", "Resumen de mi semana", _HOURS, {"show": "days"}),
)
TEAM = (
    Ready("status", "Team status now", "Estado del equipo ahora", "get_team_status", {}),
    Ready(
        "missing",
        "Who has not clocked in today?",
        "¿Quién no ha fichado hoy?",
        "get_team_status",
        {"only_missing": True},
    ),
    Ready("team_hours", "Summary of the team's hours", "Resumen de horas del equipo", _HOURS, _ALL),
    Ready(
        "geofence",
        "The team's geofence alerts this week",
        "Alertas de geovalla del equipo esta semana",
        "get_geofence_violations",
        {"period": "week", **_ALL},
    ),
)
PATTERNS = Ready("patterns", "The team's absence patterns", "Patrones de ausencia del equipo", "predict_absences", _ALL)


async def offered_actions(work: Work, actor: Actor, assistant: str) -> list[QuickAction]:
    if assistant != NAME or not actor.can(USE):
        return []
    ready = list(OWN)
    if await manages_others(work, actor):
        ready = [*(OWN if await own_employee(work, actor) else ()), *TEAM]
        ready += [PATTERNS] if await patterns_are_on(work, actor.organisation_id) else []
    say = Voice(actor.language)
    return [QuickAction(one.id, say(one.en, one.es), say(one.en, one.es), one.tool, one.arguments) for one in ready]


class Nothing(BaseModel):
    pass


class Suggestions(BaseModel):
    summary: str


async def _suggest(context: ToolContext, _: Nothing) -> Suggestions:
    lead = Voice(context.actor.language)(
        "I can help only with clockings, hours and working-time rules. You could ask:",
        "Solo puedo ayudarte con fichajes, horas y normativa de jornada. Puedes preguntar:",
    )
    actions = await offered_actions(context.work, context.actor, NAME)
    return Suggestions(summary=f"{lead}\n\n{bullets([literal(action.message) for action in actions])}")


SUGGEST_QUESTIONS = Tool(
    "suggest_timeclock_questions",
    "Examples of what this person can ask about the time clock.",
    ToolClass.READ,
    USE,
    Nothing,
    Suggestions,
    _suggest,
)
