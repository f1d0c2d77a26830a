"""Schedules, conditions, templates and definitions. Nothing here needs a service."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relevo.agents.definition import SMALLEST, read_definition, refusal
from relevo.agents.expressions import Values, holds, read_condition, rendered
from relevo.agents.scheduling import next_runs
from relevo.agents.timetable import read_timetable
from relevo.agents.vetting import problems_with
from relevo.guard.calculator import CALCULATE
from relevo.search.tools import SEARCH
from relevo.sqltools.files import read_file
from relevo.sqltools.problems import BadDefinition, Mistake

FRIDAY = datetime(2027, 1, 1, 12, tzinfo=UTC)
ZONES = ["Europe/Madrid", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Asia/Kolkata"]


def shown(schedule, after=FRIDAY, zone="Europe/Madrid", count=3):
    return ", ".join(f"{due.astimezone(ZoneInfo(zone)):%m-%d %H:%M}" for due in next_runs(schedule, zone, after, count))


@pytest.mark.parametrize(
    ("spellings", "runs"),
    [
        ("daily 08:00|Every day at 8am|todos los días a las 8:00|0 8 * * *", "01-02 08:00, 01-03 08:00, 01-04 08:00"),
        ("weekdays 8:00, 16:30|lunes a viernes 08.00 y 4:30 pm", "01-01 16:30, 01-04 08:00, 01-04 16:30"),
        ("Mon, Thu 09:00|mondays and thursdays at 9 am|cron: 0 9 * * MON,4", "01-04 09:00, 01-07 09:00, 01-11 09:00"),
        ("sat-sun 12 am|weekends 00:00|0 0 * * 6-7", "01-02 00:00, 01-03 00:00, 01-09 00:00"),
        ("monthly 1, 15 07:00|0 7 1,15 * *", "01-15 07:00, 02-01 07:00, 02-15 07:00"),
        ("0 7 5 * mon", "01-04 07:00, 01-05 07:00, 01-11 07:00"),
        ("every 15 minutes|cada 15 min|*/15 * * * *", "01-01 13:15, 01-01 13:30, 01-01 13:45"),
        ("hourly|every hour|every 60m", "01-01 14:00, 01-01 15:00, 01-01 16:00"),
    ],
)
def test_schedules_as_people_write_them(spellings, runs):
    assert {shown(spelling) for spelling in spellings.split("|")} == {runs}


@pytest.mark.parametrize(
    ("schedule", "why"),
    [
        ("daily", "not a schedule"),
        ("daily 25:00", "not a schedule"),
        ("every 2 days 08:00", "not a schedule"),
        ("monthly 31 08:00", "up to 28"),
        ("*/0 * * * *", "not a schedule"),
        ("* * * * *", "5 minutes apart"),
        ("daily 23:58, 00:01", "5 minutes apart"),
        ("every 1 minute", "5 minutes to 24 hours"),
        ("0 8 30 2 *", "No such day"),
    ],
)
def test_a_bad_schedule_says_why(schedule, why):
    with pytest.raises(Mistake, match=why):
        read_timetable(schedule)


@settings(max_examples=40)
@given(st.sampled_from(ZONES), st.sampled_from([0, 1, 2, 3, 23]), st.sampled_from([0, 15, 59]))
def test_a_daily_time_comes_once_each_day_of_a_year_with_clock_changes(zone, hour, minute):
    start = datetime(2026, 12, 31, 23, 59, 30, tzinfo=ZoneInfo(zone))
    runs = next_runs(f"daily {hour}:{minute:02}", zone, start, 365)
    assert [due.astimezone(ZoneInfo(zone)).date() for due in runs] == [
        date(2027, 1, 1) + timedelta(n) for n in range(365)
    ]


@given(st.text("0123456789*/,-: adilymon", max_size=16))
def test_any_text_is_a_schedule_that_comes_or_a_mistake(text):
    with suppress(Mistake):
        assert next_runs(text, "UTC", FRIDAY, 1)[0] > FRIDAY


SALES = {
    "row_count": 30,
    "totals": {"amount": "9007199254740993.10", "mean": 2.5, "none": None},
    "columns": [{"name": "who", "label": "Cliente", "kind": "text"}, {"name": "on", "label": "Día", "kind": "date"}],
    "rows": [{"who": "Bar {row_count}\nPérez", "on": "2027-01-01"}],
    "cut": {"rows": {"of": 30, "shown": 1}},
}
VALUES = Values([("stock", {"row_count": 0, "rows": []}), ("sales", SALES)], date(2027, 1, 3))


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("row_count > 4", True),
        ("stock.row_count>0", False),
        ("row_count > {stock.row_count}", True),
        ("totals.amount > 9007199254740993.09", True),
        ("totals.mean == 2.50", True),
        ("totals.none < 1", False),
        ("rows.0.who contains PEREZ", True),
        ("rows.0.on >= today-2", True),
        ("rows.0.on > today-2", False),
        ("stock.rows is empty", True),
        ("rows.7.who is not empty", False),
    ],
)
def test_conditions(condition, expected):
    assert holds(read_condition(condition), VALUES) is expected


@pytest.mark.parametrize(
    "condition",
    [
        "rows",
        "row_count > 1,5",
        "row_count > 1.000",
        "row_count > 0 and x < 1",
        "rows > 0",
        "row_count = none",
        "row_count > many",
        "rows.0.who > 3",
    ],
)
def test_a_doubtful_condition_is_refused(condition):
    with pytest.raises(Mistake):
        holds(read_condition(condition), VALUES)


def test_a_value_stays_text_and_a_short_list_says_so():
    assert rendered("{{ row_count }} {today-2} {totals.none}\n{ rows }", VALUES) == (
        "30 2027-01-01 —\nCliente · Día\n- Bar {row_count} Pérez · 2027-01-01\n(1 of 30)"
    )
    summary = Values([("hours", {"summary": "**Ana\\_B**: 7 h [#day-1].\n- One"})], date(2027, 1, 3))
    assert rendered("{summary}", summary) == "Ana_B: 7 h.\n- One"


def read(text):
    return read_definition(read_file(text, SMALLEST)[0])


def test_a_file_as_people_type_it_gives_the_clean_one():
    clean = read("name: a\ninstruction: Mira.\ntools: [search, fetch]\ntime_zone: Europe/Madrid")
    typed = (
        "Name: a\r\n\r\nInstructions: |\r\n  Mira.\r\nTools: search, fetch\r\nTime zone: europe/madrid\r\nsteps:\r\n"
    )
    assert read(typed.encode("utf-16")) == clean == read_definition(clean.written())


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("name: a\ntools: [search]", "an instruction for the model, fixed steps, or both"),
        ("name: a\ninstruction: x\nshedule: daily 8:00", "Did you mean schedule"),
        ("name: a\ninstruction: x\nlimits: {minutes: 500}", "limits.minutes: Write at most 120"),
        ("name: a\nsteps: [{call: search, notify: x}]", "either call, or notify"),
        ("name: a\ninstruction: x\ntools: [serch]", "Did you mean search"),
        ("name: a\nsteps: [{notify: '{results}'}]", "No call comes before"),
        ("name: a\nsteps: [{call: search, with: {query: x}}]", "Nobody would ever be told"),
        ("name: a\nsteps: [search]", "steps #1, arguments: The arguments are not valid: query"),
        ("name: a\nsteps: [{call: search, with: {query: x}}, {if: result is empty}]", "Did you mean results"),
        ("name: a\nsteps: [{call: search, with: {query: x}}, {notify: '{results.title}'}]", "rows.0.title"),
        ("name: a\nsteps: [{call: search, with: {query: x}}, {notify: '{results.0.titel}'}]", "Did you mean title"),
    ],
)
def test_a_bad_definition_says_where_and_why(text, why):
    with pytest.raises(BadDefinition, match=why):
        raise refusal(problems_with(read(text), {"search": SEARCH, "calculate": CALCULATE}))
