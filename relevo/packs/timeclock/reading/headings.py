"""Which column holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from infra.errors import Invalid
from infra.sheets import bare
from infra.text import folded
from relevo.packs.timeclock.engine import KINDS, Kind
from relevo.packs.timeclock.reading.words import kind_in, senses

# English, then Spanish. Of two columns for one key, the earlier spelling wins.
_SPELLINGS = {
    "name": (
        "employee name, full name, worker name, staff name, name, first name, given name",
        "nombre y apellidos, apellidos y nombre, nombre completo, nombre empleado, nombre del empleado,"
        " nombre trabajador, nombre del trabajador, nombre",
    ),
    "surname": ("last name, surname, family name", "apellidos, apellido, primer apellido, apellido 1"),
    "second_surname": ("second surname", "segundo apellido, apellido 2"),
    "employee": (
        "employee, employees, worker, staff, staff member, person, user, username",
        "empleado, empleada, empleado/a, empleados, trabajador, trabajadora, trabajador/a, persona trabajadora,"
        " persona, operario, colaborador, usuario",
    ),
    "code": (
        "employee id, employee code, employee number, employee no, emp id, worker id, staff id, user id, badge",
        "codigo empleado, codigo de empleado, cod empleado, id empleado, id de empleado, id trabajador, id usuario,"
        " codigo trabajador, numero de empleado, num empleado, nº empleado, nº de empleado, matricula,"
        " dni, nif, nie, dni/nie, nif/nie",
    ),
    "loose_code": ("code, id", "codigo"),
    "email": ("email, email address, employee email, mail", "correo, correo electronico"),
    "date": ("date, work date, clock date, shift date, day", "fecha, fecha fichaje, fecha de fichaje, dia"),
    "time": (
        "timestamp, datetime, date and time, clock time, punch time, event time, time, clocked at, when, at",
        "fecha y hora, fecha hora, hora fichaje, hora de fichaje, hora, marca de tiempo, momento",
    ),
    "type": (
        "event type, clock type, punch type, type, event, action, kind, direction, in/out, punch, punch state,"
        " status, state",
        "tipo de fichaje, tipo fichaje, tipo de marcaje, tipo de evento, tipo de registro, tipo, evento, accion,"
        " movimiento, sentido, entrada/salida, e/s, fichaje, marcaje, estado",
    ),
    "zone": ("time zone, tz", "zona horaria"),
    "birth": ("birth date, date of birth, dob, birthday, born", "fecha de nacimiento, fecha nacimiento, nacimiento"),
    "weekly": (
        "weekly hours, hours per week, contract hours, contracted hours",
        "horas semanales, jornada semanal, horas contrato, horas de contrato, horas por semana, horas semana",
    ),
    "part_time": ("part time", "tiempo parcial, parcial"),
}
_KNOWN = {
    bare(spelling): (key, rank, language == 1)
    for key, languages in _SPELLINGS.items()
    for language, spellings in enumerate(languages)
    for rank, spelling in enumerate(spellings.split(","))
}
PERSON = ("name", "surname", "second_surname", "code", "email", "birth", "weekly", "part_time")
_WHO = {"name", "surname", "code", "email"}
_UNITS = {"min": 60, "mins": 60, "minutes": 60, "minutos": 60, "h": 3600, "hours": 3600, "horas": 3600}
_UNITS |= {"s": 1, "seconds": 1, "segundos": 1}
_LENGTH_WORDS = {"duration", "length", "duracion", "tiempo", "total", "en", "in", "hh", "mm"}
_SPANISH = re.compile("entrada|salida|inicio|fecha|hora")


@dataclass(frozen=True, slots=True)
class Layout:
    header: Sequence[str]
    # Positions by key.
    columns: dict[str, int]
    # For a row per shift: the columns of each kind of clocking, from left to right, and of its own dates.
    clocks: dict[Kind, list[int]]
    dates: dict[Kind, int]
    # Columns that give a pause's length, with the seconds in the unit that the heading names.
    pause_lengths: dict[int, int | None]
    spanish: bool

    @property
    def used(self) -> list[int]:
        clocks = [position for positions in self.clocks.values() for position in positions]
        return sorted({*self.columns.values(), *clocks, *self.dates.values(), *self.pause_lengths})

    def narrowed(self) -> "Layout":
        """The same, for rows that hold only the columns in `used`."""
        moved = {position: new for new, position in enumerate(self.used)}
        return Layout(
            [self.header[position] for position in moved],
            {key: moved[position] for key, position in self.columns.items()},
            {kind: [moved[position] for position in positions] for kind, positions in self.clocks.items()},
            {kind: moved[position] for kind, position in self.dates.items()},
            {moved[position]: unit for position, unit in self.pause_lengths.items()},
            self.spanish,
        )

    def in_utc(self, position: int) -> bool:
        return bool(re.search(r"(?<![a-z])(utc|gmt)(?![a-z]|\s*[-+−]\s*0*[1-9])", self.header[position].lower()))


def layout_of(header: Sequence[str]) -> Layout | None:
    """None when the row is no header."""
    ranked: dict[str, list[tuple[int, int]]] = {}
    clocks: dict[Kind, list[int]] = {kind: [] for kind in KINDS}
    dates: dict[Kind, int] = {}
    lengths: dict[int, int | None] = {}
    spanish = False
    for position, heading in enumerate(header):
        plain = re.sub(r"(utc|gmt|local)$", "", bare(heading))
        found = senses(plain)
        if plain in _KNOWN:
            key, rank, is_spanish = _KNOWN[plain]
            ranked.setdefault(key, []).append((rank, position))
            spanish |= is_spanish and key in ("date", "time")
        elif _is_pause_length(heading):
            lengths[position] = next((_UNITS[word] for word in _words(heading) if word in _UNITS), None)
        elif kind := kind_in(found):
            spanish |= bool(_SPANISH.search(plain))
            if "date" in found and "clock" not in found:
                dates.setdefault(kind, position)
            else:
                clocks[kind].append(position)
    columns = _with_identity({key: min(found)[1] for key, found in ranked.items()})
    for kind in KINDS:
        if kind in dates and not clocks[kind]:
            clocks[kind].append(dates.pop(kind))
    if not _WHO & columns.keys():
        return None
    # Beside the row's own date, a "Start date" or an "End date" is the contract's.
    if "date" in columns:
        dates = {kind: at for kind, at in dates.items() if kind != "in" and "end" not in senses(header[at])}
    # A total of pauses beside its parts must not be added to them.
    lengths = {at: unit for at, unit in lengths.items() if "total" in _words(header[at])} or lengths
    if clocks["in"] and clocks["out"]:
        columns.pop("time", None)
        # Beside the pauses' own times, a length is only their sum.
        layout = Layout(header, columns, clocks, dates, {} if clocks["pause_start"] else lengths, spanish)
    elif "type" in columns and {"time", "date"} & columns.keys():
        if "time" not in columns:
            columns["time"] = columns.pop("date")
        layout = Layout(header, columns, {}, {}, {}, spanish)
    else:
        return None
    _refuse_doubts(layout, ranked)
    return layout


def _with_identity(columns: dict[str, int]) -> dict[str, int]:
    """An "Employee" column is the name, or the code beside a "Name". A bare "ID" is often the row's own."""
    loose = columns.pop("loose_code", None)
    if (employee := columns.pop("employee", None)) is not None:
        columns.setdefault("code" if "name" in columns else "name", employee)
    if loose is not None and not _WHO & columns.keys():
        columns["code"] = loose
    return columns


