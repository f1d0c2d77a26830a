"""The tool `check_compliance`."""

from datetime import date

from pydantic import BaseModel, Field

from relevo.chat.wording import literal
from relevo.packs.timeclock.assistant.asking import (
    MOST_ROWS,
    MOST_SHOWN,
    Answer,
    Asking,
    Question,
    Time,
    bullets,
    reading_tool,
)
from relevo.packs.timeclock.engine import RULE_NAMES, STATUSES, Finding, Rule, Status
from relevo.packs.timeclock.insights.compliance import Verdict, compliance_in
from relevo.packs.timeclock.insights.wording import MARKS

# Rules that do not apply to this person make a summary longer and say nothing.
_IDLE = ("adult", "full_time", "night_none", "cap_part_time")
_EACH_IN_A_TEAM = 2


class ComplianceQuestion(Question):
    rule: Rule | None = Field(None, description="Only this rule.")


class Row(BaseModel):
    name: str
    rule: Rule
    status: Status
    article: str
    first_day: date
    last_day: date
    measured: Time | None
    limit: Time | None
    text: str


class ComplianceAnswer(Answer):
    status: Status
    totals: dict[str, int] = Field(description="Findings of each status, and people by their worst.")
    rows: list[Row]
    rows_left_out: int


async def _reply(asking: Asking, asked: ComplianceQuestion) -> ComplianceAnswer:
    say, scope = asking.say, asking.scope
    result = await compliance_in(asking.context.work, scope, asked.rule)
    counts = {status: sum(person.counts[status] for person in result.people) for status in STATUSES}
    status: Status = max([STATUSES[0], *(person.status for person in result.people)], key=STATUSES.index)
    if scope.is_person:
        found = [(person, one) for person in result.people for one in person.findings]
        total = sum(counts.values())
        lines = [_line(asking, one) for _, one in found if one.cause not in _IDLE or asked.rule]
        cut = asking.more(len(lines) + total - len(found))
    else:
        found = [(person, one) for person in result.people[:MOST_ROWS] for one in person.findings[:_EACH_IN_A_TEAM]]
        total = sum(counts.values()) - counts["ok"]
        lines = [_person_line(asking, person) for person in result.people if person.findings]
        cut = asking.more(len(lines))
    lead = _lead(asking, status, counts)
    if not any(counts.values()):
        status, lead = "unknown", say("❔ There is nothing to check yet.", "❔ Todavía no hay nada que comprobar.")
    elif not scope.is_person:
        affected, everyone = result.people_with("violation"), say.people(len(result.people))
        lead += say(
            f" With a breach: {affected} of {everyone}.", f" Con algún incumplimiento: {affected} de {everyone}."
        )
    rows = [_row(asking, person, one) for person, one in found[:MOST_ROWS]]
    totals = {f"{name}_findings": count for name, count in counts.items()} | {"people": len(result.people)}
    totals |= {f"people_{name}": result.people_with(name) for name in STATUSES}
    return await asking.answer(
        ComplianceAnswer,
        [lead, bullets(lines[:MOST_SHOWN]), cut],
        status=status,
        totals=totals,
        rows=rows,
        rows_left_out=total - len(rows),
    )


def _lead(asking: Asking, status: Status, counts: dict[Status, int]) -> str:
    say = asking.say
    if status == "ok":
        return say("✅ **Every rule checked was kept.**", "✅ **Se cumple todo lo comprobado.**")
    parts = [say.count(counts["violation"], "breach|breaches", "incumplimiento|incumplimientos")]
    if counts["warning"]:
        parts.append(say.count(counts["warning"], "warning|warnings", "aviso|avisos"))
    if counts["unknown"]:
        parts.append(say(f"{counts['unknown']} that the record can't tell", f"{counts['unknown']} sin poder comprobar"))
    return f"{MARKS[status]} **{', '.join(parts)}.**"


def _line(asking: Asking, finding: Finding) -> str:
    name, text = RULE_NAMES[finding.rule][asking.say.language], finding.text(asking.say.language)
    return f"{MARKS[finding.status]} **{name}** ({finding.article}): {text}"


def _person_line(asking: Asking, person: Verdict) -> str:
    worst, others = person.findings[0], person.counts.total() - person.counts["ok"] - 1
    more = asking.say(f" And {others} more.", f" Y {others} más.") if others else ""
    text = f"{worst.text(asking.say.language)} ({worst.article})"
    return f"{MARKS[worst.status]} **{literal(person.member.name)}**: {text}{more}"


def _row(asking: Asking, person: Verdict, finding: Finding) -> Row:
    measured, limit = (
        None if one is None else Time.of(one) for one in (finding.measured_seconds, finding.limit_seconds)
    )
    return Row(
        name=person.member.name,
        rule=finding.rule,
        status=finding.status,
        article=finding.article,
        first_day=finding.first,
        last_day=finding.last,
        measured=measured,
        limit=limit,
        text=finding.text(asking.say.language),
    )


CHECK_COMPLIANCE = reading_tool(
    "check_compliance",
    "Checks the record of a person or a team against Spanish working-time law: rests, breaks, daily and weekly "
    "hours, the overtime cap, nights, minors, part time, and missing clockings. This week unless a period is given.",
    ComplianceQuestion,
    ComplianceAnswer,
    "week",
    _reply,
)
