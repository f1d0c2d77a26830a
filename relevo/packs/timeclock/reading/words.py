"""The words that clocks and people use, in Spanish and English, for what was clocked."""

import re
from functools import lru_cache

from infra.text import folded
from relevo.packs.timeclock.engine import Kind

_SENSES = {
    "pause": "pause pausa pausas break breaks descanso descansos lunch comida almuerzo desayuno cafe meal",
    "start": "start started starts begin inicio iniciar comienzo comenzar empezar from desde",
    "end": "end ended ends stop finish fin final finalizar terminar to hasta",
    "in": "in entrada entrar entra entry arrival llegada ingreso",
    "out": "out salida salir sale exit departure",
    "back": "resume return back reanudar reanudacion vuelta regreso retorno",
    "date": "date fecha dia day",
    "clock": "time hora h timestamp",
    "": "clock clocked check checked punch sign shift work at of de del la a y jornada turno trabajo fichaje"
    " fichar real actual manana tarde noche morning afternoon am pm utc gmt",
}
_SENSE = {word: sense for sense, words in _SENSES.items() for word in words.split()}
_ANY = "|".join(sorted(_SENSE, key=len, reverse=True))
# Words may be run together, and "breakstart" does not begin with "breaks".
_WORD = re.compile(f"(?:{_ANY})(?=(?:{_ANY})*$)")
_LETTERS: dict[str, Kind] = {"e": "in", "i": "in", "s": "out", "o": "out"}
_KINDS: dict[str, Kind] = {
    "in": "in",
    "start": "in",
    "out": "out",
    "end": "out",
    "pause": "pause_start",
    "pause start": "pause_start",
    "out pause": "pause_start",
    "end pause": "pause_end",
    "in pause": "pause_end",
    "back": "pause_end",
    "back pause": "pause_end",
    "back pause start": "pause_end",
}
_NOTHING = re.compile(r"[-–—_.:/ ]*|n/?[ad]|null|none|nan|nat|\\n")
_DAY_OFF = re.compile(
    r"(dia |day )?(libre|libranza|off|vacaciones|vacation|festivo|fiesta|holiday|baja|sick|permiso|leave|ausen|absen)"
    r"[a-z ]*"
)
_TOTAL = re.compile(r"(sub|grand? )?total(es|s)?\b|suma?\b")


def senses(text: str) -> frozenset[str]:
    """Empty unless every word is known, so that "Entrada prevista" is not taken for "Entrada"."""
    letters = re.sub(r"[^a-z]", "", folded(text[:100]))
    words = _WORD.findall(letters[:40])
    return frozenset(filter(None, map(_SENSE.get, words))) if "".join(words) == letters else frozenset()


def kind_in(found: frozenset[str]) -> Kind | None:
    return _KINDS.get(" ".join(sorted(found - {"date", "clock"})))


def kind_of(text: str) -> Kind | None:
    return _LETTERS.get(folded(text)) or kind_in(senses(text))


@lru_cache(maxsize=4096)
def is_nothing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(folded(text[:100])))


@lru_cache(maxsize=4096)
def is_day_off(text: str) -> bool:
    return bool(_DAY_OFF.fullmatch(folded(text[:100])))


def is_total(text: str) -> bool:
    return bool(_TOTAL.match(folded(text[:100])))
