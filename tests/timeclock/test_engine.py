"""What holds for any record, however broken."""

import time as host
from datetime import date, time, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from relevo.packs.timeclock import engine
from relevo.packs.timeclock.engine import HOUR, MINUTE, Contract, Leave, LedgerEntry, Record, Slot, Terms

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
# Across a month's end and a clock change.
FIRST, LAST = date(2026, 10, 12), date(2026, 11, 15)
START = 1791756000
NOW = START + 33 * 24 * HOUR
ZONES = st.sampled_from([ZoneInfo(name) for name in ("Europe/Madrid", "Atlantic/Canary", "Pacific/Auckland")])
DAYS = st.dates(FIRST, LAST)
SLOTS = st.lists(
    st.sampled_from([Slot(time(9), time(17), 1800), Slot(time(22), time(6)), Slot(time(0), time(4))]), max_size=1
)
TERMS = st.builds(
    Terms,
    ZONES,
    st.sampled_from([None, date(1980, 1, 1), date(2008, 10, 28), date(2012, 2, 29)]),
    st.lists(
        st.builds(
            Contract,
            st.just(date(2020, 1, 1)) | DAYS,
            st.none() | DAYS,
            st.sampled_from([8 * HOUR, 20 * HOUR, 40 * HOUR]),
            st.booleans(),
            pauses_are_work=st.booleans(),
            schedule=st.none() | st.dictionaries(st.integers(0, 6), SLOTS),
        ),
        max_size=2,
    ),
    st.dictionaries(DAYS, SLOTS, max_size=3),
    st.frozensets(DAYS, max_size=2),
    st.lists(st.builds(Leave, DAYS, DAYS), max_size=1),
    st.none()
    | st.lists(st.builds(LedgerEntry, DAYS, st.just(HOUR), st.sampled_from(["repaid", "emergency"])), max_size=3),
)


@st.composite
def records(draw, faults=True):
    """Shifts on a quarter-hour grid, so that instants coincide, with some clockings lost or doubled."""
    chance, events, at = draw(st.randoms(use_true_random=True)), [], START + 24 * HOUR
    while at < NOW - 48 * HOUR:
        at += chance.choice([0, 1, 8, 32, 48, 60, 64, 64, 64, 160]) * 15 * MINUTE
        for kind in ("in", *("pause_start", "pause_end") * chance.randrange(3)):
            events.append((at, kind))
            at += chance.randrange(1, 6 if kind == "pause_start" else 20) * 15 * MINUTE
        events.append((at, "out"))
    events = events[: max(n for n, (at, kind) in enumerate(events) if kind == "out" and at < NOW) + 1]
    if faults:
        events = [event for event in events if chance.random() > 0.03]
        events += [
            (chance.choice(events)[0] + chance.choice([0, 30, 900]), chance.choice(engine.KINDS)) for _ in range(3)
        ]
    return events


def everything(events, terms, first=FIRST, last=LAST, *bounds):
    record = Record(events, terms, NOW, *bounds)
    findings = engine.check(record, first, last)
    return engine.totals(record, first, last), findings, [each.text("es") for each in findings]


@seeded
@given(records(), TERMS, st.integers(0, (LAST - FIRST).days - 1))
def test_totals_add_up_across_any_split(events, terms, days):
    def part(first, last):
        since, until = engine.reach(first, last, terms.zone, year=False)
        read = [event for event in events if since <= event[0] < until]
        return engine.totals(Record(read, terms, NOW, since, until), first, last)

    cut = FIRST + timedelta(days)
    whole, parts = part(FIRST, LAST), [part(FIRST, cut), part(cut + timedelta(1), LAST)]
    for name in ("worked", "paused", "night", "expected", "overtime", "complementary", "emergency"):
        figures = [getattr(each, f"{name}_seconds") for each in parts]
        assert getattr(whole, f"{name}_seconds") == (None if None in figures else sum(figures))
    assert whole.shifts == parts[0].shifts + parts[1].shifts


@seeded
@given(records(), TERMS, st.randoms(use_true_random=True))
def test_the_order_of_rows_and_their_repeats_change_nothing(events, terms, chance):
    shuffled = events + chance.sample(events, 5)
    chance.shuffle(shuffled)
    assert everything(shuffled, terms) == everything(events, terms)


def test_the_hosts_zone_changes_nothing(monkeypatch):
    @settings(seeded, max_examples=20)
    @given(records(), TERMS)
    def same_everywhere(events, terms):
        results = []
        for zone in ("UTC", "America/Los_Angeles", "Pacific/Kiritimati"):
            monkeypatch.setenv("TZ", zone)
            host.tzset()
            engine.localtime._marks.cache_clear()
            results.append(everything(events, terms))
        assert results[0] == results[1] == results[2]

    try:
        same_everywhere()
    finally:
        monkeypatch.undo()
        host.tzset()


@seeded
@given(records(faults=False), ZONES)
def test_totals_equal_a_count_of_quarter_hours(events, zone):
    changes = {at: kind in ("in", "pause_end") for at, kind in events}
    working, worked, night = False, 0, 0
    for at in range(START, NOW, 15 * MINUTE):
        working = changes.get(at, working)
        worked += working
        night += working and not 6 <= engine.local(at, zone).hour < 22
    total = engine.totals(Record(events, Terms(zone), NOW), FIRST, LAST)
    assert (total.worked_seconds, total.night_seconds, total.incomplete) == (worked * 900, night * 900, 0)


@seeded
@given(records(), TERMS, DAYS)
def test_reading_as_far_as_the_reach_gives_the_whole_records_findings(events, terms, day):
    since, until = engine.reach(day, day, terms.zone)
    read = [event for event in events if since <= event[0] < until]
    near, whole = everything(read, terms, day, day, since, until)[1], everything(events, terms, day, day)[1]
    # A run of work with no weekly rest may go on past what was read, so its last date may differ.
    assert [(each.status, each.cause) for each in near] == [(each.status, each.cause) for each in whole]
