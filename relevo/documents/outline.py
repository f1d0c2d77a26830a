"""The structure of a Markdown body: its pages, its sections and their blocks, as offsets into one text."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt

MAX_HEADING_CHARACTERS = 300

_MARK = r"<!--[ \t]*+(?:page|p[aá]gina)[ \t]*+[:=]?[ \t]*+(\d{1,6})[ \t]*+-->"
_PAGE_MARK = re.compile(rf"^[ \t]*+{_MARK}[ \t]*+\n|{_MARK}", re.IGNORECASE | re.MULTILINE)
_MARKDOWN = MarkdownIt("commonmark").disable(["inline", "reference", "html_block"])
# Found here because the parser's own tables take a kilobyte for each cell.
_TABLE_HEAD = re.compile(r"^(?=.*\|).*+\n(?=.*\|)(?=.*-)[-:| \t]++\n(?=\s*+\S)", re.MULTILINE)


@dataclass(frozen=True)
class Span:
    """`columns` is the head of the table whose rows these are."""

    start: int
    end: int
    columns: str = ""


@dataclass
class Section:
    """`blocks` are those before its first subsection."""

    path: tuple[str, ...]
    level: int
    heading: Span
    blocks: list[Span] = field(default_factory=list)


@dataclass(frozen=True)
class Outline:
    """`text` is the body without its page marks."""

    text: str
    sections: list[Section]
    page_starts: list[int]
    page_numbers: list[int]

    def page_at(self, offset: int) -> int | None:
        marks_before = bisect_right(self.page_starts, offset)
        return self.page_numbers[marks_before - 1] if marks_before else None

    def by_page(self, span: Span) -> list[Span]:
        inside = self.page_starts[bisect_right(self.page_starts, span.start) : bisect_left(self.page_starts, span.end)]
        return [replace(span, start=a, end=b) for a, b in pairwise([span.start, *inside, span.end])]


def outline(body: str) -> Outline:
    starts, numbers, removed = [], [], 0
    for mark in _PAGE_MARK.finditer(body):
        starts.append(mark.start() - removed)
        numbers.append(int(mark[1] or mark[2]))
        removed += len(mark[0])
    text = _PAGE_MARK.sub("", body)
    return Outline(text, _sections(text), starts, numbers)


def has_text(body: str) -> bool:
    return bool(_PAGE_MARK.sub("", body).strip())


def opening_title(body: str) -> str | None:
    """The heading that the body begins with, if it does."""
    sections = outline(body[:2_000]).sections
    return sections[1].path[0] if len(sections) > 1 and sections[1].path and not sections[0].blocks else None


def _sections(text: str) -> list[Section]:
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    tokens = _MARKDOWN.parse(text)
    openers = [(at, token.map[0]) for at, token in enumerate(tokens) if token.level == 0 and token.map]
    # Each block runs up to the next, so no character is left outside.
    bounds = [*(line_starts[line] for _, line in openers), len(text)]
    sections = [Section((), 0, Span(0, 0))]
    ancestors = sections[:]
    columns = ""
    for (at, _), (start, end) in zip(openers, pairwise(bounds), strict=True):
        token = tokens[at]
        if token.type == "heading_open" and len(tokens[at + 1].content) <= MAX_HEADING_CHARACTERS:
            level, name = int(token.tag[1]), " ".join(tokens[at + 1].content.strip("*_ ").split())
            ancestors = [section for section in ancestors if section.level < level]
            sections.append(Section(ancestors[-1].path + ((name,) if name else ()), level, Span(start, end)))
            ancestors.append(sections[-1])
            columns = ""
            continue
        is_paragraph = token.type == "paragraph_open"
        if not is_paragraph or not _continues_table(text[start:end], columns):
            columns = ""
        if is_paragraph and (head := _TABLE_HEAD.search(text, start, end)):
            sections[-1].blocks.append(Span(start, head.start(), columns))
            columns, start = head[0], head.end()
        sections[-1].blocks.append(Span(start, end, columns))
    return sections


def _continues_table(block: str, columns: str) -> bool:
    """Rows that go on after a page break, with no head of their own."""
    row, head = (text.partition("\n")[0].strip() for text in (block, columns))
    return bool(columns) and row.startswith("|") and row.count("|") == head.count("|")
