"""Read a picture of a page with Tesseract, whichever way up it lies."""

import re
import subprocess
from collections import Counter
from dataclasses import dataclass, replace
from statistics import fmean, median
from xml.etree import ElementTree

import pypdfium2
from pypdfium2.raw import FPDFBitmap_BGR

from relevo.converters.layout import turned
from relevo.converters.lines import Piece, with_even_sizes

# Along the longer side: 240 to the inch on A4.
PIXELS = 2_800
# Of 100. Below the first a line is specks or a drawing; below the others a page or a figure deserves a look.
NOISE_CONFIDENCE = 45
GOOD_CONFIDENCE = 80
FIGURE_CONFIDENCE = 70
# With fewer, Tesseract may not tell which way is up.
LETTERS_TO_ORIENT = 400
_WORD = re.compile(r"[^\W_]{3}|\d\d")


@dataclass(frozen=True)
class Recognised:
    """`words` lie as on the page once it is upright and straight. `angle` is how far it lay turned clockwise."""

    words: list[Piece]
    angle: int
    doubtful: bool
    sure_letters: int


@dataclass(frozen=True)
class _Line:
    words: list[Piece]
    confidences: list[float]
    turn: int


def recognise(program: str, page: pypdfium2.PdfPage, known: list[Piece]) -> Recognised:
    """The words that lie outside the `known` ones."""
    first = _attempt(program, page, known, 0)
    letters = sum(len(word.text) for word in first.words)
    if known or letters > LETTERS_TO_ORIENT or first.sure_letters > 0.8 * letters:
        return first
    return max(first, *(_attempt(program, page, [], turn) for turn in (90, 180, 270)), key=lambda r: r.sure_letters)


def _attempt(program: str, page: pypdfium2.PdfPage, known: list[Piece], first_turn: int) -> Recognised:
    scale = PIXELS / max(page.get_size())
    # In colour, since Tesseract then finds letters that have the same brightness as what is behind them.
    bitmap = page.render(scale=scale, rotation=first_turn, rev_byteorder=True, force_bitmap_format=FPDFBitmap_BGR)
    pixels, starts = bytes(bitmap.buffer), range(0, bitmap.stride * bitmap.height, bitmap.stride)
    picture = b"P6 %d %d 255\n" % (bitmap.width, bitmap.height) + b"".join(
        pixels[at : at + 3 * bitmap.width] for at in starts
    )
    command = [program, "-", "-", "-l", "spa+eng", "--psm", "1", "--dpi", "240", "hocr"]
    found = ElementTree.fromstring(subprocess.run(command, input=picture, capture_output=True, check=True).stdout)
    lines = [_line(element, scale, known) for element in found.iterfind(".//*[@class='ocr_par']/*")]
    lines = [line for line in lines if any(letter.isalnum() for word in line.words for letter in word.text)]
    turns = Counter({0: 0})
    for line in lines:
        turns[line.turn] += sum(len(word.text) for word in line.words)
    turn, size = turns.most_common(1)[0][0], (bitmap.width / scale, bitmap.height / scale)
    lines = [replace(line, words=[turned(word, turn, *size) for word in line.words]) for line in lines]
    rated = [pair for line in lines for pair in zip(line.words, line.confidences, strict=True)]
    kept = _straightened([line.words for line in lines if fmean(line.confidences) >= NOISE_CONFIDENCE])
    sure = sum(len(word.text) for word, confidence in rated if confidence >= GOOD_CONFIDENCE and _lies_flat(word))
    # The grain of blank paper reads as scattered letters, and as no word.
    if not any(confidence >= GOOD_CONFIDENCE and _WORD.search(word.text) for word, confidence in rated):
        return Recognised([], 0, bool(rated), 0)
    lost_line = any(len(line.words) > 3 and fmean(line.confidences) < NOISE_CONFIDENCE for line in lines)
    return Recognised(with_even_sizes(kept), -(first_turn + turn) % 360, lost_line or _is_doubtful(rated), sure)


def _lies_flat(word: Piece) -> bool:
    return len(word.text) < 3 or word.right - word.left > 0.8 * (word.bottom - word.top)


def _is_doubtful(rated: list[tuple[Piece, float]]) -> bool:
    if any(confidence < FIGURE_CONFIDENCE and any(map(str.isdigit, word.text)) for word, confidence in rated):
        return True
    return sum((confidence - GOOD_CONFIDENCE) * len(word.text) for word, confidence in rated) < 0


def _facts(element: ElementTree.Element) -> dict[str, list[float]]:
    entries = (entry.split() for entry in element.get("title", "").split(";"))
    return {name: [float(value) for value in values] for name, *values in entries}


def _line(element: ElementTree.Element, scale: float, known: list[Piece]) -> _Line:
    facts = _facts(element)
    line = _Line([], [], int(facts.get("textangle", [0])[0]))
    for child in element:
        own = _facts(child)
        left, top, right, bottom = (pixels / scale for pixels in own["bbox"])
        # Tesseract reads a table's rules as bars.
        text = (child.text or "").strip().strip("|_")
        word = Piece(text, left, right, top, bottom, max(1, facts.get("x_size", [0])[0] / scale))
        if text and not any(p.top < word.middle < p.bottom and p.overlap(left, right) > 0 for p in known):
            line.words.append(word)
            line.confidences.append(own["x_wconf"][0])
    return line


def _straightened(lines: list[list[Piece]]) -> list[Piece]:
    """A scan is seldom square with its page, and a word's box is only as tall as its letters."""
    slopes = [
        (last.middle - first.middle) / (last.right - first.left)
        for words in lines
        for first, last in zip(words, words[len(words) // 2 + 1 :], strict=False)
        if last.right - first.left > 12 * first.size
    ]
    slope = median(slopes or [0])
    straight = []
    for words in lines:
        middle = median(word.middle - slope * (word.left + word.right) / 2 for word in words)
        for word in words:
            # Boxes that touch would read as one word.
            left, right = word.left + slope * middle + word.size / 10, word.right + slope * middle - word.size / 10
            top, bottom = middle - word.size / 2, middle + word.size / 2
            straight.append(replace(word, left=left, right=max(left, right), top=top, bottom=bottom))
    return straight
