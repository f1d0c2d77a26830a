"""The working-time engine and the reader of clockings, on a year of invented shifts. It needs no services."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from datetime import time as clock
from pathlib import Path
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

from bench.harness import Bench
from relevo.packs.timeclock import engine
from relevo.packs.timeclock.engine import HOUR, MINUTE, Contract, Event, Record, Slot, Terms

ZONE = ZoneInfo("Europe/Madrid")
FIRST, LAST = date(2025, 1, 1), date(2025, 12, 31)
NOW = engine.midnight(date(2026, 1, 20), ZONE)


def worker(number: int) -> tuple[Terms, list[Event]]:
    """One in ten works nights, one part time and one is under 18. One clocking in 500 is forgotten."""
    chance, sort = Random(number), number % 10
    start, hours = clock(22 if sort == 0 else 9), 5 if sort == 1 else 8
    slot = Slot(start, clock((start.hour + hours) % 24, 30), 30 * MINUTE)
    contract = Contract(FIRST, None, 5 * hours * HOUR, sort == 1, schedule=dict.fromkeys(range(5), (slot,)))
    events: list[Event] = []
    for day in engine.days_between(FIRST, LAST):
        if day.weekday() < 5:
            begin, end = (edge + chance.randrange(-400, 400) for edge in slot.span(day, ZONE))
            pause = begin + 3 * HOUR + chance.randrange(600)
            events += [(begin, "in"), (pause, "pause_start"), (pause + 30 * MINUTE, "pause_end"), (end, "out")]
    terms = Terms(ZONE, date(2008 if sort == 2 else 1985, 6, 1), [contract], ledger=[])
    return terms, [event for event in events if chance.random() > 0.002]


async def measure(bench: Bench, people: int = 1000) -> dict[str, Any]:
    staff = [worker(number) for number in range(people)]
    began = time.process_time()
    findings = sum(len(engine.check(Record(events, terms, NOW), FIRST, LAST)) for terms, events in staff)
    year = time.process_time() - began
    return {
        "clockings": sum(len(events) for _, events in staff),
        "findings": findings,
        "year_cpu_s": round(year, 2),
        "week_ms": _week_ms(staff[:200], year=False),
        "week_with_the_years_overtime_ms": _week_ms(staff[:200], year=True),
        "check_command": _command(staff),
        "check_command_one_person": _command(staff[:1]),
    }


def _week_ms(staff: list[tuple[Terms, list[Event]]], *, year: bool) -> float:
    monday = date(2025, 12, 8)
    sunday, taken = monday + timedelta(days=6), []
    since, until = engine.reach(monday, sunday, ZONE, year=year)
    for terms, events in staff:
        read = [event for event in events if since <= event[0] < until]
        began = time.process_time()
        record = Record(read, terms, NOW, since, until)
        engine.totals(record, monday, sunday)
        engine.check(record, monday, sunday)
        taken.append(time.process_time() - began)
    return round(statistics.median(taken) * 1000, 2)


def _command(staff: list[tuple[Terms, list[Event]]]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "clockings.csv")
        with file.open("w") as out:
            out.write("employee,time,type\n")
            for number, (_, events) in enumerate(staff):
                out.writelines(f"Person {number},{engine.local(at, ZONE).isoformat()},{kind}\n" for at, kind in events)
        before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        command = [str(Path(sys.executable).with_name("relevo")), "timeclock", "check", str(file), "--json"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        wall, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {"wall_s": round(wall, 2), "cpu_s": round(cpu, 2)}
