"""Lines of print, in reading order, into paragraphs."""

import re
from collections import Counter
from itertools import pairwise

from relevo.converters.lines import Piece
from relevo.converters.markup import one_line
from relevo.converters.pages import Block

BULLET = re.compile(r"[•◦▪▫■□●○‣⁃·➢➤►✓✔\uf000-\uf0ff]\s*|[-*]\s+(?=\D)")
MARKER = re.compile(rf"{BULLET.pattern}|(?:\d{{1,3}}(?:\.\d{{1,3}})*+(?:\.?[ºª]|[.)])|\(\w{{1,4}}\)|[a-zñ]\))\s")
LEADERS = re.compile(r"(?: ?\.){5,}+ ?|…{2,}+")
_ENDED = re.compile(r"[.:;!?…。][\"'”’»)\]]*$")
_BROKEN_WORD = re.compile(r"[^\W\d_][-\xad\x02\ufffe‐]$")


def ends_sentence(text: str) -> bool:
    return bool(_ENDED.search(text[-6:]))


def breaks_word(before: str, after: str) -> bool:
    return bool(_BROKEN_WORD.search(before[-2:])) and after[:1].islower()


def joined(before: str, after: str) -> str:
    if breaks_word(before, after):
        return before[:-1] + after
    return before + after if re.search(r"\w-$", before[-2:]) else f"{before} {after}"


def paragraphs(lines: list[Piece], page_height: float) -> list[Block]:
    runs: list[list[int]] = []
    for at in range(len(lines)):
        if runs and _goes_on(lines, at):
            runs[-1].append(at)
        else:
            runs.append([at])
    blocks = [_block([lines[at] for at in run], _room(lines, run[-1]), page_height) for run in runs]
    return [block for block in blocks if block.text]


def _block(lines: list[Piece], room: float, page_height: float) -> Block:
    text = lines[0].text
    for line in lines[1:]:
        text = joined(text, line.text)
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size * 2) / 2] += len(line.text)
    could_be_rows = all(len(line.cells) == len(lines[0].cells) > 1 for line in lines)
    return Block(
        "text",
        one_line(re.sub("[\x02\ufffe]|\xad$", "-", re.sub("''|``", '"', text))),
        rows=[[one_line(cell.text) for cell in line.cells] for line in lines if could_be_rows],
        spans=[(round(cell.left), round(cell.right)) for cell in lines[0].cells if could_be_rows],
        top=round(min(line.top for line in lines) / page_height, 4),
        bottom=round(max(line.bottom for line in lines) / page_height, 4),
        size=sizes.most_common(1)[0][0],
        bold=lines[0].bold and all(line.bold or line.italic for line in lines),
        lines=len(lines),
        folio=next((int(cell.text) for cell in lines[0].cells if re.fullmatch("[0-9]{1,4}", cell.text)), None),
        fills_line=room < 4 * lines[-1].size and len(lines[-1].text) > 25,
    )


def _room(lines: list[Piece], at: int) -> float:
    """The space left at the end of a line, up to the margin that the lines near it show."""
    line = lines[at]
    near = [other for other in lines[max(0, at - 4) : at + 5] if other.left < line.right and other.right > line.left]
    edges = sorted((other.right for other in near), reverse=True) or [line.right]
    # One wider line, such as a title over two columns, is not the margin.
    return max(0, edges[min(1, len(edges) - 1) if len(edges) > 3 else 0] - line.right)


def _goes_on(lines: list[Piece], at: int) -> bool:
    above, line = lines[at - 1], lines[at]
    size = max(above.size, line.size)
    ended, lower = ends_sentence(above.text), line.text[:1].islower() and not MARKER.match(line.text)
    unfinished = lower and not ended
    if abs(above.size - line.size) > (0.3 if unfinished else 0.12) * size or BULLET.match(line.text):
        return False
    if above.bold != line.bold and not unfinished and not (above.bold and line.italic):
        return False
    if LEADERS.search(above.text):
        return False
    step = line.bottom - above.bottom
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    wrapped = _room(lines, at - 1) < first_word + size and len(above.text) > 20
    if step < 0.5 * size or line.left > above.right or line.right < above.left:
        return False
    if step > _leading(lines, at, size) * 1.25 or _is_spread(above) or _is_spread(line):
        return False
    if MARKER.match(line.text):
        return wrapped and not ended and not line.bold and not MARKER.match(above.text)
    if ended:
        indented = line.left - above.left > 0.7 * size and not MARKER.match(above.text)
        return wrapped and not indented
    centred = abs(above.left + above.right - line.left - line.right) < size and abs(above.left - line.left) > size / 2
    return wrapped or lower or (centred and line.bold)


def _is_spread(line: Piece) -> bool:
    """Parts far apart, as in a form or a footer, and no mere number before a paragraph."""
    gaps = [
        cell.left - before.right for before, cell in pairwise(line.cells) if not MARKER.fullmatch(f"{before.text} ")
    ]
    return max(gaps, default=0) > 4 * line.size


def _leading(lines: list[Piece], at: int, size: float) -> float:
    """The usual distance between two lines of a paragraph here."""
    steps = [
        lines[other].bottom - lines[other - 1].bottom
        for other in range(max(1, at - 5), min(len(lines), at + 6))
        if abs(lines[other].size - size) < 0.12 * size and abs(lines[other - 1].size - size) < 0.12 * size
    ]
    steps = sorted(step for step in steps if 0.9 * size < step < 2.5 * size)
    return steps[len(steps) // 4] if len(steps) > 1 else 1.3 * size
