"""A saved web page: what a reader sees of it. Nothing that it links is fetched."""

import re
from contextlib import suppress
from typing import Any

import soupsieve
from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from markdownify import MarkdownConverter

from relevo.converters import markup, refusals
from relevo.converters.grids import MAX_CELLS, tables
from relevo.converters.titles import usable_title

MAX_SPAN = 1_000
_BREAKS = ("br", "p", "div", "li")
_UNSEEN = (
    "head, title, script, style, template, noscript, iframe, object, embed, svg, canvas, video, audio, nav, "
    "select, datalist, dialog:not([open]), [hidden]"
)
_HIDES = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?:opacity|font-size)\s*:\s*0(?![.\d]*[1-9])"
    r"|(?:left|top|text-indent)\s*:\s*-\d{4}|color\s*:\s*transparent)",
    re.IGNORECASE,
)


def title(text: str) -> str | None:
    found = BeautifulSoup(text[:100_000], "lxml").title
    return usable_title(found.get_text() if found else None)


def convert(text: str) -> str:
    page = BeautifulSoup(text, "lxml")
    hidden = [tag for tag in page.select("[style]") if _HIDES.search(str(tag["style"]))]
    for selector in _hiding_selectors(page):
        with suppress(soupsieve.SelectorSyntaxError, NotImplementedError):
            hidden += page.select(selector)
    # A page that hides all of itself does so only until its scripts have run.
    for tag in [*hidden, *page.select(_UNSEEN)]:
        if tag.name not in ("html", "body"):
            tag.extract()
    for tag in page.select("sup"):
        tag.string = markup.superscript(tag.get_text())
    try:
        markdown = _Converter(heading_style="atx", bullets="-", strip=["b", "strong", "i", "em"]).convert_soup(page)
    except RecursionError:
        raise refusals.too_intricate() from None
    return re.sub(r"\n{3,}", "\n\n", markdown)


def _hiding_selectors(page: BeautifulSoup) -> list[str]:
    """Of the page's own style sheets, leaving out rules for print or for some screens only."""
    selectors = []
    for sheet in page.select("style:not([media=print])"):
        depth, before = 0, ""
        for piece in re.split(r"([{}])", re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet.get_text(), flags=re.DOTALL)):
            if piece in ("{", "}"):
                depth = depth + 1 if piece == "{" else max(0, depth - 1)
            elif depth == 0:
                before = piece.rpartition(";")[2].strip()
            elif depth == 1 and not before.startswith("@") and _HIDES.search(piece):
                selectors.append(before)
    return selectors


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        lead, end = (" " if edge.isspace() else "" for edge in (text[:1], text[-1:]))
        return f"{lead}{markup.paragraph(text)}{end}" if text.strip() else text

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        return markup.inline(str(el.get("alt", "")))

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        address = str(el.get("href", "")).strip()
        if not text.strip() or not re.fullmatch(r"https?://[^\s<>]+", address) or "_inline" in parent_tags:
            return text
        return text if text.strip() in address else f"{text} ({markup.inline(address)})"

    def convert_hr(self, el: Tag, text: str, parent_tags: Any) -> str:
        return "\n\n"

    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"\n\n{fence}\n{text.strip(chr(10))}\n{fence}\n\n" if text.strip() else ""

    def process_tag(self, node: Tag, parent_tags: Any = None) -> str:
        if node.name != "table":
            return str(super().process_tag(node, parent_tags))  # type: ignore[misc]
        rows = [row for row in node.find_all("tr") if row.find_parent("table") is node]
        cells = [list(row.find_all(["td", "th"], recursive=False)) for row in rows]
        if len(rows) < 2 or node.select_one("table, td :is(h1, h2, h3)"):  # A table that only lays the page out.
            for part in [node, *rows, *(cell for row in cells for cell in row)]:
                part.name = "div"
            return self.process_tag(node, parent_tags)
        caption = markup.paragraph(node.caption.get_text()) if node.caption else ""
        return f"\n\n{caption}\n\n{tables(_grid(cells))}\n\n"


def _grid(rows: list[list[Tag]]) -> list[list[str | None]]:
    if sum(_span(cell, "colspan") * min(_span(cell, "rowspan"), len(rows)) for row in rows for cell in row) > MAX_CELLS:
        raise refusals.too_many_cells(MAX_CELLS)
    grid: list[dict[int, str | None]] = [{} for _ in rows]
    for number, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while column in grid[number]:
                column += 1
            spanned = dict.fromkeys(range(column + 1, column + _span(cell, "colspan")))
            for row in grid[number : number + _span(cell, "rowspan")]:
                row |= {column: _cell_text(cell), **spanned}
    return [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in grid]


def _span(cell: Tag, name: str) -> int:
    written = str(cell.get(name, "")).strip()[:6]
    return min(max(int(written), 1), MAX_SPAN) if written.isdecimal() else 1


def _cell_text(cell: Tag) -> str:
    pieces = []
    for node in cell.descendants:
        if isinstance(node, Tag):
            pieces.append(" " if node.name in _BREAKS else str(node.get("alt", "")))
        elif type(node) is NavigableString:
            pieces.append(node)
    return markup.one_line("".join(pieces))
