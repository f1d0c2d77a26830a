"""Read a picture of a page with Tesseract, whichever way up it lies."""

import struct
import subprocess
from collections import Counter
from dataclasses import dataclass, replace
from statistics import fmean, median
from xml.etree import ElementTree

from relevo.converters.layout import turned
from relevo.converters.lines import Piece, with_even_sizes

# Of 100. Below the first a line is specks or a drawing; below the second a page deserves a look.
NOISE_CONFIDENCE = 45
GOOD_CONFIDENCE = 80


@dataclass(frozen=True)
class Recognised:
    """`words` lie as on the page once it is upright and straight. `angle` is how far it lay turned clockwise."""

    words: list[Piece]
    angle: int
    doubtful: bool


@dataclass(frozen=True)
class _Line:
    words: list[Piece]
    confidence: float
    turn: int

    @property
    def letters(self) -> int:
        return sum(sum(map(str.isalnum, word.text)) for word in self.words)


def recognise(program: str, picture: bytes, scale: float, known: list[Piece]) -> Recognised:
    """The words that lie outside the `known` ones. `scale` is pixels to a point."""
    command = [program, "-", "-", "-l", "spa+eng", "--psm", "1", "--dpi", "240", "hocr"]
    page = ElementTree.fromstring(subprocess.run(command, input=picture, capture_output=True, check=True).stdout)
    found = [_line(element, scale, known) for element in page.iterfind(".//*[@class='ocr_par']/*")]
    lines = [line for line in found if line.letters]
    turns: Counter[int] = Counter({0: 0})
    for line in lines:
        turns[line.turn] += line.letters
    turn = turns.most_common(1)[0][0]
    width, height = (pixels / scale for pixels in struct.unpack(">II", picture[16:24]))
    upright = [
        [turned(word, turn, width, height) for word in line.words]
        for line in lines
        if line.confidence >= NOISE_CONFIDENCE
    ]
    doubtful = (
        bool(lines) and fmean([line.confidence for line in lines], [line.letters for line in lines]) < GOOD_CONFIDENCE
    )
    return Recognised(with_even_sizes(_straightened(upright)), -turn % 360, doubtful)


def _facts(element: ElementTree.Element) -> dict[str, list[float]]:
    entries = (entry.split() for entry in element.get("title", "").split(";"))
    return {name: [float(value) for value in values] for name, *values in entries}


def _line(element: ElementTree.Element, scale: float, known: list[Piece]) -> _Line:
    facts = _facts(element)
    words, confidences = [], []
    for child in element:
        own = _facts(child)
        left, top, right, bottom = (pixels / scale for pixels in own["bbox"])
        # Tesseract reads a table's rules as bars.
        text = (child.text or "").strip().strip("|_")
        word = Piece(text, left, right, top, bottom, max(1, facts.get("x_size", [0])[0] / scale))
        if text and not any(
            other.top < word.middle < other.bottom and other.overlap(left, right) > 0 for other in known
        ):
            words.append(word)
            confidences.append(own["x_wconf"][0])
    return _Line(words, fmean(confidences or [0]), int(facts.get("textangle", [0])[0]))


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
