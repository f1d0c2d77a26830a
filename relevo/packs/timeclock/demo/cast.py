"""Who works at the demo's company, and how each one's days go. The same person and day always give the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from random import Random
from zoneinfo import ZoneInfo

from relevo.packs.timeclock.engine import HOUR, MINUTE, Event, Slot

STORE, DELIVERY, OFFICE = "Almacén", "Reparto", "Oficina"
SPLIT = "09:00-14:00 15:30-18:30"
MORNING = "07:00-15:30 (30)"


@dataclass(frozen=True)
class Part:
    code: str
    name: str
    team: str
    hours: str
    age: int
    weekdays: range = range(5)
    part_time: bool = False
    # Minutes that they stay on, on about half of their days.
    stays: int = 0
    # Each of these happens on one day in that many. The number is no multiple of 7, so the weekday varies.
    skips_break: int = 0
    works_late: int = 0
    forgets: int = 0
    clocks_away: int = 0
    misses_monday: int = 0


# The demo's administrator plays this part, under their own name.
ADMINISTRATOR = Part("D-01", "", OFFICE, SPLIT, 44, stays=15, clocks_away=9)
CAST = (
    ADMINISTRATOR,
    Part("D-02", "Marta Olmedo Sanz", OFFICE, SPLIT, 38),
    Part("D-03", "Íñigo Barrena Lasa", OFFICE, "08:00-16:30 (30)", 51, clocks_away=4),
    Part("D-04", "Lucía Ferrán Mota", OFFICE, "09:00-13:00", 29, part_time=True, stays=40),
    Part("D-05", "Tomás Quiroga Peña", STORE, MORNING, 46, stays=55),
    Part("D-06", "Nerea Albizu Roca", STORE, MORNING, 33, weekdays=range(1, 6)),
    Part("D-07", "Samir Haddad Ortiz", STORE, "22:00-06:00 (30)", 41),
    Part("D-08", "Hugo Cifuentes Mir", STORE, "08:00-14:30 (30)", 17, part_time=True, skips_break=26),
    Part("D-09", "Rocío Tejada Gil", STORE, "14:00-22:30 (30)", 27, misses_monday=3),
    Part("D-10", "Andrés Valcárcel Rey", DELIVERY, MORNING, 55, works_late=11, skips_break=13),
    Part("D-11", "Paula Escrivá Soler", DELIVERY, MORNING, 31, weekdays=range(1, 6), forgets=23),
    Part("D-12", "Óscar Maidana Cruz", DELIVERY, "08:00-13:30", 22, weekdays=range(4, 7), part_time=True),
)
HOLIDAYS = {
    (1, 1): "Año Nuevo",
    (1, 6): "Reyes",
    (5, 1): "Fiesta del Trabajo",
    (8, 15): "Asunción",
    (10, 12): "Fiesta Nacional",
    (11, 1): "Todos los Santos",
    (12, 6): "Día de la Constitución",
    (12, 8): "Inmaculada Concepción",
    (12, 25): "Navidad",
}


def falls_on(day: date, every: int) -> bool:
    return bool(every) and day.toordinal() % every == 0


def day_of_work(part: Part, day: date, slots: Sequence[Slot], zone: ZoneInfo) -> list[Event]:
    chance = Random(f"{part.code} {day}")
    if day.weekday() == 0 and part.misses_monday and chance.randrange(part.misses_monday) == 0:
        return []
    events: list[Event] = []
    for slot in slots:
        late = chance.randint(-6 * MINUTE, 4 * MINUTE)
        start, end = (at + late for at in slot.span(day, zone))
        events.append((start, "in"))
        if slot.pause_seconds and falls_on(day, part.skips_break):
            end -= slot.pause_seconds
        elif slot.pause_seconds:
            pause = start + 3 * HOUR + chance.randint(0, HOUR)
            events += [(pause, "pause_start"), (pause + slot.pause_seconds + chance.randint(0, 20), "pause_end")]
        events.append((end, "out"))
    if falls_on(day, part.works_late):
        events[-1] = events[-1][0] + 5 * HOUR, "out"
    elif part.stays and chance.random() < 0.5:
        events[-1] = events[-1][0] + part.stays * MINUTE, "out"
    return events[:-1] if falls_on(day, part.forgets) else events
