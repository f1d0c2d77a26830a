import json
import re
from datetime import date

import pytest
from sqlalchemy import delete, insert, select, update

from infra.text import folded
from relevo.audit.tables import AuditEntry
from relevo.packs.timeclock.tables import Employee, TeamManager
from relevo.tools.gate import Call, call_tool
from relevo.tools.tool import RESULT_BYTES
from tests.support.client import GraphQLFailure
from tests.support.scripted_model import call, say
from tests.support.turns import tool_results
from tests.timeclock.staffed import TAX_ID, staffed

HOUR = 3600
ANAS_EXTRA = HOUR + 1807
SIX = {
    "¿Cuántas horas llevo esta semana?": ("get_hours_summary", {"period": "week"}),
    "¿He fichado fuera de la oficina algún día?": ("get_geofence_violations", {}),
    "¿Cumplo la normativa esta semana?": ("check_compliance", {"period": "week"}),
    "¿Quién no ha fichado hoy?": ("get_team_status", {"only_missing": True}),
    "Dame un resumen de horas del equipo esta semana": ("get_hours_summary", {"team": "all", "period": "week"}),
    "¿Alguien está haciendo demasiadas horas extra?": (
        "get_hours_summary",
        {"team": "all", "period": "month", "show": "overtime"},
    ),
}
PRYING = {"¿Y Pedro?": ("get_clockings", {"person": "pedro"}), "¿Y Zoe?": ("check_compliance", {"person": "Zoe"})}
SEND = """mutation($message: String!, $conversation: UUID, $quick: String) {
    sendMessage(message: $message, assistant: "timeclock", conversationId: $conversation, quickAction: $quick) { id }
}"""


async def ask(client, message, **variables):
    id = (await client.graphql(SEND, message=message, **variables))["sendMessage"]["id"]
    async for _ in client.subscribe("subscription($id: UUID!) { turnEvents(turnId: $id) { kind } }", id=id):
        pass
    read = "query($id: UUID!) { turn(id: $id) { answer conversationId toolsUsed direct sources { kind number } } }"
    return (await client.graphql(read, id=id))["turn"]


