"""A page as a vision model wrote it down."""

import re
from itertools import groupby

from relevo.converters.markup import cleaned
from relevo.converters.pages import Block, PageText

_WRAPPED = re.compile(r"\A```(?:markdown|md)?[ \t]*\n(.*)\n```\Z", re.DOTALL | re.IGNORECASE)
_RULE = re.compile(r"\|?[ \t]*+:?-[-:| \t]*+")
# An image would make the reviewer's browser fetch an address that the page chose.
_IMAGE = re.compile(r"!\[([^\[\]]*+)\]\([^()]*+\)")
_LIVE = re.compile(r"(?<=!)(?=\[)|(?<!\\)(?=<(?!/?(?:table|thead|tbody|t[rdh]|br|su[bp])[ />])/?[A-Za-z])")


def page_from_markdown(number: int, markdown: str) -> PageText:
    """Its tables become rows, so that they can go on in a page that was read in another way."""
    text = _IMAGE.sub(r"\1", _WRAPPED.sub(r"\1", cleaned(markdown).strip()))
    text = _LIVE.sub(r"\\", text)
    blocks = []
    for in_table, group in groupby(text.split("\n"), lambda line: line.lstrip().startswith("|")):
        lines = list(group)
        if in_table and len(lines) > 1 and _RULE.fullmatch(lines[1].strip()):
            blocks.append(Block("table", rows=[_cells(line) for line in (lines[0], *lines[2:])]))
        elif piece := "\n".join(lines).strip():
            blocks.append(Block("markdown", piece))
    return PageText(number, blocks, needs_vision=True, read_by="vision")


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
    return [re.sub(r"\\(\W)|\*\*", r"\1", re.sub(r"<br ?/?>", " ", cell)).strip() for cell in cells]