def _words(heading: str) -> list[str]:
    return re.findall(r"[a-z]+", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:100])))


def _is_pause_length(heading: str) -> bool:
    words = _words(heading)
    if words[-1:] == ["in"] or words[:1] == ["in"]:
        return False
    rest = [word for word in words if word not in _UNITS and word not in _LENGTH_WORDS]
    return senses(" ".join(rest)) - {"clock"} == {"pause"}


def _refuse_doubts(layout: Layout, ranked: dict[str, list[tuple[int, int]]]) -> None:
    header = layout.header
    for found in map(sorted, ranked.values()):
        if len(found) > 1 and found[0][0] == found[1][0] and found[0][1] in layout.columns.values():
            one, other = header[found[0][1]], header[found[1][1]]
            raise Invalid(
                f"The columns “{one}” and “{other}” mean the same. Remove one.",
                es=f"Las columnas «{one}» y «{other}» significan lo mismo. Quita una.",
            )
    clocks = layout.clocks
    if clocks and (len(clocks["in"]), len(clocks["pause_start"])) != (len(clocks["out"]), len(clocks["pause_end"])):
        names = ", ".join(header[position] for position in sorted(chain(*clocks.values())))
        raise Invalid(
            f"These columns don't pair into starts and ends: {names}. Rename or remove the odd one.",
            es=f"Estas columnas no forman parejas de inicio y fin: {names}. Renombra o quita la que sobra.",
        )


def no_header() -> Invalid:
    return Invalid(
        "No header row was found. Give a CSV or .xlsx file with the columns employee, time and type"
        " (in, out, pause_start, pause_end), or with a row per shift: employee, date, in and out.",
        es="No se encontró la fila de encabezados. Usa un archivo CSV o .xlsx con las columnas empleado, fecha y hora,"
        " y tipo (entrada, salida, inicio pausa, fin pausa), o con una fila por turno:"
        " empleado, fecha, entrada y salida.",
    )
