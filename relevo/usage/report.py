"""The usage report."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from sqlalchemy import text

from infra.errors import Invalid
from relevo.identity.actor import Actor
from relevo.runtime import Work

USAGE_READ = "usage.read"
MAX_DAYS = 366
MAX_LINES = 500

_FIGURES = "questions, mcp_calls, tool_calls, model_calls, input_tokens, output_tokens, cost"
_SUMS = ", ".join(f"sum({figure}) AS {figure}" for figure in _FIGURES.split(", "))
# Two narrow groupings are read once, and every breakdown is made from those.
_REPORT = text(f"""
    WITH grouped AS (
        SELECT day, channel, role, kind, name, person_id, is_service,
               sum(calls) FILTER (WHERE kind = 'question') AS questions,
               sum(calls) FILTER (WHERE kind = 'tool' AND channel IN ('mcp', 'run')) AS mcp_calls,
               sum(calls) FILTER (WHERE kind = 'tool') AS tool_calls,
               sum(calls) FILTER (WHERE kind = 'model') AS model_calls,
               sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens, sum(cost) AS cost
        FROM usage_days
        WHERE organisation_id = :organisation_id AND day BETWEEN :since AND :until
        GROUP BY GROUPING SETS ((is_service, day, channel, role, kind, name), (is_service, person_id))
    )
    SELECT is_service, breakdown, key, NULL AS label, {_SUMS}
    FROM grouped, LATERAL (
        VALUES ('total', ''), ('day', CAST(day AS text)), ('channel', channel), ('role', role), (kind, name)
    ) AS lines (breakdown, key)
    WHERE person_id IS NULL
    GROUP BY is_service, breakdown, key
    UNION ALL
    SELECT grouped.is_service, 'person', email, people.name, {_FIGURES}
    FROM grouped JOIN people ON people.id = person_id
""")


@dataclass(frozen=True)
class Line:
    key: str
    label: str
    questions: int = 0
    mcp_calls: int = 0
    tool_calls: int = 0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal = Decimal(0)


@dataclass(frozen=True)
class Breakdown:
    total: Line
    # Every day of the period, in order.
    by_day: list[Line]
    # The rest have the largest first, and at most MAX_LINES.
    by_channel: list[Line]
    by_person: list[Line]
    by_role: list[Line]
    by_tool: list[Line]
    by_model: list[Line]


@dataclass(frozen=True)
class Report:
    people: Breakdown
    service_accounts: Breakdown


async def usage_report(work: Work, actor: Actor, since: date, until: date) -> Report:
    """Both days are included, and are the organisation's."""
    actor.require(USAGE_READ)
    if not 0 <= (until - since).days < MAX_DAYS:
        raise Invalid(
            f"The period must end after it starts, and cover at most {MAX_DAYS} days.",
            es=f"El periodo debe terminar después de empezar y abarcar {MAX_DAYS} días como máximo.",
        )
    lines: dict[bool, defaultdict[str, list[Line]]] = {False: defaultdict(list), True: defaultdict(list)}
    period = {"organisation_id": actor.organisation_id, "since": since, "until": until}
    for is_service, breakdown, key, label, *counts, cost in await work.db.execute(_REPORT, period):
        questions, mcp_calls, tool_calls, model_calls, read, written = (int(count or 0) for count in counts)
        line = Line(key, label or key, questions, mcp_calls, tool_calls, model_calls, read, written, cost)
        lines[is_service][breakdown].append(line)
    days = [str(since + timedelta(days=offset)) for offset in range((until - since).days + 1)]
    return Report(_breakdown(lines[False], days), _breakdown(lines[True], days))


def _breakdown(lines: defaultdict[str, list[Line]], days: list[str]) -> Breakdown:
    def largest(name: str) -> list[Line]:
        def order(line: Line) -> tuple[int, Decimal, str]:
            return -line.questions - line.tool_calls, -line.cost, line.key

        return sorted(lines[name], key=order)[:MAX_LINES]

    used = {line.key: line for line in lines["day"]}
    return Breakdown(
        lines["total"][0] if lines["total"] else Line("", ""),
        [used.get(day, Line(day, day)) for day in days],
        *map(largest, ("channel", "person", "role", "tool", "model")),
    )
