"""A day's expected hours, as people type them: `09:00-14:00 16:00-19:00`, or `08:00-16:30 (30)` with a break."""

import re
from collections.abc import Iterable, Mapping
from datetime import time
from itertools import pairwise

from infra.errors import Invalid
from infra.text import folded
from relevo.packs.timeclock.engine import MINUTE, Slot

DAY = 24 * 60
MAX_STRETCHES = 6
LONGEST_SPLIT_DAY = 18 * 60

_CLOCK = r"(\d{1,2})(?:[:.h]?([0-5]\d))? ?h?"
_STRETCH = re.compile(
    rf"(?<!\d)(?:de )?{_CLOCK} ?(?:[-\u2010-\u2015]|a|to) ?{_CLOCK}(?!\d)(?: ?\((\d{{1,3}})(?: ?min)?\))?"
)
_BETWEEN = re.compile(r"([ ,;/+&]|y|and)*")


def read_hours(text: str) -> list[dict[str, int]]:
    """In minutes from the day's midnight. Only the last stretch may end on the next day."""
    plain = folded(text[:201])
    found = _STRETCH.findall(plain)
    stretches, readable = [], len(text) <= 200 and len(found) <= MAX_STRETCHES
    for start_hour, start_minute, end_hour, end_minute, pause in found:
        start, end = int(start_hour) * 60 + int(start_minute or 0), int(end_hour) * 60 + int(end_minute or 0)
        readable = readable and start < DAY and end <= DAY
        stretches.append({"start": start, "end": end + DAY * (end <= start)} | ({"pause": int(pause)} if pause else {}))
    if not readable or not _BETWEEN.fullmatch(_STRETCH.sub("", plain)):
        raise Invalid(
            f"“{text[:60]}” can't be read as hours. Write them like 09:00-14:00 16:00-19:00.",
            es=f"«{text[:60]}» no se entiende como horario. Escríbelo como 09:00-14:00 16:00-19:00.",
        )
    # "9-5" is likelier to mean the afternoon than a shift of twenty hours. One of exactly a day is an on-call shift.
    span = stretches[-1]["end"] - stretches[0]["start"] if stretches else 0
    if any(a["end"] > b["start"] for a, b in pairwise(stretches)) or (span > LONGEST_SPLIT_DAY and span != DAY):
        raise Invalid(
            f"In “{text[:60]}” the hours overlap, or span over 18 hours. Put them in order, on the 24-hour clock.",
            es=f"En «{text[:60]}» las horas se solapan o abarcan más de 18. Ponlas en orden, de 0 a 24.",
        )
    if any(stretch.get("pause", 0) >= stretch["end"] - stretch["start"] for stretch in stretches):
        raise Invalid(
            f"In “{text[:60]}” the break is as long as the work. Give it in minutes.",
            es=f"En «{text[:60]}» la pausa dura tanto como el trabajo. Indícala en minutos.",
        )
    return stretches


def slot_of(stretch: Mapping[str, int]) -> Slot:
    start, end = (time(*divmod(stretch[edge] % DAY, 60)) for edge in ("start", "end"))
    return Slot(start, end, stretch.get("pause", 0) * MINUTE)


def written_hours(slots: Iterable[Slot]) -> str:
    return " ".join(
        f"{slot.start:%H:%M}-{slot.end:%H:%M}" + (f" ({slot.pause_seconds // MINUTE})" if slot.pause_seconds else "")
        for slot in slots
    )
