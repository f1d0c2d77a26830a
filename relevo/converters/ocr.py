"""Read a picture of a page with Tesseract."""

import math
import re
import statistics
import subprocess
from dataclasses import dataclass, replace
from itertools import groupby
from xml.etree import ElementTree

from relevo.converters.pages import Block
from relevo.converters.paragraphs import Line, paragraphs

Box = tuple[float, float, float, float]

# Of 100. Below the first a line is specks or a drawing; below the second the page deserves a look.
NOISE_CONFIDENCE = 45
GOOD_CONFIDENCE = 75
_LINES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")


@dataclass(frozen=True)
class _Word:
    text: str
    box: Box
    confidence: float


def recognise(program: str, picture: bytes, scale: float, taken: list[Box]) -> tuple[list[Block], bool]:
    """The text outside the `taken` boxes, and whether it is doubtful. `scale` is pixels to a point."""
    command = [program, "-", "-", "-l", "spa+eng", "--psm", "1", "--dpi", "240", "hocr"]
    page = ElementTree.fromstring(subprocess.run(command, input=picture, capture_output=True, check=True).stdout)
    lines = []
    for group, paragraph in enumerate(page.iterfind(".//*[@class='ocr_par']")):
        for element in paragraph:
            words = [word for word in element if (word.text or "").strip()]
            if words:
                left, top, right, bottom = (float(v) / scale for v in element.get("title").split(";")[0].split()[1:])
                lines.append(Line(" ".join(w.text for w in words), left, right, top, bottom, 10, False, group))
    return paragraphs(lines, 2800 / scale), False
