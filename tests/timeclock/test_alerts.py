"""What a person is told unasked, and the patterns in absences."""

from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select, update

from infra.temporal import Queue
from relevo.identity.tables import Organisation
from relevo.notices.service import notify
from relevo.notices.tables import Notice
from relevo.packs.timeclock.absences.rules import DueDay, due_days, pattern_of
from relevo.packs.timeclock.absences.service import switch_patterns
from relevo.packs.timeclock.alerts.opening import opening_for
from relevo.packs.timeclock.alerts.push import push_batch
from relevo.packs.timeclock.alerts.rules import alerts_of, push_due
from relevo.packs.timeclock.engine import HOUR, Contract, Leave, Record, Slot, Terms, days_between
from relevo.packs.timeclock.insights.attendance import attendance_of
from relevo.packs.timeclock.insights.wording import Voice
from tests.support.company import MADRID
from tests.support.push import push_service  # noqa: F401

MONDAY = date(2026, 3, 2)
DAYS, NIGHTS = Slot(time(9), time(17)), Slot(time(22), time(6))
EN = Voice("en")
WEEK_OF_NINES = " ".join(f"{day}:08:00 {day}:17:00" for day in range(4))


def at(moment):
    """`1:09:30` is Tuesday at half past nine."""
    day, _, clock = moment.partition(":")
    return datetime.combine(MONDAY + timedelta(int(day)), time.fromisoformat(clock), MADRID)


def record(clockings, now, slot=DAYS, **terms):
    """`clockings` go in and out by turns."""
    events = [(int(at(one).timestamp()), ("in", "out")[n % 2]) for n, one in enumerate(clockings.split())]
    contract = Contract(date(2025, 1, 1), None, 40 * HOUR, schedule=slot and {day: [slot] for day in range(5)})
    return Record(events, Terms(MADRID, contracts=[contract], **terms), int(at(now).timestamp()))


@pytest.mark.parametrize(
    ("clockings", "now", "slot", "presence", "kinds", "push"),
    [
        ("", "0:08:59", DAYS, "due_later", [], None),
        ("", "0:09:10", DAYS, "missing", ["clocking"], None),
        ("", "0:09:15", DAYS, "missing", ["clocking"], "reminder"),
        ("", "5:09:15", DAYS, "off", [], None),
        ("0:09:00", "0:12:00", DAYS, "working", [], None),
        ("0:09:00", "0:15:01", DAYS, "working", ["break"], None),
        ("0:09:00", "1:08:00", DAYS, "due_later", ["clocking"], None),
        ("0:09:00 0:13:00 0:13:30 0:17:05", "0:17:15", DAYS, "finished", [], "summary"),
        ("0:09:00 0:13:00 0:13:30 0:17:05", "0:23:00", DAYS, "finished", [], None),
        ("0:08:00 0:13:00 0:13:30", "0:17:45", DAYS, "working", ["long_day"], "overtime"),
        ("0:17:00 0:22:00 1:09:00", "1:10:00", DAYS, "working", ["rest"], None),
        (f"{WEEK_OF_NINES} 4:09:00", "4:10:00", DAYS, "working", ["week"], None),
        (f"{WEEK_OF_NINES} 4:09:00", "4:14:00", DAYS, "working", ["week"], None),
        (WEEK_OF_NINES.replace("08:", "09:") + " 4:09:00", "4:14:00", DAYS, "working", [], None),
        ("", "0:09:15", NIGHTS, "due_later", [], None),
        ("", "1:00:05", NIGHTS, "missing", ["clocking"], "reminder"),
        ("4:22:00 5:02:00 5:02:30 5:06:00", "5:06:20", NIGHTS, "off", [], "summary"),
        ("", "0:11:20", None, "unknown", [], "reminder"),
        ("", "6:11:20", None, "off", [], None),
    ],
)
def test_a_day_as_it_goes(clockings, now, slot, presence, kinds, push):
    one = record(clockings, now, slot)
    assert attendance_of(one).presence == presence
    assert [alert.kind for alert in alerts_of(one, EN)] == kinds
    assert (push_due(one) or (None, None))[1] == push


@pytest.mark.parametrize("terms", [{"leave": [Leave(MONDAY, MONDAY)]}, {"holidays": {MONDAY}}, {"rota": {MONDAY: []}}])
def test_a_day_off_is_left_in_peace(terms):
    one = record("", "0:09:30", **terms)
    assert (alerts_of(one, EN), push_due(one)) == ([], None)


