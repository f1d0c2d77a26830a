"""Reads one number, in digits or in words."""

import re
from decimal import Decimal
from typing import NamedTuple

from relevo.guard.lexicon import CLOSE, GAP, NUMBERS, SCALES, any_of

_SPACES = " \u00a0\u202f\u2009'’"
_DIGITS = re.compile(
    rf"[1-9]\d{{0,2}}(?:[{_SPACES}]\d{{3}}(?!\d))+(?:[.,]\d+)?"
    r"|[1-9]\d{0,2}(?P<mark>[.,])\d{3}(?:(?P=mark)\d{3})*(?!\d)(?:(?!(?P=mark))[.,]\d+)?"
    r"|\d*[.,·]\d+|\d+"
)
_WORD = re.compile(rf"(?:(?P<and> y | and )|[ -])?(?P<word>{any_of([*NUMBERS, *SCALES])}){CLOSE}")
_SCALE = re.compile(rf"{GAP}({any_of(SCALES)}){CLOSE}")
_SHORT_SCALE = re.compile(rf"k{CLOSE}| ?(?:k|m|mm)(?= ?[€$]| (?:eur|usd|de euros))| ?(?:bn|mill\.)")
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mill.": 10**6, "bn": 10**9}
_DECIMALS = re.compile(r" (?:coma|point) ")
_ONE = Decimal(1)


class Amount(NamedTuple):
    value: Decimal
    # The worth of its last written digit.
    step: Decimal


def read_digits(text: str, start: int) -> tuple[list[Amount], int]:
    """Every amount that the digits at `start` can mean, and where they end."""
    match = _DIGITS.match(text, start)
    assert match
    written, end = match[0], match.end()
    amounts = [Amount(Decimal(written), _ONE)] if written.isdecimal() else _separated(written, match["mark"])
    scale = 1
    while word := _SCALE.match(text, end):
        scale, end = scale * SCALES[word[1]], word.end()
    if short := _SHORT_SCALE.match(text, end):
        scale, end = scale * _SHORT_SCALES[short[0].strip()], short.end()
    return amounts if scale == 1 else [Amount(value * scale, step * scale) for value, step in amounts], end


def exact(written: str) -> Amount:
    """Of digits with a decimal point, as a program writes them."""
    return Amount(Decimal(written), _ONE.scaleb(-len(written.partition(".")[2])))


def _separated(written: str, thousands: str | None) -> list[Amount]:
    plain = "".join(digit for digit in written if digit not in _SPACES and digit != thousands)
    amounts = [exact(re.sub("[,·]", ".", plain))]
    # 1.234 can be either. 3.000 is not three: taking it so would let a thousandfold error pass.
    if thousands and len(plain) == len(written) - 1 and plain.isdecimal() and not written.endswith("0"):
        amounts.append(exact(written.replace(",", ".")))
    return amounts


def read_words(text: str, start: int) -> tuple[list[Amount], int]:
    groups: list[int] = []
    # `room` is what the next word must be less than, to be part of the same number.
    current, room, step, end = 0, 1000, 1, start
    while match := _WORD.match(text, end):
        word, joint = match["word"], (match["and"] or "").strip()
        if scale := SCALES.get(word):
            if joint:
                break
            if scale <= 100:
                current, room = (current or 1) * scale, 100
            else:
                while groups and groups[-1] < scale:
                    current += groups.pop()
                groups.append((current or 1) * scale)
                current, room = 0, 1000
            step = scale if scale >= 10**6 else 1
        else:
            value = NUMBERS[word]
            if value >= room or (joint == "y" and room != 10) or (joint == "and" and room < 100):
                break
            current, step = current + value, 1
            room = 100 if value >= 100 else 10 if value >= 20 and value % 10 == 0 else 0
        end = match.end()
    whole = sum(groups) + current
    if (point := _DECIMALS.match(text, end)) and _WORD.match(text, point.end()):
        decimals, end = "", point.end()
        while (match := _WORD.match(text, end)) and match["word"] in NUMBERS:
            decimals, end = decimals + str(NUMBERS[match["word"]]), match.end()
        return [exact(f"{whole}.{decimals}")], end
    return [Amount(Decimal(whole), Decimal(step))], end
