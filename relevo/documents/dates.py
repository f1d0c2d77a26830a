"""A date as people write it in a header, in Spanish or English."""

import re
from contextlib import suppress
from datetime import date

_MONTHS = {
    name: number
    for names in ("ene feb mar abr may jun jul ago sep oct nov dic", "jan feb mar apr may jun jul aug set oct nov dec")
    for number, name in enumerate(names.split(), start=1)
}
_TIME = re.compile(r"[t\s,]+\d{1,2}:\d\d.*$")


def possible_dates(written: str) -> set[date]:
    """Empty when it is no date, and two dates when day and month can be swapped, as in 01/02/2026."""
    text = _TIME.sub("", written[:80].lower())
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    numbers = re.findall(r"\d+", text)
    years = [number for number in numbers if len(number) == 4]
    rest = [int(number) for number in numbers if len(number) <= 2]
    # The last name, because the weekday "martes" comes first and begins like a month.
    named = [_MONTHS[word[:3]] for word in re.findall(r"[a-zé]+", text) if word[:3] in _MONTHS][-1:]
    if len(years) != 1 or len(named + rest) != 2 or len(numbers) != len(rest) + 1:
        return set()
    first, second = named + rest
    readings = [(first, second)] if named or numbers[0] == years[0] else [(first, second), (second, first)]
    dates = set()
    for month, day in readings:
        with suppress(ValueError):
            dates.add(date(int(years[0]), month, day))
    return dates