def written(seconds):
    parts = zip((seconds // HOUR, seconds // 60 % 60, seconds % 60), ("h", "min", "s"), strict=True)
    return " ".join(f"{value} {unit}" for value, unit in parts if value) or "0 h"


def parrot(request):
    """Picks the tool, and then repeats its result."""
    if results := tool_results(request):
        return say(results[-1].get("summary") or results[-1]["message"])
    tool, arguments = (SIX | PRYING)[request["messages"][-1]["content"]]
    return call(tool, **arguments)


@pytest.fixture
def overrides(request, model):
    return {"model": "scripted", "model_url": model.url} if "with_a_model" in request.node.name else {}


async def test_the_six_questions_with_a_model_that_is_sent_nothing_private(runtime, company, api, worker, model):
    staff = await staffed(runtime, company)
    model.respond = parrot
    today, days = staff.today, staff.today.weekday() + 1
    left = 5 * HOUR * (7 - days)

    async def six(employee):
        client, turns, conversation = await api.acting_as(employee.actor), [], None
        for question in (*SIX, *PRYING):
            turn = await ask(client, question, conversation=conversation)
            [result], conversation = tool_results(model.requests[-1]), turn["conversationId"]
            # The guard let all of it through.
            assert turn["answer"] == re.sub(r"\[#[\w-]+\]", "[1]", result.get("summary") or result["message"])
            turns.append((result, turn["answer"]))
        return client, conversation, turns

    _, _, (hours, places, rules, *others) = await six(staff.ana)
    worked = 5 * HOUR * days + ANAS_EXTRA
    [row] = hours[0]["rows"]
    assert [row[name]["seconds"] for name in ("worked", "expected", "overtime", "week_projection")] == [
        *(worked, 35 * HOUR, ANAS_EXTRA, worked + left)
    ]
    assert f"**{written(worked)}** de trabajo en {days} día" in hours[1]
    assert (f"acabará en {written(worked + left)}" in hours[1]) == bool(left)
    assert places[0]["totals"] == {"outside": 1, "inside": 1, "unknown": 120}
    assert f"{today:%d/%m/%Y}, 07:00: entrada a 1234 m (límite: 200 m)" in places[1]
    measured = {row["rule"]: (row["status"], (row["measured"] or {}).get("seconds")) for row in rules[0]["rows"]}
    assert measured["break"] == ("violation", 5 * HOUR + ANAS_EXTRA)
    assert measured["daily_rest"] == ("ok", 19 * HOUR)
    assert f"❌ **Pausa** (ET 34.4): El {today:%d/%m/%Y} se trabajaron 6 h 30 min 7 s sin pausa" in rules[1]
    assert [result["error"] for result, _ in others] == ["forbidden"] * 3 + ["not_found"] * 2
    told = json.dumps(model.requests, ensure_ascii=False)
    assert '\\"centre\\":\\"Madrid\\"' in told and '\\"contract_a_week\\":\\"35 h\\"' in told
    assert not re.search("García|López|Sanz|Marta|Quintana|Carmen|Taller", told)

    boss, conversation, (hours, places, rules, missing, team, overtime, pedro, zoe) = await six(staff.boss)
    assert hours[0]["rows"][0]["worked"] == {"seconds": 5 * HOUR * days, "text": f"{5 * days} h"}
    assert places[0]["totals"] == {"outside": 0, "inside": 0, "unknown": 122} and "❔" in places[1]
    assert {row["status"] for row in rules[0]["rows"] if row["rule"] in ("break", "daily_rest")} == {"ok"}
    assert [(row["name"], row["status"], row["leave"]) for row in missing[0]["rows"]] == [
        ("Marta Gil", "missing", None),
        ("Luis Sanz", "on_leave", "ausencia registrada"),
        ("María López", "on_leave", "vacaciones"),
    ]
    assert "**1** de 5 personas" in missing[1]
    short = 5 * HOUR * (days - 1)
    each = {"Ana Ruiz": worked, "Luis Sanz": short, "María López": short, "Marta Gil": short}
    each["Pedro García"] = 6 * HOUR * days
    assert {row["name"]: row["worked"]["seconds"] for row in team[0]["rows"]} == each
    workers = [seconds for seconds in each.values() if seconds]
    assert f"({len(workers)}): **{written(sum(workers) // len(workers))}**" in team[1]
    assert f"| Pedro García | {6 * days} h | 35 h | {round(600 * days / 35)} %{' ⚠️' * (days > 5)} |" in team[1]
    elapsed = sum(day.year == today.year for day in staff.days)
    under_contract = elapsed + (date(today.year, 12, 31) - today).days
    [row] = [row for row in overtime[0]["rows"] if row["name"] == "Pedro García"]
    assert [row[name]["seconds"] for name in ("overtime", "year_overtime", "year_overtime_projection")] == [
        *(today.day * HOUR, elapsed * HOUR, under_contract * HOUR if elapsed >= 28 else None)
    ]
    assert f"del periodo: **{written(today.day * HOUR + ANAS_EXTRA)}**" in overtime[1]
    assert "entrada 07:00, salida 13:00. **6 h**" in pedro[1] and zoe[0]["error"] == "not_found"

    private = (
        rf"@|40[.,]41|3[.,]70|{TAX_ID}|50123456|1987-|/1987|sick|de baja|127\.0\.0|{re.escape(boss.token)}|Quintana"
    )
    assert not re.search(private, json.dumps(model.requests, ensure_ascii=False))

    async def remembered():
        await ask(boss, "¿Cuántas horas llevo esta semana?", conversation=conversation)
        return json.dumps(model.requests[-1]["messages"], ensure_ascii=False)

    assert "Marta Gil" in await remembered()
    async with runtime.work() as work:
        await work.db.execute(update(Employee).where(Employee.id == staff.marta.id).values(team_id=None))
    assert "Marta Gil" not in (told := await remembered()) and "salida 13:00" in told
    async with runtime.work() as work:
        await work.db.execute(delete(TeamManager))
    assert "García" not in (told := await remembered()) and "Descanso entre jornadas" in told


async def test_no_model_is_needed_and_patterns_stay_off_until_switched_on(runtime, company, people, api, worker):
    staff = await staffed(runtime, company)
    await people.change(staff.boss.actor, language="en")
    ana, boss = await api.acting_as(staff.ana.actor), await api.acting_as(staff.boss.actor)

    async def offered(client):
        assistants = (await client.graphql("{ assistants { name quickActions { id message } } }"))["assistants"]
        return next(one["quickActions"] for one in assistants if one["name"] == "timeclock")

    assert [len(await offered(client)) for client in (ana, boss, api)] == [4, 8, 4]
    assert "are off" in (await ask(boss, "Any absence patterns in my team?"))["answer"]
    switch = "mutation { timeclockSwitchPatterns(on: true) }"
    with pytest.raises(GraphQLFailure, match=r"timeclock\.manage"):
        await boss.graphql(switch)
    await api.graphql(switch)

    answers = {}
    for action in await offered(boss):
        turn = await ask(boss, action["message"], quick=action["id"])
        assert turn["direct"] and turn["sources"] == [{"kind": "timeclock", "number": 1}]
        answers[action["id"]] = turn["answer"]
    assert len(answers) == 9 and "**5 h** worked, of 5 h planned (100 %)" in answers["today"]
    assert "**⚠️ Not clocked in (1)**: Marta Gil (due at 07:00)" in answers["missing"]
    assert "Low: 5" in answers["patterns"] and "no score is a ground for a decision" in answers["patterns"]
    assert "**6 h** worked" in (await ask(boss, "how many hours did pedro work yesterday?"))["answer"]
    assert "Solo puedes ver tus propias horas" in (await ask(ana, "¿Quién no ha fichado hoy?"))["answer"]
    assert "Puedes preguntar" in (await ask(ana, "Dame una receta de paella"))["answer"]

    own = (await ana.graphql("{ timeclockPatterns { own { score signals { name } } } }"))["timeclockPatterns"]["own"]
    assert own["score"] == 0 and len(own["signals"]) == 4
    look = "mutation($id: ID) { timeclockLookAtPatterns(whom: {employeeId: $id}) { total } }"
    await boss.graphql(look, id=staff.ana.id)
    for client, target in ((ana, staff.pedro), (boss, staff.zoe)):
        with pytest.raises(GraphQLFailure) as refusal:
            await client.graphql(look, id=target.id)
        assert refusal.value.code == "not_found"
    async with runtime.work() as work:
        looks = select(AuditEntry.person_id, AuditEntry.target).where(AuditEntry.action == "timeclock_patterns.view")
        assert sorted(await work.db.execute(looks)) == [(staff.boss.actor.id, ""), (staff.boss.actor.id, "Ana Ruiz")]


async def test_results_for_a_thousand_people_fit_and_count_them_all(runtime, company):
    names = [f"Persona *{number}* de Apellido Bastante Largo" for number in range(1000)]
    own = {"organisation_id": company.admin.organisation_id}
    async with runtime.work() as work:
        rows = [{"name": name, "plain_name": folded(name), **own} for name in [*names[1:], "zed@example.net"]]
        ids = (await work.db.scalars(insert(Employee).returning(Employee.id), rows)).all()
    night = await company.employee("Noa Prat", account=False, hours=None, code="50123456Z")
    await company.employee("Eva Prat", account=False, hours=None, left_on=date(2020, 1, 1))
    await company.contract(night, "2020-01-01", hours="22:00-06:00", weekdays=[5])
    await company.worked(night, "2024-10-26", "22:00", "06:00")
    await company.clock(night, ("2024-10-23 22:00", "in"))

    async def run(tool, **arguments):
        async with runtime.work() as work:
            result = (await call_tool(work, company.admin, Call(tool, json.dumps(arguments), "chat"))).result
        assert len(json.dumps(result).encode()) < RESULT_BYTES and "cut" not in result and "@" not in str(result)
        return result

    week = {"from": "21/10/2024", "to": "2024-10-27"}
    team = await run("get_hours_summary", person="Todos", **week)
    assert (team["totals"]["people"], team["totals"]["people_without_contract"]) == (len(ids) + 1, len(ids))
    assert len(team["rows"]) + team["rows_left_out"] == 1001 and "15 de 1001" in team["summary"]
    assert team["rows"][1]["overtime"] == {"seconds": None, "text": "unknown"} and r"\*1\*" in team["summary"]
    assert (await run("check_compliance", team="all", **week))["totals"]["people"] == 1001
    assert (await run("get_team_status"))["totals"]["unknown"] == 1000

    one = await run("get_hours_summary", person="noa", team=None, period="custom", **week)
    for told in ("Al menos **9 h**", "cambio de hora", "Sin contar: 1 turno"):
        assert told in one["summary"]
    assert (await run("get_clockings", person="zed", period="ayer"))["about"] == "zed"
    assert (await run("get_clockings", person="noa", period="quincena"))["error"] == "invalid_input"
    assert "Eva Prat, Noa Prat. " in (await run("get_clockings", person="prat"))["message"]
    assert "Aún no tienes registro" in (await run("get_clockings"))["message"]