def pattern(absent=lambda day: False, late=lambda day: 0, **terms):
    days = [day for day in range(-91, 0) if day % 7 < 5 and not absent(day)]
    clockings = " ".join(f"{day}:09:{late(day):02} {day}:17:00" for day in days)
    return pattern_of(due_days(record(clockings, "0:08:00", **terms)), MONDAY, EN)


def points(found):
    return [signal.points for signal in found.signals]


def test_each_signal_is_found_alone_and_leave_counts_for_nothing():
    assert (pattern().score, pattern().level) == (0, "low")
    fridays = pattern(lambda day: day % 14 == 4 and day < -10)
    assert points(fridays) == [28, 0, 0, 0]
    assert fridays.signals[0].explanation == "No clockings on 5 of 13 Fridays (38 %), against 0 % on other days."
    week_away = pattern(lambda day: day >= -7)
    assert (points(week_away), week_away.level) == ([0, 25, 20, 0], "medium")
    assert points(pattern(late=lambda day: 8 * (day >= -30))) == [0, 0, 0, 16]
    assert pattern(late=lambda day: 20).score == 0
    on_leave = pattern(lambda day: day >= -7, leave=[Leave(MONDAY - timedelta(7), date.max)])
    assert (on_leave.score, on_leave.absent_days) == (0, 0)
    assert (pattern(lambda day: day < -14).score, pattern(lambda day: True).level) == (None, "unknown")


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 7200)), max_size=90))
def test_a_score_stays_between_0_and_95(days):
    due = [DueDay(MONDAY - timedelta(len(days) - n), *day) for n, day in enumerate(days)]
    found = pattern_of(due, MONDAY, Voice("es"))
    assert found.score is None if len(days) < 20 else 0 <= found.score <= 95


async def test_the_opening_and_the_push(runtime, company, api, worker, push_service):  # noqa: F811
    ana = await company.employee("Ana Ruiz")
    await company.employee("Luis Sanz")
    worked = [day for day in days_between(MONDAY - timedelta(91), MONDAY - timedelta(8)) if day.weekday() < 5]
    await company.clock(
        ana, *((f"{day} {c}", kind) for day in worked for c, kind in (("09:00", "in"), ("15:00", "out")))
    )
    await company.worked(ana, MONDAY, "09:00", "14:00")
    async with runtime.work() as work:
        await work.db.execute(update(Organisation).values(allowed_hosts=["127.0.0.1"]))
        await notify(work, company.admin.organisation_id, [ana.actor.id], "hello", "Hola", "Hola")
        before = await opening_for(work, ana.actor, at("1:09:30"))
        await switch_patterns(work, company.admin, on=True)
        after = await opening_for(work, ana.actor, at("1:09:30"))
        assert await opening_for(work, company.admin, at("1:09:30")) is None
    assert (before.today_seconds, before.week.worked_seconds, before.week.expected_seconds) == (0, 5 * HOUR, 40 * HOUR)
    assert [alert.text for alert in before.alerts] == [
        "Entrabas a las 09:00 y no has fichado.",
        "Tienes 1 aviso sin leer.",
    ]
    assert [alert.kind for alert in after.alerts] == ["clocking", "unread", "pattern"]

    phone = await push_service.subscribed(await api.acting_as(ana.actor))
    for moment in ("0:12:00", "0:17:15", "0:17:30", "1:09:15", "1:09:30", "1:17:30", "5:09:15"):
        assert await push_batch(runtime, 0, at(moment)) is None
    bodies = {(await phone.receive())[0]["body"] for _ in range(2)}
    assert bodies == {"Ya tienes el resumen de tu jornada.", "Echa un vistazo a tus fichajes de hoy."}
    async with runtime.work() as work:
        sent = await work.db.execute(select(Notice.person_id, Notice.key).where(~Notice.in_inbox).order_by(Notice.key))
        assert sent.all() == [(ana.actor.id, f"timeclock-day:2026-03-0{day}") for day in (2, 3)]
    temporal, queue = await runtime.temporal(), Queue.BACKGROUND.of(runtime.settings)
    await temporal.execute_workflow("PushDailyHours", id=f"{queue}-push", task_queue=queue)
