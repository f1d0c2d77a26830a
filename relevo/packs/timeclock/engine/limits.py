"""The limits in force from a date: the statute's, unless a collective agreement sets others."""

from dataclasses import dataclass
from datetime import date

from infra.errors import Invalid
from relevo.packs.timeclock.engine.findings import duration
from relevo.packs.timeclock.engine.localtime import HOUR, MINUTE

# No agreement changes these.
MINOR_DAILY_SECONDS = 8 * HOUR
MINOR_BREAK_AFTER_SECONDS = 270 * MINUTE
MINOR_BREAK_SECONDS = 30 * MINUTE
MINOR_WEEKLY_REST_SECONDS = 48 * HOUR
COMPLEMENTARY_FROM_SECONDS = 10 * HOUR


@dataclass(frozen=True, slots=True)
class Limits:
    start: date = date.min
    weekly_seconds: int = 40 * HOUR
    daily_seconds: int = 9 * HOUR
    daily_rest_seconds: int = 12 * HOUR
    weekly_rest_seconds: int = 36 * HOUR
    break_after_seconds: int = 6 * HOUR
    break_seconds: int = 15 * MINUTE
    overtime_cap_seconds: int = 80 * HOUR
    night_average_seconds: int = 8 * HOUR
    complementary_percent: int = 30
    voluntary_percent: int = 15
    pauses_are_work: bool = False
    # The sector's rule under art. 34.7, by name. Only with one may rests be shorter or nights longer.
    sector_rule: str = ""

    # The statute is silent on the rest.
    # An interruption this long makes a split day of a continuous one.
    splitting_gap_seconds: int = HOUR
    # From first clock-in to last clock-out of a split day. An open shift is also live for this long.
    longest_day_seconds: int = 16 * HOUR
    # An `out` later than this after the `in` belongs to another shift.
    longest_shift_seconds: int = 24 * HOUR
    # A day that runs over its schedule by no more than this has no extra hours.
    tolerance_seconds: int = 0


STATUTE = Limits()


@dataclass(frozen=True, slots=True)
class Bound:
    en: str
    es: str
    least: int
    most: int
    article: str | None = None
    # What a sector's rule widens them to.
    by_sector: tuple[int, int] | None = None


BOUNDS = {
    "weekly_seconds": Bound("The working week", "La jornada semanal", HOUR, 40 * HOUR, "34.1"),
    "daily_seconds": Bound("The ordinary day", "La jornada ordinaria diaria", HOUR, 24 * HOUR),
    "daily_rest_seconds": Bound(
        "The rest between days", "El descanso entre jornadas", 12 * HOUR, 24 * HOUR, "34.3", (6 * HOUR, 24 * HOUR)
    ),
    "weekly_rest_seconds": Bound(
        "The weekly rest", "El descanso semanal", 36 * HOUR, 72 * HOUR, "37.1", (24 * HOUR, 72 * HOUR)
    ),
    "break_after_seconds": Bound("The work that earns a break", "El trabajo que da pausa", HOUR, 6 * HOUR, "34.4"),
    "break_seconds": Bound("The break", "La pausa", 15 * MINUTE, 2 * HOUR, "34.4"),
    "overtime_cap_seconds": Bound("The year's overtime", "El tope anual de horas extra", 0, 80 * HOUR, "35.2"),
    "night_average_seconds": Bound(
        "A night worker's average day", "La jornada nocturna media", HOUR, 8 * HOUR, "36.1", (HOUR, 12 * HOUR)
    ),
    "complementary_percent": Bound("Agreed complementary time", "El tope de complementarias pactadas", 30, 60, "12.5"),
    "voluntary_percent": Bound(
        "Voluntary complementary time", "El tope de complementarias voluntarias", 15, 30, "12.5"
    ),
    "splitting_gap_seconds": Bound("The gap that splits a day", "El corte que parte la jornada", 15 * MINUTE, 4 * HOUR),
    "longest_day_seconds": Bound("The longest working day", "La jornada más larga", 8 * HOUR, 36 * HOUR),
    "longest_shift_seconds": Bound("The longest shift", "El turno más largo", 8 * HOUR, 48 * HOUR),
    "tolerance_seconds": Bound("The tolerance", "El margen", 0, 30 * MINUTE),
}


def checked_limits(limits: Limits) -> Limits:
    """Refuses what an agreement may not set."""
    for field, bound in BOUNDS.items():
        least, most = bound.by_sector if bound.by_sector and limits.sector_rule.strip() else (bound.least, bound.most)
        if least <= getattr(limits, field) <= most:
            continue
        low, high = (f"{edge} %" if field.endswith("percent") else duration(edge) for edge in (least, most))
        en, es = f"{bound.en} must be between {low} and {high}.", f"{bound.es} debe estar entre {low} y {high}."
        if bound.article:
            en += f" An agreement may not go beyond what art. {bound.article} ET allows."
            es += f" Un convenio no puede ir más allá de lo que permite el art. {bound.article} ET."
        if bound.by_sector and not limits.sector_rule.strip():
            en += " If a rule for your sector does (art. 34.7), name it."
            es += " Si lo hace una norma de tu sector (art. 34.7), indícala."
        raise Invalid(en, es=es)
    return limits
