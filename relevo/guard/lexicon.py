"""The Spanish and English words that figures are made of, in lower case."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")

_UNACCENTED = str.maketrans("áéíóú", "aeiou")
_WORD = re.compile(r"[^\W_]+")
# Where a word starts and ends. An underscore is Markdown's, not a letter.
OPEN, CLOSE = r"(?<![^\W_])", r"(?![^\W_])"
# Spaces, and the emphasis that may close between a number and its unit.
GAP = r"[ \u00a0\u202f\u2009*_`]{0,6}"


def lowered(text: str) -> str:
    """Every character keeps its place."""
    return text.replace("İ", "i").lower()


def words(text: str) -> list[str]:
    """Without accents. `text` is in lower case."""
    return _WORD.findall(text if text.isascii() else text.translate(_UNACCENTED))


def stems(text: str) -> list[str]:
    """Enough of each word to know it in another form, and a number in digits."""
    return list(map(_stem, words(text)))


@lru_cache(50_000)
def _stem(word: str) -> str:
    # The mark keeps "entrega" apart from "entre".
    return word if word in FUNCTION_WORDS else f"{NUMBERS.get(word, word.removesuffix('s')[:5])}-"


def any_of(words: Iterable[str]) -> str:
    """A pattern shaped as a tree, which is several times quicker than a list. It prefers the longest word."""
    ordered = sorted(set(words))
    branches = [
        re.escape(first) + any_of(word[1:] for word in alike)
        for first, alike in groupby(filter(None, ordered), lambda word: word[0])
    ]
    return f"(?:{'|'.join(branches)}){'?' if '' in ordered else ''}" if branches else ""


def _table(spellings: dict[T, str]) -> dict[str, T]:
    words = ((word.replace("+", " "), meaning) for meaning, line in spellings.items() for word in line.split())
    return {spelling: meaning for word, meaning in words for spelling in (word, word.translate(_UNACCENTED))}


def _counting(first: int, step: int, *languages: str) -> dict[str, int]:
    return {
        word: value
        for words in languages
        for word, value in _table({first + step * n: w.replace("/", " ") for n, w in enumerate(words.split())}).items()
    }


_HUNDREDS = "doscient trescient cuatrocient quinient seiscient setecient ochocient novecient"
NUMBERS = {
    **_counting(
        0,
        1,
        "cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis "
        "diecisiete dieciocho diecinueve veinte veintiún/veintiuno/veintiuna veintidós veintitrés veinticuatro "
        "veinticinco veintiséis veintisiete veintiocho veintinueve",
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen twenty",
    ),
    **_counting(
        30,
        10,
        "treinta cuarenta cincuenta sesenta setenta ochenta noventa cien/ciento",
        "thirty forty fifty sixty seventy eighty ninety",
    ),
    **_counting(200, 100, " ".join(f"{stem}os/{stem}as" for stem in _HUNDREDS.split())),
}
ARTICLES = frozenset({"un", "uno", "una", "one"})
SCALES = _table(
    {
        12: "dozen docena docenas",
        100: "hundred",
        10**3: "mil thousand",
        10**6: "millón millones million",
        10**9: "billion millardo millardos",
        10**12: "billón billones trillion",
    }
)
# Alone, these mean "many".
PLURAL_SCALES = frozenset({"docenas", "millones", "millardos", "billones"})
MONTHS = _counting(
    1,
    1,
    "enero/ene febrero/feb marzo/mar abril/abr mayo/may junio/jun julio/jul agosto/ago septiembre/setiembre/sept/sep "
    "octubre/oct noviembre/nov diciembre/dic",
    "january/jan february march april/apr may june july august/aug september october november december/dec",
)
WEEKDAYS = _counting(
    0,
    1,
    "lunes/lun martes miércoles/mié jueves/jue viernes/vie sábado/sáb domingo/dom",
    "monday/mon tuesday/tue wednesday/wed thursday/thu friday/fri saturday/sat sunday/sun",
)
UNITS = _table(
    {
        "percent": "% por+ciento por+cien por+100 percent per+cent pct pp puntos+porcentuales percentage+points",
        "euro": "€ eur euro euros",
        "dollar": "$ usd mxn dólar dólares dollar dollars peso pesos",
        "pound": "£ gbp libra libras pound pounds",
        "second": "s seg sec segundo segundos second seconds",
        "minute": "min mins minuto minutos minute minutes",
        "hour": "h hr hrs hs hora horas hour hours",
        "day": "día días day days jornada jornadas",
        "week": "semana semanas week weeks wk",
        "month": "mes meses month months mensualidad mensualidades",
        "year": "año años year years yr yrs",
        "kilogram": "kg kilo kilos kilogramo kilogramos kilogram kilograms",
        "gram": "g gramo gramos gram grams",
        "milligram": "mg",
        "tonne": "t tonelada toneladas ton tons tonne tonnes",
        "kilometre": "km kilómetro kilómetros kilometre kilometres kilometer kilometers",
        "metre": "m metro metros metre metres meter meters",
        "centimetre": "cm centímetro centímetros centimetres centimeters",
        "millimetre": "mm milímetro milímetros millimetres millimeters",
        "litre": "l litro litros litre litres liter liters",
        "millilitre": "ml",
        "degree": "° ºc grado grados degree degrees",
        "megabyte": "mb",
        "gigabyte": "gb",
    }
)
MEASURES = frozenset(UNITS.values())
# Each family's units, in its smallest.
CONVERTIBLE = (
    {"second": 1, "minute": 60, "hour": 3600},
    {"day": 1, "week": 7},
    {"month": 1, "year": 12},
    {"gram": 1, "kilogram": 1000, "tonne": 1_000_000},
    {"metre": 1, "kilometre": 1000},
)
# Which way the true value lies from the one that follows these words.
HEDGES = _table(
    {
        "about": "unos unas aproximadamente aprox. alrededor+de alrededor+del cerca+de cerca+del en+torno+a "
        "en+torno+al en+torno+a+los ronda+los rondan+los "
        "about around approximately approx. roughly some close+to ~ ≈",
        "above": "más+de más+del supera+los superan+los por+encima+de over more+than above",
        "below": "casi casi+el casi+un menos+de menos+del no+llega+a no+llega+a+los almost nearly under less+than",
    }
)
REFERENCES = _table(
    {
        True: "artículo artículos art. arts. apartado apartados capítulo sección anexo cláusula página páginas pág. p. "
        "article articles paragraph section chapter annex clause page pages §"
    }
)
# After a number, these are not what it counts.
FUNCTION_WORDS = frozenset(
    _table(
        {
            True: "a al ante como con de del desde e el en entre es fue hasta la las lo los más menos ni no o para "
            "pero por que se según si sin sobre son su sus u un una y an and are as at but by for from if in is of on "
            "or out per than that the to vs was were which with x "
            "be been can could had has have it its may must not their this these will would "
            "debe deben era está están fueron ha han hay puede pueden será tiene tienen "
            "naturales hábiles laborables"
        }
    )
)
