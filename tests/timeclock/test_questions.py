"""Reading a typed question with no model."""

from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.errors import Invalid
from relevo.packs.timeclock.assistant.assistant import TOOLS
from relevo.packs.timeclock.assistant.quick_actions import OWN, PATTERNS, TEAM
from relevo.packs.timeclock.assistant.routing import lookup_for, otherwise
from relevo.packs.timeclock.insights.periods import read_period
from relevo.packs.timeclock.insights.scope import Person, Staff

TODAY = date(2026, 3, 11)
SHAPES = {tool.name: tool.input for tool in TOOLS}
ME, ALL = Person(), Staff()
HOURS, STATUS, RULES = "get_hours_summary", "get_team_status", "check_compliance"
CLOCKINGS, PLACES, WEEKS = "get_clockings", "get_geofence_violations", "get_weekly_summaries"


@pytest.mark.parametrize(
    ("question", "tool", "whom", "first", "more"),
    [
        ("¿Cuántas horas llevo esta semana?", HOURS, ME, "03-09", {}),
        ("¿He fichado fuera de la oficina algún día?", PLACES, ME, None, {}),
        ("¿Cumplo la normativa esta semana?", RULES, ME, "03-09", {}),
        ("¿Quién no ha fichado hoy?", STATUS, ALL, None, {"only_missing": True}),
        ("Dame un resumen de horas del equipo esta semana", HOURS, ALL, "03-09", {}),
        ("¿Alguien está haciendo demasiadas horas extra?", HOURS, ALL, "03-01", {"show": "overtime"}),
        ("How many hours have I worked this week?", HOURS, ME, "03-09", {}),
        ("Did I ever clock in outside the office?", PLACES, ME, None, {}),
        ("Am I compliant with the rules this week?", RULES, ME, "03-09", {}),
        ("Who hasn’t clocked in today?", STATUS, ALL, None, {"only_missing": True}),
        ("Give me a summary of my team's hours last week", HOURS, ALL, "03-02", {}),
        ("Is anyone doing too much overtime?", HOURS, ALL, "03-01", {"show": "overtime"}),
        ("CUANTAS HORAS HICE EL MES PASADO", HOURS, ME, "02-01", {}),
        ("cuantas horas lleva pedro garcia este mes", HOURS, Person("pedro garcia"), "03-01", {}),
        ("¿Cuántas horas extra hizo María de la Torre en febrero?", HOURS, Person("María Torre"), "02-01", None),
        ("Pedro's hours last month", HOURS, Person("Pedro"), "02-01", {}),
        ("horas de E-7 ayer", HOURS, Person("E-7"), "03-10", {}),
        ("¿Cuántas horas lleva Julio Sanz esta semana?", HOURS, Person("Julio Sanz"), "03-09", {}),
        ("Horas de Julio esta semana", HOURS, Person("Julio"), "03-09", {}),
        ("My hours in May", HOURS, ME, "05-01", {}),
        ("Oye, cuántas horas lleva Ana", HOURS, Person("Ana"), None, {}),
        ("Calcula las horas de hoy", HOURS, ME, "03-11", {}),
        ("tengo que revisar las horas de pedro", HOURS, Person("pedro"), None, {}),
        ("Can I see Pedro's hours?", HOURS, Person("Pedro"), None, {}),
        ("¿Ana está de vacaciones?", STATUS, Person("Ana"), None, {}),
        ("¿Quiénes están de baja?", STATUS, ALL, None, {"only_missing": True}),
        ("Horas de Ana Domingo", HOURS, Person("Ana Domingo"), None, {}),
        ("¿A qué hora entré el lunes?", CLOCKINGS, ME, "03-09", {}),
        ("Mis fichajes del 2 al 6 de marzo", CLOCKINGS, ME, "03-02", {}),
        ("¿Ha fichado Ana hoy?", CLOCKINGS, Person("Ana"), "03-11", {}),
        ("¿Está trabajando Luis?", STATUS, Person("Luis"), None, {}),
        ("¿Quién está de vacaciones?", STATUS, ALL, None, {"only_missing": True}),
        ("¿Quién está trabajando ahora en el equipo de almacén?", STATUS, Staff("almacen"), None, {}),
        ("¿Quién faltó ayer?", RULES, ALL, "03-10", {"rule": "incomplete_record"}),
        ("¿Quién no fichó ayer?", RULES, ALL, "03-10", {"rule": "incomplete_record"}),
        ("¿Me olvidé de fichar algún día este mes?", RULES, ME, "03-01", {"rule": "incomplete_record"}),
        ("¿Cuántas horas me faltan?", HOURS, ME, None, {}),
        ("Hours of the warehouse team since 2026-03-03", HOURS, Staff("warehouse"), "03-03", {}),
        ("¿Cumplimos la ley este año?", RULES, ALL, "01-01", {}),
        ("¿Cómo han sido mis últimas semanas?", WEEKS, ME, None, {}),
        ("¿Cómo van las horas del equipo?", HOURS, ALL, None, {}),
    ],
)
def test_a_question_finds_its_tool_its_people_and_its_period(question, tool, whom, first, more):
    name, arguments = lookup_for(question)
    asked = SHAPES[name].model_validate(arguments, extra="forbid")
    assert (name, asked.whom) == (tool, whom)
    assert (f"{read_period(asked.period, TODAY)[0]:%m-%d}" if asked.period else None) == first
    assert more in (None, {key: value for key, value in arguments.items() if key not in ("person", "team", "period")})


