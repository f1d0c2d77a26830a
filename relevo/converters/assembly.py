"""Pages, however each was read, into one Markdown document."""

from collections.abc import Iterable
from dataclasses import replace

from relevo.converters import markup
from relevo.converters.continued_tables import with_head
from relevo.converters.headings import body_style, is_heading, levels, with_names_joined, with_sizes_matched
from relevo.converters.margins import without_margins
from relevo.converters.page_warnings import page_warnings
from relevo.converters.pages import Block, Converted, PageText
from relevo.converters.paragraphs import BULLET, LEADERS, MARKER, breaks_word, ends_sentence, joined


def assemble(pages: Iterable[PageText]) -> Converted:
    """The same pages give the same bytes, in whatever order they come."""
    read = sorted(pages, key=lambda page: page.number)
    body = body_style([block for page in read for block in page.blocks])
    trimmed = without_margins([with_sizes_matched(page, body) for page in read], body.size)
    contents = [_rejoined(with_names_joined(page.blocks, body), body) for page in trimmed]
    for at in range(1, len(contents)):
        if contents[at - 1]:
            contents[at] = with_head(contents[at], contents[at - 1][-1])
    level = iter(levels([block for blocks in contents for block in blocks if is_heading(block, body)]))
    parts: list[str] = []
    last: Block | None = None
    for page, blocks in zip(trimmed, contents, strict=True):
        goes_on = bool(last and blocks and _paragraph_goes_on(last, blocks[0], body))
        if last and goes_on and breaks_word(last.text, blocks[0].text):
            ending, _, rest = blocks[0].text.partition(" ")
            if rest:
                parts[-1], blocks[0] = (
                    _written(replace(last, text=last.text[:-1] + ending)),
                    replace(blocks[0], text=rest),
                )
        written = [
            markup.sealed(markup.heading(next(level), block.text)) if is_heading(block, body) else _written(block)
            for block in blocks
        ]
        # With no blank line around the mark, the two halves stay one paragraph.
        parts += ["\n" if goes_on else "\n\n", markup.page_mark(page.number)]
        for at, text in enumerate(written):
            parts += ["\n" if goes_on and not at else "\n\n", text]
        last = blocks[-1] if blocks else None
    return Converted("".join(parts).lstrip() + "\n", page_warnings(trimmed))


def _rejoined(blocks: list[Block], body: Block) -> list[Block]:
    """A paragraph that goes on in the next column, or past a figure."""
    result: list[Block] = []
    for block in blocks:
        is_next = result and (block.bottom < result[-1].bottom or (result[-1].fills_line and block.text[:1].islower()))
        if is_next and not block.aside and _paragraph_goes_on(result[-1], block, body):
            result[-1] = replace(block, text=joined(result[-1].text, block.text), lines=result[-1].lines + block.lines)
        else:
            result.append(block)
    return result


def _written(block: Block) -> str:
    if block.kind == "table":
        return markup.sealed(markup.table(block.rows))
    if block.kind == "markdown":
        return markup.sealed(block.text)
    text = LEADERS.sub(" … ", block.text)
    bullet = BULLET.match(text)
    return markup.sealed(f"- {markup.paragraph(text[bullet.end() :])}" if bullet else markup.paragraph(text))


def _paragraph_goes_on(last: Block, first: Block, body: Block) -> bool:
    if last.kind != "text" or first.kind != "text" or is_heading(last, body) or is_heading(first, body):
        return False
    if ends_sentence(last.text) or MARKER.match(first.text) or abs(last.size - first.size) > 1:
        return False
    return first.text[:1].islower() or (last.fills_line and last.lines > 1 and not LEADERS.search(last.text))
