"""JSON Lines, a JSON list of the same objects, and Day One's export."""

import re
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import orjson

from infra.errors import Invalid
from relevo.packs.memoir.importing.reading import UNUSED_FIELDS, Note, Reading, Record

# The key of the first line of Relevo's own export.
BOOK_LINE = "relevo_book"

_MEDIA = Note("Photos, audio and video were left out of", "Se omiten las fotos, el audio y el vídeo de")
_MOMENT = re.compile(r"!\[[^\]\n]{0,200}\]\(dayone-moment:[^)\n]{0,200}\)")
# Day One puts a backslash before these wherever they stand.
_NEEDLESS_ESCAPE = re.compile(r"\\([.!(){}+\-])")
_TITLE = re.compile(r"#{1,6} (.{1,200})\n+(?=\S)")


def read_json(reading: Reading, name: str, text: str) -> None:
    try:
        whole = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        # A file that is one value over many lines has one fault, not one a line.
        if text.lstrip().partition("\n")[0].strip() in ("{", "["):
            return reading.fail(reading.at(name, error.lineno), _not_json())
        return _read_lines(reading, name, text)
    listed = whole.get("entries", [whole]) if isinstance(whole, dict) else whole
    if not isinstance(listed, list):
        raise _not_json()
    for number, value in enumerate(listed, start=1):
        with reading.trying(where := f"{name}, {'entrada' if reading.language == 'es' else 'entry'} {number}"):
            _read_object(reading, where, value)
    return None


def _read_lines(reading: Reading, name: str, text: str) -> None:
    for number, line in enumerate(re.finditer(r"(?m)^.*$", text), start=1):
        if written := line[0].strip().removeprefix("\ufeff").removesuffix(","):
            with reading.trying(where := reading.at(name, number)):
                try:
                    value = orjson.loads(written)
                except orjson.JSONDecodeError:
                    raise _not_json() from None
                _read_object(reading, where, value)


def _read_object(reading: Reading, where: str, value: object) -> None:
    if not isinstance(value, dict):
        raise _not_json()
    if BOOK_LINE in value:
        periods = value.get("periods") or []
        if not isinstance(periods, list) or not all(isinstance(period, dict) for period in periods):
            raise _not_json()
        reading.periods += [Record(where, period) for period in periods]
    elif "creationDate" in value:
        reading.add(where, _of_day_one(reading, where, dict(value)))
    else:
        reading.add(where, reading.known(value))


def _of_day_one(reading: Reading, where: str, entry: dict[str, Any]) -> dict[str, Any]:
    """Its times are in UTC, and the day is the one that it was where the entry was written."""
    try:
        moment = datetime.fromisoformat(entry.pop("creationDate"))
        zone = entry.pop("timeZone", None)
        day = (moment.astimezone(ZoneInfo(zone)) if zone and moment.tzinfo else moment).date()
        text, media = _MOMENT.subn("", entry.pop("text", None) or "")
        location = entry.pop("location", None) or {}
        place = ", ".join(dict.fromkeys(filter(None, map(location.get, ("placeName", "localityName", "country")))))
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, OSError):
        raise Invalid(
            "Its creationDate, timeZone, text or location is not as Day One writes it. Export the journal again.",
            es="Su creationDate, timeZone, text o location no es como lo escribe Day One. Vuelve a exportar el diario.",
        ) from None
    if media:
        reading.note(_MEDIA, where)
    # The rest is about devices and editing, or repeats the text.
    for key in ("tags", "starred", "weather", "music"):
        if entry.get(key):
            reading.note(UNUSED_FIELDS, key)
    text = _NEEDLESS_ESCAPE.sub(r"\1", text).strip()
    title = _TITLE.match(text)
    return {
        "date": str(day),
        "place": place,
        "title": title and title[1],
        "text": text[title.end() :] if title else text,
    }


def _not_json() -> Invalid:
    return Invalid(
        'This is not a JSON object like {"date": "1996-07-14", "text": "…"}.',
        es='Esto no es un objeto JSON como {"date": "1996-07-14", "text": "…"}.',
    )