@pytest.mark.parametrize(
    "question",
    [
        "¿Cuántas horas extra permite la ley al año?",
        "¿Cuál es el descanso mínimo entre jornadas?",
        "¿Cuántas horas puedo trabajar a la semana?",
        "¿Cómo corrijo un fichaje?",
        "What does the law say about night work?",
        "What is the maximum number of hours a week?",
        "¿Quién ganó la liga?",
        "hola",
    ],
)
def test_a_question_about_nobodys_record_is_not_answered_with_one(question):
    assert lookup_for(question) == otherwise(question)


@pytest.mark.parametrize("ready", [*OWN, *TEAM, PATTERNS])
def test_a_quick_action_typed_by_hand_does_the_same(ready):
    expected = SHAPES[ready.tool].model_validate(ready.arguments)
    for question in (ready.en, ready.es):
        tool, arguments = lookup_for(question)
        asked = SHAPES[tool].model_validate(arguments)
        assert (tool, asked.whom, getattr(asked, "show", 0)) == (
            ready.tool,
            expected.whom,
            getattr(expected, "show", 0),
        )
        assert read_period(asked.when("week"), TODAY) == read_period(expected.when("week"), TODAY)


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("last_week", "2026-03-02", "2026-03-08"),
        ("Este Mes", "2026-03-01", "2026-03-31"),
        ("el año pasado", "2025-01-01", "2025-12-31"),
        ("abril", "2025-04-01", "2025-04-30"),
        ("February 2024", "2024-02-01", "2024-02-29"),
        ("2025-11", "2025-11-01", "2025-11-30"),
        ("últimos 30 días", "2026-02-10", "2026-03-11"),
        ("hace dos semanas", "2026-02-23", "2026-03-01"),
        ("3 months ago", "2025-12-01", "2025-12-31"),
        ("next week", "2026-03-16", "2026-03-22"),
        ("del lunes al miércoles", "2026-03-09", "2026-03-11"),
        ("desde el 2 de marzo hasta ayer", "2026-03-02", "2026-03-10"),
        ("viernes", "2026-03-06", "2026-03-06"),
        ("lunes de la semana pasada", "2026-03-02", "2026-03-02"),
        ("del 1 al 15 de marzo", "2026-03-01", "2026-03-15"),
        ("del 20 de diciembre al 10 de enero", "2025-12-20", "2026-01-10"),
        ("de enero a febrero", "2026-01-01", "2026-02-28"),
        ("March 3rd to March 20th", "2026-03-03", "2026-03-20"),
        ("05/03/26", "2026-03-05", "2026-03-05"),
        ("2026-03-05T00:00:00 to 2026-03-06T23:59:59", "2026-03-05", "2026-03-06"),
        ("desde el 2/3", "2026-03-02", "2026-03-11"),
    ],
)
def test_periods(words, first, last):
    assert tuple(map(str, read_period(words, TODAY))) == (first, last)


@pytest.mark.parametrize(
    "words",
    ["", "30/02/2026", "2026-03-09 to 2026-03-01", "2020-01-01 to 2026-01-01", "este trimestre", "soon"],
)
def test_what_is_no_period_is_refused(words):
    with pytest.raises(Invalid):
        read_period(words, TODAY)


PIECES = "horas de Ana equipo quién no ha fichado el 0 31 99/99 2026 marzo al desde últimos días 's ¿ extra May"


@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=300), max_size=12).map(" ".join))
def test_any_question_gives_arguments_that_its_tool_takes(question):
    tool, arguments = lookup_for(question)
    asked = SHAPES[tool].model_validate(arguments, extra="forbid")
    with suppress(Invalid):
        first, last = read_period(getattr(asked, "period", ""), TODAY)
        assert first <= last
